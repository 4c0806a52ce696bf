// Faces at low quality: an approximation of faces.glsl in display colours, with no powers and no shadow maps.

uniform vec4 refraction; // x: one over the refractive index

VARYING vec3 rig_normal, ray; // in rig space
#ifdef JELLY
VARYING vec4 beyond; // xy: the point of the floor's grid that shows through; z: glow; w: thinness
#endif
#ifdef PAINTED
VARYING vec3 base_color;
#endif

#ifdef VERTEX
uniform sampler2D key_shadow; // at this quality, the thickness of jelly as the camera sees it

void main()
{
    vec3 from_eye = normalize(position - eye.xyz);
    rig_normal = to_rig(normal);
    ray = to_rig(from_eye);
#ifdef JELLY
    vec3 bent = from_eye + 0.3 * normal * sign(dot(normal, from_eye));
    beyond.xy = (position.xz - bent.xz * position.y / min(bent.y, -0.2)) * grid.w;
    vec3 within = position + (bent - from_eye) * 0.1 * body.w;
    vec2 seen_at = vec2(dot(within, normalize(right.xyz)), dot(within, normalize(up.xyz)));
    float thickness = textureLod(key_shadow, seen_at * maps[0].zw + maps[0].xy, 0.0).r / body.w;
    beyond.z = saturate(0.5 - 1.2 * dot(to_rig(position - body.xyz), KEY) / body.w);
    beyond.z *= saturate(0.55 - 0.8 * dot(rig_normal, KEY));
    beyond.w = exp2(-3.0 * thickness) * (1.0 - 1.6 * softness.w);
#endif
#ifdef PAINTED
    base_color = vertex_color.rgb;
#endif
    place_vertex();
    place_finish();
}
#endif

#ifdef FRAGMENT
out vec4 color;

// The main softbox's reflection, as an ellipse.
float glint(vec3 normal)
{
    vec3 mirrored = reflect(ray, normal) - LAMP;
    mirrored.y *= 0.42;
    return saturate(1.5 - 19.0 * dot(mirrored, mirrored));
}

#ifdef JELLY
// How much of the floor's grid shows through.
float line_beyond()
{
    vec2 away = abs(fract(beyond.xy + 0.5) - 0.5);
    return saturate(1.0 - 16.0 * min(away.x, away.y)) * pool.w * rig.w * (1.0 - 2.0 * softness.w);
}

#ifdef GLASS
vec3 glass(vec3 tinge, vec3 normal, float n_dot_v)
{
    float trapped = 1.0 - smoothstep(0.45, 0.85 - 0.25 * beyond.w, n_dot_v);
    vec3 inside = refract(normalize(ray), normal, refraction.x);
    vec3 bounced = from_rig(reflect(inside, normalize(inside + 1.6 * (normal + n_dot_v * ray))));
    vec3 internal = sqrt(min(0.85 * mirrored_studio(eye.xyz + seen_point, bounced, 0.08), 1.0));
    float sharp = saturate(1.0 - 9.0 * length(fwidth(beyond.xy)));
    vec3 seen = mix((0.06 + 0.93 * pool.rgb) * (1.0 - 0.07 * sharp * line_beyond()), internal, 0.85 * trapped);
    seen *= mix(tinge, sqrt(tinge), beyond.w);
    return mix(seen, vec3(1.0), max(glint(normal), 0.6 * saturate(1.0 - 5.0 * n_dot_v)));
}
#endif

vec3 shade(vec3 albedo, vec3 normal, float n_dot_v)
{
    float line = line_beyond();
    float clear = saturate(2.3 * n_dot_v - 0.85);
    float rim = saturate(1.0 - 3.0 * n_dot_v);
    float thin = beyond.w * (0.45 + 0.55 * clear);
    vec3 deep = albedo * (albedo * (1.0 - softness.w) + softness.w);
    vec3 inside = mix(deep, 0.42 + 0.58 * albedo, thin) * (0.6 + clear * (0.24 - 0.11 * line) + 0.22 * thin);
    inside += clear * beyond.z * (0.07 + 0.22 * albedo);
    return mix(inside, vec3(1.0), max(0.92 * glint(normal), 0.4 * rim));
}
#else
vec3 shade(vec3 albedo, vec3 normal, float n_dot_v)
{
    float key = saturate((dot(normal, KEY) + softness.x) / (1.0 + softness.x));
    vec3 lit = albedo * (0.5 + 0.12 * softness.y + 0.36 * key + 0.08 * normal.y + 0.2 * normal.z);
    float aligned = saturate(1.0 - (1.0 - dot(reflect(ray, normal), KEY)) * 0.3 / (gloss.x * gloss.x));
    lit += 0.04 * gloss.y / gloss.x * aligned * aligned;
#ifdef COAT
    lit = mix(lit, vec3(1.0), gloss.z * glint(normal));
#endif
    return lit;
}
#endif

void main()
{
    vec3 albedo = tint.rgb * textured();
#ifdef PAINTED
    albedo *= base_color;
#endif
    albedo = patterned(albedo);
    vec3 normal = rig_normal * inversesqrt(dot(rig_normal, rig_normal) + 1e-12) * (gl_FrontFacing ? 1.0 : -1.0);
    float n_dot_v = abs(dot(normal, ray));
    vec3 lit = shade(albedo, normal, n_dot_v);
#if defined(JELLY) && defined(GLASS)
    lit = glass(albedo, normal, n_dot_v);
#endif
#ifdef SILK
    lit = sqrt(tone_map(silk(albedo * albedo, from_rig(normal), normalize(seen_point), 1.0, 0.9)));
#endif
#ifdef FOIL
    lit = sqrt(tone_map(foil(albedo * albedo, from_rig(normal), normalize(seen_point), 1.0, 0.9)));
#endif
    color = vec4(lit, 1.0) * opacity(n_dot_v);
}
#endif
