// The backdrop and the floor with its shadows. It is blended under a multisampled picture; in any other it lies at the
// far plane, and fills the pixels that opaque faces have left. Low quality clears to the backdrop and draws only the
// shadowed patch, unless the GROUND has a colour of its own.

#if QUALITY == LOW && !defined(GROUND)
#define SHADOWS_ONLY
#endif

#ifdef VERTEX
#ifdef SHADOWS_ONLY
layout(location = 0) in vec3 position;
out vec2 point;

void main()
{
    point = position.xz * floor_map.zw + floor_map.xy;
    gl_Position = project(position).xyww;
#ifdef FLAT_UNIFORMS
    hand_on_frame();
#endif
}
#else
noperspective out vec3 ray;

void main()
{
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    ray = forward.xyz + corner.x * right.xyz + corner.y * up.xyz;
    gl_Position = vec4(corner, 1.0, 1.0);
#ifdef FLAT_UNIFORMS
    hand_on_frame();
#endif
}
#endif
#endif

#ifdef FRAGMENT
out vec4 color;

// Shadows alone, premultiplied so that over white they look as they do on the floor.
vec4 shadow_only(vec3 shown)
{
    float darkest = min(min(shown.r, shown.g), min(shown.b, 1.0));
    return vec4(min(shown, 1.0) - darkest, 1.0 - darkest);
}

#ifdef SHADOWS_ONLY
in vec2 point;

void main()
{
    vec3 lighting = texture(floor_light, point).rgb;
#ifdef CLEAR
    color = shadow_only(lighting);
#else
    color = vec4(backdrop.rgb * lighting, 1.0);
#endif
}
#elif defined(BACKDROP_ONLY)
void main()
{
    color = vec4(to_display(backdrop.rgb), 1.0);
}
#else
noperspective in vec3 ray;

void main()
{
    float seen = pool.w * step(ray.y, -1e-4) * step(0.0, eye.y);
    vec2 point = eye.xz - ray.xz * (eye.y / min(ray.y, -1e-4));
#ifdef UNSHADOWED
    vec3 lighting = vec3(1.0);
#else
    vec3 lighting = mix(vec3(1.0), floor_lighting(point), seen);
#endif
#ifdef CLEAR
    color = shadow_only(to_display(lighting));
#else
    float fade = seen * floor_presence(point);
    float lines = grid_lines(point, fwidth(point), GRID_LINE_HALF_WIDTH) * fade * fade;
    vec3 albedo = mix(backdrop.rgb, pool.rgb, fade);
#ifdef NO_HORIZON
    albedo = mix(albedo, grid.rgb, lines);
#else
    // Roots are blended at the horizon, since in linear light the brighter colour would swamp the other.
    float before_horizon = seen * (1.0 - smoothstep(1.5, 3.6, dot(target.xz - point, rig.yx) / target.w));
    vec3 root = mix(sqrt(backdrop.rgb), sqrt(pool.rgb * (0.85 + 0.15 * fade)), before_horizon);
    albedo = mix(mix(albedo, root * root, forward.w), grid.rgb, lines);
    lighting = mix(lighting, vec3(1.0), forward.w * (1.0 - before_horizon));
#endif
    // A dark floor would hide a jelly's coloured light, so there it glows.
    vec3 colored = lighting - min(lighting.r, min(lighting.g, lighting.b));
    color = vec4(to_display(albedo * lighting + colored * colored * max(0.16 - 0.4 * peak(pool.rgb), 0.0)), 1.0);
#endif
}
#endif
#endif
