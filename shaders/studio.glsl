// The studio that every surface stands in: its lamps, its floor and its shadows. Comes before each fragment shader.

uniform sampler2D floor_light;
uniform sampler2D key_shadow, key_tint;
uniform sampler2DArray sky_shadow;

// A lamp with rounded corners, as a mirror shows it. `blur` is the angle over which its edge fades.
float softbox(vec3 direction, vec3 toward, vec2 size, float blur)
{
    vec3 across = normalize(vec3(toward.z, 0.0, -toward.x));
    vec2 place = vec2(dot(direction, across), dot(direction, cross(toward, across)));
    float corner = 0.7 * min(size.x, size.y);
    float outside = length(max(abs(place) - size + corner, 0.0)) - corner;
    float lit = saturate(0.5 - outside / (2.0 * blur));
    float falloff = 0.62 + 0.5 * place.y / size.y;
    return lit * lit * max(falloff, 0.1) * step(0.0, dot(direction, toward)) * size.x / (size.x + blur);
}

// What a mirror shows in a direction of the rig's.
vec3 lamps(vec3 direction, float blur)
{
    vec3 light = vec3(56.0, 55.0, 53.0) * softbox(direction, LAMP, vec2(0.2, 0.56), blur);
    light += vec3(10.0, 10.8, 12.0) * softbox(direction, normalize(vec3(0.95, 0.16, 0.1)), vec2(0.09, 0.55), blur);
    light += vec3(9.0) * softbox(direction, normalize(vec3(0.25, 0.9, -0.36)), vec2(0.45, 0.2), 3.0 * blur);
    return light;
}

// The same without the lamps: the backdrop's cove, the floor below, and a darker room behind the camera.
vec3 room(vec3 direction)
{
    float cove = max(saturate(0.45 - 0.9 * direction.z), saturate(-3.0 * direction.y));
    return (0.2 + 0.8 * backdrop.rgb) * (0.08 + 0.92 * cove * cove);
}

float fresnel(float facing)
{
    float grazing = 1.0 - facing;
    float square = grazing * grazing;
    return 0.03 + 0.55 * square * square * grazing;
}

// How much of the floor shows at a place: it fades to nothing a few radii out.
float floor_presence(vec2 place)
{
    vec2 offset = (place - target.xz) / (5.0 * target.w);
    float near = saturate(1.0 - dot(offset, offset));
    near *= near;
    return near * near;
}

// `spread` is the size in metres of the patch that a pixel sees. A line keeps its weight as it blurs.
float grid_lines(vec2 place, vec2 spread, float width)
{
    vec2 away = abs(fract(place * grid.w + 0.5) - 0.5);
    vec2 soft = max(spread * grid.w, 1e-4);
    vec2 cover = (min(away + 0.5 * soft, width) - max(away - 0.5 * soft, -width)) / soft;
    cover = mix(max(cover, 0.0), vec2(2.0 * width), clamp(3.0 * soft - 1.0, 0.0, 1.0));
    return max(cover.x, cover.y);
}

// The share of each colour of light that reaches the floor; above 1 where jelly focuses it.
vec3 floor_lighting(vec2 place)
{
    return texture(floor_light, place * floor_map.zw + floor_map.xy).rgb;
}

// Variance shadow maps: the blurred mean and mean square of the heights that a light meets first.
float lit_share(vec2 moments, float y, float least_variance)
{
    float below = max(moments.x - (y * heights.y + heights.x), 0.0);
    float variance = max(moments.y - moments.x * moments.x, least_variance);
    return variance / (variance + below * below);
}

vec2 shadow_place(int light, vec3 position)
{
    return (position.xz - position.y * lights[light].xz / lights[light].y) * maps[light].zw + maps[light].xy;
}

float key_visibility(vec3 position, vec3 normal)
{
    position += normal * lights[0].w;
    return 0.15 + 0.85 * lit_share(texture(key_shadow, shadow_place(0, position)).rg, position.y, 1e-4);
}

vec2 sky_sample(int light, vec3 position, vec3 normal)
{
    position += normal * lights[light].w;
    vec2 moments = texture(sky_shadow, vec3(shadow_place(light, position), light - 1)).rg;
    float weight = saturate(0.4 + 0.6 * dot(normal, lights[light].xyz));
    return vec2(lit_share(moments, position.y, 2e-4), 1.0) * (weight * weight + 0.01);
}

// How much of the sky a point sees. This is what darkens folds, and places where things touch.
float sky_visibility(vec3 position, vec3 normal)
{
    vec2 sum = sky_sample(1, position, normal) + sky_sample(2, position, normal);
#if QUALITY == HIGH
    sum += sky_sample(3, position, normal) + sky_sample(4, position, normal);
#endif
    return sum.x / sum.y;
}
