// Faces at low quality: an approximation of faces.glsl in display colours, with no powers and no shadow maps.

VARYING vec3 rig_normal, ray; // in rig space
#ifdef JELLY
VARYING vec4 beyond; // xy: the point of the floor's grid that shows through; z: glow; w: thinness
#endif
#ifdef VERTEX_COLORS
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
    beyond.z = saturate(0.5 - 1.2 * dot(to_rig(position - body.xyz), KEY_DIRECTION) / body.w);
    beyond.z *= saturate(0.55 - 0.8 * dot(rig_normal, KEY_DIRECTION));
    beyond.w = exp2(-3.0 * thickness) * (1.0 - 1.6 * scattering.w);
#endif
#ifdef VERTEX_COLORS
    base_color = vertex_color.rgb;
#endif
    transform_vertex();
}
#endif

#ifdef FRAGMENT
out vec4 color;

// The main softbox's reflection, as an ellipse.
float glint(vec3 normal)
{
    vec3 mirrored = reflect(ray, normal) - MAIN_SOFTBOX_DIRECTION;
    mirrored.y *= 0.42;
    return saturate(1.5 - 19.0 * dot(mirrored, mirrored));
}

#ifdef JELLY
vec3 shade(vec3 albedo, vec3 normal, float n_dot_v)
{
    vec2 away = abs(fract(beyond.xy + 0.5) - 0.5);
    float line = saturate(1.0 - 16.0 * min(away.x, away.y)) * ground.w * (1.0 - 2.0 * scattering.w);
    float clear = saturate(2.3 * n_dot_v - 0.85);
    float rim = saturate(1.0 - 3.0 * n_dot_v);
    float thin = beyond.w * (0.45 + 0.55 * clear);
    vec3 deep = albedo * (albedo * (1.0 - scattering.w) + scattering.w);
    vec3 inside = mix(deep, 0.42 + 0.58 * albedo, thin) * (0.6 + clear * (0.24 - 0.11 * line) + 0.22 * thin);
    inside += clear * beyond.z * (0.07 + 0.22 * albedo);
    return mix(inside, vec3(1.0), max(0.92 * glint(normal), 0.4 * rim));
}
#else
vec3 shade(vec3 albedo, vec3 normal, float n_dot_v)
{
    float key = saturate((dot(normal, KEY_DIRECTION) + scattering.x) / (1.0 + scattering.x));
    vec3 lit = albedo * (0.5 + 0.12 * scattering.y + 0.36 * key + 0.08 * normal.y + 0.2 * normal.z);
    float aligned = saturate(1.0 - (1.0 - dot(reflect(ray, normal), KEY_DIRECTION)) * 0.3 / (gloss.x * gloss.x));
    lit += 0.04 * gloss.y / gloss.x * aligned * aligned;
#ifdef CLEARCOAT
    lit = mix(lit, vec3(1.0), gloss.z * glint(normal));
#endif
    return lit;
}
#endif

void main()
{
    vec3 albedo = tint.rgb * texture_color();
#ifdef VERTEX_COLORS
    albedo *= base_color;
#endif
#ifdef WEAVE
    albedo = weave_color(albedo);
#endif
    vec3 normal = rig_normal * inversesqrt(dot(rig_normal, rig_normal) + 1e-12) * (gl_FrontFacing ? 1.0 : -1.0);
    float n_dot_v = abs(dot(normal, ray));
    color = vec4(shade(albedo, normal, n_dot_v), 1.0) * opacity(n_dot_v);
}
#endif
