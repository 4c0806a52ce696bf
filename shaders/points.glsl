// Particles, pins and contacts, as small lit spheres that shrink and pale with distance.

uniform vec4 tint;  // sRGB, and opacity
uniform vec4 marks; // x: diameter in pixels; y: how much they pale; z: a pale rim; w: metres moved toward the eye

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 vertex_color;
flat out vec4 rgba;
flat out float radius;
flat out vec2 centre; // in pixels; drivers disagree on gl_PointCoord when multisampling

void main()
{
    vec3 ray = normalize(position - eye.xyz);
    float far = remoteness(position);
    float hidden = smoothstep(-0.1, 0.25, dot(normal, ray));
    float pale = marks.y * (0.4 * far + 0.4 * hidden);
    rgba = vec4(mix(tint.rgb * vertex_color.rgb, to_display(backdrop.rgb), pale), tint.a);
    radius = 0.5 * marks.x * (1.15 - 0.3 * far - 0.25 * hidden * marks.y);
    gl_PointSize = 2.0 * radius + 2.0;
    gl_Position = project(position - ray * marks.w);
    centre = (0.5 + 0.5 * gl_Position.xy / gl_Position.w) / pixel.xy;
}
#endif

#ifdef FRAGMENT
flat in vec4 rgba;
flat in float radius;
flat in vec2 centre;
out vec4 color;

void main()
{
    vec2 offset = (gl_FragCoord.xy - centre) * vec2(1.0, -1.0);
    float inside = radius + 0.5 - length(offset);
    if (inside <= 0.0)
        discard;
    vec2 from_highlight = offset / radius + 0.35;
    float lit = saturate(1.0 - 0.6 * dot(from_highlight, from_highlight));
    float glint = saturate(1.0 - 3.2 * length(from_highlight)) * saturate(radius - 2.0);
    vec3 shaded = rgba.rgb * (0.78 + 0.26 * lit) + 0.55 * glint;
    shaded = mix(shaded, vec3(1.0), marks.z * saturate(1.0 + 0.24 * radius - inside) * saturate(radius - 2.0));
    color = vec4(min(shaded, 1.0), 1.0) * rgba.a * min(inside, 1.0);
}
#endif
