// Evaluates the lights, the floor and the shadow maps. Comes before each fragment shader.

uniform sampler2D floor_light;
uniform sampler2D key_shadow, key_tint;
uniform sampler2DArray sky_shadow;

// The brightness of a softbox in a direction. `blur` is the angle over which its edge fades.
float softbox(vec3 direction, vec3 toward, vec2 size, float blur)
{
    vec3 across = normalize(vec3(toward.z + 1e-6, 0.0, -toward.x));
    vec2 point = vec2(dot(direction, across), dot(direction, cross(toward, across)));
    float corner = 0.7 * min(size.x, size.y);
    float outside = length(max(abs(point) - size + corner, 0.0)) - corner;
    float lit = saturate(0.5 - outside / (2.0 * blur));
    float falloff = 0.62 + 0.5 * point.y / size.y;
    return lit * lit * max(falloff, 0.1) * step(0.0, dot(direction, toward)) * size.x / (size.x + blur);
}

// The radiance of the softboxes in a direction in rig space.
vec3 lamps(vec3 direction, float blur)
{
    vec3 side = normalize(SIDE_SOFTBOX_DIRECTION), top = normalize(TOP_SOFTBOX_DIRECTION);
    vec3 light = MAIN_SOFTBOX_RADIANCE *
                 softbox(direction, LAMP, MAIN_SOFTBOX_HALF_SIZE, MAIN_SOFTBOX_SOFTNESS * blur);
    light += SIDE_SOFTBOX_RADIANCE * softbox(direction, side, SIDE_SOFTBOX_HALF_SIZE, SIDE_SOFTBOX_SOFTNESS * blur);
    light += TOP_SOFTBOX_RADIANCE * softbox(direction, top, TOP_SOFTBOX_HALF_SIZE, TOP_SOFTBOX_SOFTNESS * blur);
    return light;
}

// The radiance of all else: the backdrop ahead, the floor below, and a darker room behind the camera.
vec3 room(vec3 direction)
{
    float brightness = max(saturate(0.45 - 0.9 * direction.z), saturate(-3.0 * direction.y));
    return (0.2 + 0.8 * backdrop.rgb) * (0.08 + 0.92 * brightness * brightness);
}

// Schlick's approximation, with a weaker rise at grazing angles.
float fresnel(float cosine)
{
    float grazing = 1.0 - cosine;
    float square = grazing * grazing;
    return 0.03 + 0.55 * square * square * grazing;
}

// How much of the floor shows at a point: it fades to nothing a few radii out.
float floor_presence(vec2 point)
{
    vec2 offset = (point - target.xz) / (FLOOR_FADE_RADII * target.w);
    float near = saturate(1.0 - dot(offset, offset));
    near *= near;
    return near * near;
}

// Box-filtered lines. `footprint` is the size of a pixel on the floor in metres, and `width` is half a line's.
float grid_lines(vec2 point, vec2 footprint, float width)
{
    vec2 away = abs(fract(point * grid.w + 0.5) - 0.5);
    vec2 soft = max(footprint * grid.w, 1e-4);
    vec2 cover = (min(away + 0.5 * soft, width) - max(away - 0.5 * soft, -width)) / soft;
    cover = mix(max(cover, 0.0), vec2(2.0 * width), clamp(3.0 * soft - 1.0, 0.0, 1.0));
    return max(cover.x, cover.y) * rig.w;
}

// The fraction of each colour of light that reaches the floor; above 1 where jelly focuses it.
vec3 floor_lighting(vec2 point)
{
    return texture(floor_light, point * floor_map.zw + floor_map.xy).rgb;
}

// Variance shadow maps: the blurred mean and mean square of the heights that a light meets first.
// A map holds nothing lower than its own bottom, so a point under that is taken to be at it.
float lit_share(vec2 moments, float y, float min_variance)
{
    float below = max(moments.x - max(y * heights.y + heights.x, 0.0), 0.0);
    float variance = max(moments.y - moments.x * moments.x, min_variance);
    return variance / (variance + below * below);
}

vec2 shadow_place(int light, vec3 position)
{
    return (position.xz - position.y * lights[light].xz / lights[light].y) * maps[light].zw + maps[light].xy;
}

// 1 past the edge of a map, where nothing is known to cast a shadow.
float off_map(vec2 place)
{
    vec2 from_middle = abs(place - 0.5);
    return saturate(100.0 * max(from_middle.x, from_middle.y) - 49.0);
}

float key_visibility(vec3 position, vec3 normal)
{
    position += normal * lights[0].w;
    vec2 place = shadow_place(0, position);
    return 0.15 + 0.85 * max(lit_share(texture(key_shadow, place).rg, position.y, 1e-4), off_map(place));
}

vec2 sky_sample(int light, vec3 position, vec3 normal)
{
    position += normal * lights[light].w;
    vec2 place = shadow_place(light, position);
    vec2 moments = texture(sky_shadow, vec3(place, light - 1)).rg;
    float weight = saturate(0.4 + 0.6 * dot(normal, lights[light].xyz));
    return vec2(max(lit_share(moments, position.y, 2e-4), off_map(place)), 1.0) * (weight * weight + 0.01);
}

// Ambient occlusion: how much of the sky a point sees. It darkens folds and contacts.
float sky_visibility(vec3 position, vec3 normal)
{
    vec2 sum = sky_sample(1, position, normal) + sky_sample(2, position, normal);
#if QUALITY == HIGH
    sum += sky_sample(3, position, normal) + sky_sample(4, position, normal);
#endif
    return sum.x / sum.y;
}
