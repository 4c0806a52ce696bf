// Faces at medium and high quality. JELLY and GLASS refract, and finishes.glsl has SILK and FOIL. All else is one
// model, set by `gloss` and `softness`. DEFERRED_STORE and DEFERRED_LIGHT each do half of the work; see gbuffer.glsl.

// The albedo is not just the tint.
#if defined(PAINTED) || defined(TEXTURED) || defined(GRAIN) || defined(WEAVE) || defined(SECTORS) || defined(THREADS)
#define VARIEGATED
#endif

VARYING vec3 from_eye, world_normal;
#ifdef PAINTED
// With multisampling a pixel's centre may lie outside the triangle, and a colour extrapolated there leaves its range.
centroid VARYING vec3 base_color;
#else
flat VARYING vec3 base_color;
#endif

#if defined(VERTEX) && defined(DEFERRED_LIGHT)
uniform vec4 deferred;

void main()
{
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    from_eye = forward.xyz + corner.x * right.xyz + corner.y * up.xyz;
    gl_Position = vec4(corner, 0.25 * deferred.y - 0.875, 1.0); // just short of the depth that classify.glsl gives it
    base_color = tint.rgb;
    hand_on_uniforms();
}
#elif defined(VERTEX)
void main()
{
    from_eye = position - eye.xyz;
    world_normal = normal;
    base_color = tint.rgb;
#ifdef PAINTED
    base_color *= vertex_color.rgb;
#endif
    place_vertex();
    place_finish();
}
#endif

#ifdef FRAGMENT
uniform sampler2D depths;
uniform sampler2D behind, behind_depth;

struct surface_point {
    vec3 position, normal, ray; // the normal is on the side that is seen, and the ray comes from the eye
    float n_dot_v;              // the cosine between the two
    float bend;                 // how far the normal turns across the pixel
    float depth;                // as in the depth buffer
    float key, sky;             // how much of each reaches it
};

// Only the softboxes stay white. The ambient light is tinted by the surface, or it would wash the colour out.
vec3 reflection(surface_point at, vec3 albedo, float roughness)
{
    vec3 mirrored = to_rig(reflect(at.ray, at.normal));
    // Widening the softboxes' edges to a pixel keeps highlights from sparkling on tight curves.
    float blur = roughness + 1.2 * at.bend;
    vec3 radiance = lamps(mirrored, blur) + room(mirrored) * (0.35 + 0.65 * sqrt(albedo));
    return radiance * (0.25 + 0.75 * at.sky);
}

#ifdef JELLY
uniform vec4 refraction; // x: one over the refractive index

#ifdef UNCLOUDED
#define CLOUDINESS 0.0
#else
#define CLOUDINESS softness.w
#endif

// Jelly lightens what is seen through it, so that it keeps its colour on a dark background.
#ifdef GLASS
const float GLOW = 0.03, CLARITY = 1.05, LINES = 0.2;
#else
const float GLOW = 0.5, CLARITY = 0.58, LINES = 0.33;
#endif

// The floor or the backdrop, seen from inside the jelly. Its lines are drawn bolder, or the colour would hide them.
vec3 seen_through(vec3 from, vec3 ray)
{
    float down = saturate(-8.0 * ray.y) * pool.w;
    vec2 point = from.xz - ray.xz * (from.y / min(ray.y, -0.02));
    float fade = down * floor_presence(point);
    float lines = grid_lines(point, 1.5 * fwidth(point) + 0.03 / grid.w, 0.026) * sqrt(fade) * backdrop.w;
    vec3 lighting = mix(vec3(1.0), floor_lighting(point), 0.3 * down);
    vec3 beyond = mix(backdrop.rgb, pool.rgb, mix(fade, down, forward.w));
    return (GLOW + CLARITY * beyond) * lighting * (1.0 - LINES * lines);
}

vec2 screen_uv(vec3 position)
{
    vec4 clip = project(position);
    return 0.5 + 0.5 * clip.xy / clip.w;
}

// A ray's way through a translucent body.
struct crossing {
    vec3 seen;            // what lies beyond
    float thickness;      // in sizes of the body
    float leaving_cosine; // between the ray and the far side's normal
    vec3 bounced;         // the ray that the far side reflects, in rig space
    float on_floor;       // 1 where the far side lies on the floor, so that no air is behind it
    float far_glint;      // the softboxes, reflected in the far side
};

// `eta` is one over the refractive index, and `exit_bend` is how much the far side turns the ray.
crossing cross_body(surface_point at, float eta, float exit_bend)
{
    crossing ray;
    vec2 here = gl_FragCoord.xy * pixel.xy;
#ifdef FULL_DEPTHS
    float straight = min(abs(texelFetch(depths, ivec2(gl_FragCoord.xy), 0).b), 1.0);
#else
    float straight = min(abs(texture(depths, here).b), 1.0);
#endif
    vec3 inside = refract(at.ray, at.normal, eta);

    // A refracted ray runs deeper into the body than the straight one, and meets its far side somewhere else.
    vec3 leaving = at.position + inside * body.w * (0.03 + 0.75 * straight);
    vec4 far = texture(depths, screen_uv(leaving));
    // Other jellies along the ray add to its length, so it levels off: a pile would otherwise turn black.
    float thickness = mix(straight, abs(far.b), 0.6);
    ray.thickness = 0.06 + thickness * inversesqrt(1.0 + 1.6 * thickness * thickness);
    vec2 tilt = far.xy / max(length(far.xy), 1.0);
    vec3 across = tilt.x * normalize(right.xyz) + tilt.y * normalize(up.xyz);
    vec3 outside = normalize(inside - exit_bend * across);

#ifdef GLASS
    // A thin sheet hardly bends a ray.
    ray.seen = seen_through(at.position, normalize(mix(at.ray, outside, 0.08 + 0.6 * saturate(9.0 * straight))));
#else
    // Half the true refraction leaves the floor's lines recognisable.
    ray.seen = seen_through(at.position, normalize(at.ray + 0.8 * outside));
#endif
#ifdef BEHIND
    vec2 there = mix(here, screen_uv(leaving), 0.7);
    float is_behind = step(at.depth, texture(behind_depth, there).r);
#ifdef GLASS
    // What lies in front of the glass cannot be seen through it, so a ray that meets that is taken as straight.
    vec4 opaque = texture(behind, mix(here, there, is_behind));
    ray.seen = mix(ray.seen, to_linear(opaque.rgb / max(opaque.a, 0.01)), opaque.a);
#else
    vec4 opaque = texture(behind, there) * is_behind;
    ray.seen = ray.seen * (1.0 - opaque.a) + 0.35 * opaque.a + 0.8 * opaque.rgb;
#endif
#endif

    vec3 far_normal = normalize(across + at.ray * sqrt(1.01 - dot(tilt, tilt)));
    ray.leaving_cosine = dot(inside, far_normal);
    ray.bounced = to_rig(reflect(inside, far_normal));
    ray.on_floor = pool.w * saturate(1.3 - 6.0 * leaving.y / body.w);
    ray.far_glint = far.a;
    return ray;
}

vec3 shade(surface_point at, vec3 albedo)
{
    crossing ray = cross_body(at, refraction.x, 0.25);
    float thickness = ray.thickness;

    // Extra absorption deepens a dark colour, but would only make a light one look dirty.
    float extinction = 0.4 + 1.35 * saturate(1.0 - 1.3 * dot(albedo, vec3(0.3, 0.6, 0.1)));

    // Total internal reflection: a ray that meets the far side at a slant takes a longer path, and shows the dark room.
    float trapped = (1.0 - smoothstep(0.45, 0.86, ray.leaving_cosine)) * (1.0 - 0.75 * ray.on_floor);
    trapped = max(trapped, 1.0 - smoothstep(0.25, 0.66, at.n_dot_v));
    vec3 internal = 0.5 - 0.27 * extinction + 0.36 * room(ray.bounced) + 0.06 * lamps(ray.bounced, 0.2);
    vec3 seen = mix(ray.seen, internal, 0.85 * trapped) + vec3(0.06) * min(ray.far_glint, 16.0);

    vec3 absorption = -log2(clamp(albedo, 0.004, 0.985));
    float path = thickness + 0.45 * trapped;
    vec3 transmittance = exp2(-absorption * (0.17 + CLOUDINESS + 1.4 * path) - extinction * thickness * thickness);

    // Light that enters on the key's side is gathered on the other, where the jelly glows.
    vec3 normal = to_rig(at.normal);
    float away = saturate(0.5 - 0.5 * dot(normal, KEY));
    float deep = saturate(0.45 - dot(to_rig(at.position - body.xyz), KEY) / body.w * 1.3);
    float glow = (0.05 + 0.22 * away * away + 0.45 * deep * deep * away) * (0.3 + 0.7 * at.sky);
    vec3 scattered = exp2(-absorption * (1.25 - 0.9 * min(glow, 0.6))) * glow * (1.0 - exp2(-5.0 * thickness));

    vec3 clear = seen * transmittance * (0.62 + 0.38 * at.sky) + scattered;
    vec3 cloudy = albedo * (0.42 * at.sky + 0.22 + 0.5 * (1.0 - away) * (0.45 + 0.55 * at.key));
    float reflected = fresnel(at.n_dot_v);
    return mix(clear, cloudy, CLOUDINESS) * (1.0 - reflected) + reflected * reflection(at, albedo, 0.018);
}

#ifdef GLASS
// Clear all through, so it shows only by what it bends, traps and mirrors.
vec3 glass(surface_point at, vec3 tinge)
{
    crossing ray = cross_body(at, refraction.x, 0.55);
    float trapped = (1.0 - smoothstep(0.62, 0.8, ray.leaving_cosine)) * (1.0 - 0.88 * ray.on_floor);
    trapped = max(trapped, 1.0 - smoothstep(0.3, 0.55, at.n_dot_v));
    trapped *= 0.45 + 0.55 * saturate(9.0 * ray.thickness - 0.54); // a thin sheet traps little
    vec3 internal = min(mirrored_studio(at.position, from_rig(ray.bounced), 0.06), 1.6);
    vec3 seen = mix(ray.seen, 0.8 * internal * sqrt(internal), 0.92 * trapped) + 0.05 * min(ray.far_glint, 16.0);
    vec3 clear = seen * pow(clamp(tinge, 0.004, 1.0), vec3(0.2 + 0.9 * ray.thickness + 1.2 * trapped));
    clear = mix(clear, tinge * (0.45 + 0.4 * at.key), 0.5 * CLOUDINESS);
    float reflected = 1.6 * fresnel(at.n_dot_v);
    return clear * (1.0 - reflected) + reflected * reflection(at, vec3(1.0), 0.008);
}
#endif

#else

// A GGX distribution, not normalised, times the cosine to the light.
float specular(vec3 normal, vec3 ray, vec3 light)
{
    float aligned = saturate(dot(normal, normalize(light - ray)));
    float alpha2 = gloss.x * gloss.x;
    float width = aligned * aligned * (alpha2 - 1.0) + 1.0;
    return alpha2 / (width * width) * saturate(dot(normal, light));
}

// 1 in the dark gap where a surface overhangs the floor closely. A wall stands clear of it, however low.
float over_floor(vec3 position, vec3 normal)
{
    return pool.w * (1.0 - smoothstep(0.0, 0.22 * rig.z, position.y)) * saturate(-1.7 * normal.y);
}

vec3 shade(surface_point at, vec3 albedo)
{
    vec3 normal = to_rig(at.normal);
    vec3 ray = to_rig(at.ray);
    float toward_key = dot(normal, KEY);
#ifdef UNTINTED
    vec3 through_jelly = vec3(0.0);
#else
    vec3 through_jelly = min(texture(key_tint, shadow_place(0, at.position)).rgb, 1.0 - at.key);
#endif
    vec3 key = saturate((toward_key + softness.x) / (1.0 + softness.x)) * (at.key + through_jelly);
    float grazing = 1.0 - at.n_dot_v;
    // A thin wall is paler where it is seen square on, and deeper along its edge.
    albedo = mix(albedo, mix(0.025 + 1.08 * albedo, albedo * albedo * 0.7, grazing), softness.y * softness.y * 1.6);
    grazing *= grazing;

    vec3 light = KEY_COLOR * key;
    light += FILL_COLOR * (0.5 + 0.22 * normal.y + 0.95 * saturate(dot(normal, FILL))) * at.sky;
    // Light that has bounced about in a fold, or passed through a thin wall, takes the surface's colour twice.
    light += albedo * (0.2 * (1.0 - at.sky) + 0.7 * softness.y * saturate(0.45 - 0.55 * toward_key)) + 0.025;
    float shine = 0.02 * gloss.y * specular(normal, ray, KEY) * at.key;
    float gap = over_floor(at.position, normal);
    light += pool.rgb * 0.16 * saturate(0.4 - 0.6 * normal.y) * (1.0 - gap);
    light *= 1.0 - 0.45 * gap;
    light += RIM_COLOR * saturate(dot(normal, RIM)) * at.sky;
    float secondary = specular(normal, ray, RIM) + 0.5 * specular(normal, ray, FILL);
    shine += 0.008 * gloss.y * secondary * at.sky;
    vec3 lit = albedo * light + shine + gloss.w * grazing * grazing * (0.3 + albedo) * at.sky;
#ifdef COAT
    lit += gloss.z * fresnel(at.n_dot_v) * reflection(at, albedo, 0.25 * gloss.x);
#endif
    return lit;
}
#endif

#ifdef GRAIN
// Smooth bumps and their slope, from waves that cross at odd angles.
vec3 ripples(vec3 p)
{
    const mat3 turn = mat3(0.00, 0.80, 0.60, -0.80, 0.36, -0.48, -0.60, -0.48, 0.64);
    return sin(turn * p + 1.4 * sin(p.zxy * 0.83 + 1.7));
}

// Thumb marks, and a fine grain that fades before it can shimmer. The albedo is in sRGB.
vec3 grain_normal(vec3 normal, inout vec3 albedo)
{
    float fine = saturate(1.6 - 260.0 * length(fwidth(rest)));
    vec3 broad = ripples(rest * 19.0);
    vec3 slope = 0.11 * broad + 0.075 * ripples(rest.yzx * 53.0 + broad) + 0.06 * fine * ripples(rest.zxy * 310.0);
    albedo *= 1.0 + 0.011 * broad.x * broad.y;
    return normalize(normal + slope - normal * dot(slope, normal));
}
#endif

// Fills in the rest of `at`, given its ray, normal, bend and depth. Shadows go by `plain_normal`, which has no grain.
vec4 lit_color(surface_point at, vec3 offset, vec3 plain_normal, vec3 albedo)
{
    at.position = eye.xyz + offset;
#ifdef UNCLOUDED
    at.key = 1.0; // clear jelly has no use for it, and its map may not have been made
#else
    at.key = key_visibility(at.position, plain_normal);
#endif
    at.sky = sky_visibility(at.position, plain_normal);
    at.n_dot_v = min(abs(dot(at.normal, at.ray)), 1.0);
    vec3 lit = shade(at, albedo);
#if defined(JELLY) && defined(GLASS)
    lit = glass(at, albedo);
#endif
#ifdef SILK
    lit = silk(albedo, at.normal, at.ray, at.key, at.sky);
#endif
#ifdef FOIL
    lit = foil(albedo, at.normal, at.ray, at.key, at.sky);
#endif
    return vec4(to_display(tone_map(lit)), 1.0) * opacity(at.n_dot_v);
}

#ifdef DEFERRED_STORE
out uvec4 stored;
#else
out vec4 color;
#endif

#ifdef DEFERRED_LIGHT
void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    uvec2 covered = texelFetch(coverage, here, 0).xy;
    vec4 shares = unpack_bytes(covered.x);
    vec4 leads = step(0.5 / 255.0, shares);
    vec4 rank = vec4(0.0, leads.x, leads.x + leads.y, leads.x + leads.y + leads.z);
    vec4 chosen = leads * vec4(equal(rank, deferred.yyyy));
    // A pixel with no such surface still counts in its neighbours' derivatives, so it must not use a stale sample.
    uvec4 bits = texelFetch(gbuffer, here, int(dot(chosen, vec4(0.0, 1.0, 2.0, 3.0))));
    surface_sample face = unpack_sample(chosen == vec4(0.0) ? uvec4(0) : bits);

#ifndef VARIEGATED
    face.albedo = base_color;
#endif

    surface_point at;
    at.ray = normalize(from_eye);
    at.normal = face.normal;
    at.bend = 0.5 * dot(chosen, unpack_bytes(covered.y));
    vec2 clip = (to_clip * vec4(from_eye * face.depth, 1.0)).zw;
    at.depth = 0.5 + 0.5 * clip.x / clip.y;
    color = lit_color(at, from_eye * face.depth, face.normal, to_linear(face.albedo)) * dot(chosen, shares);
}
#else
void main()
{
    // Rounding can still leave a colour just under 0, where it has no root.
    vec3 albedo = patterned(max(base_color, 0.0) * textured());
    vec3 normal = normalize(world_normal + 1e-6) * (gl_FrontFacing ? 1.0 : -1.0);

    surface_point at;
    at.ray = normalize(from_eye);
    at.normal = normal;
#ifdef GRAIN
    at.normal = grain_normal(normal, albedo);
#endif
    at.bend = min(length(fwidth(at.normal)), 0.5);
    at.depth = gl_FragCoord.z;
#ifdef DEFERRED_STORE
    stored = pack_sample(surface_sample(1.0 / gl_FragCoord.w, at.normal, at.bend, albedo));
#else
    color = lit_color(at, from_eye, normal, to_linear(albedo));
#endif
}
#endif
#endif
