// The backdrop and the floor with its shadows. Low quality clears to the backdrop, and draws only the shadowed patch.
// It lies at the far plane, so it fills just the pixels that solid faces have left.

#ifdef VERTEX
#if QUALITY == LOW
layout(location = 0) in vec3 position;
out vec2 place;

void main()
{
    place = position.xz * floor_map.zw + floor_map.xy;
    gl_Position = project(position).xyww;
}
#else
out vec3 ray;

void main()
{
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    ray = forward.xyz + corner.x * right.xyz + corner.y * up.xyz;
    gl_Position = vec4(corner, 1.0, 1.0);
}
#endif
#endif

#ifdef FRAGMENT
out vec4 color;

// Shadows alone, premultiplied so that over white they look as they do on the floor.
vec4 cut_out(vec3 shown)
{
    float least = min(min(shown.r, shown.g), min(shown.b, 1.0));
    return vec4(min(shown, 1.0) - least, 1.0 - least);
}

#if QUALITY == LOW
in vec2 place;

void main()
{
    vec3 lighting = texture(floor_light, place).rgb;
#ifdef CLEAR
    color = cut_out(lighting);
#else
    color = vec4(backdrop.rgb * lighting, 1.0);
#endif
}
#else
in vec3 ray;

void main()
{
    float seen = pool.w * step(ray.y, -1e-4) * step(0.0, eye.y);
    vec2 place = eye.xz - ray.xz * (eye.y / min(ray.y, -1e-4));
    vec3 lighting = mix(vec3(1.0), floor_lighting(place), seen);
#ifdef CLEAR
    color = cut_out(to_display(lighting));
#else
    float presence = seen * floor_presence(place);
    float lines = grid_lines(place, fwidth(place), 0.011) * presence * presence;
    vec3 ground = mix(mix(backdrop.rgb, pool.rgb, presence), grid.rgb, lines);
    // A dark floor would swallow a jelly's coloured light, so there it glows.
    vec3 colored = lighting - min(lighting.r, min(lighting.g, lighting.b));
    color = vec4(to_display(ground * lighting + colored * colored * max(0.16 - 0.4 * peak(pool.rgb), 0.0)), 1.0);
#endif
}
#endif
#endif
