// Edges, which grow fainter and finer with distance and where they face away. Core GL draws only lines one pixel wide,
// so they are widened into quads here, unless THIN is defined.

uniform vec4 tint;  // sRGB, and opacity
uniform vec4 marks; // x: width in pixels; y: 1 if those that face away are fainter

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 vertex_color;
// Without `centroid`, multisampling would extrapolate these past the ends of a short edge.
centroid out vec4 rgba;
centroid out float weight;

void main()
{
    float hidden = smoothstep(-0.1, 0.25, dot(normal, normalize(position - eye.xyz))) * marks.y;
    float far = remoteness(position);
    rgba = tint * vec4(vertex_color.rgb, (1.0 - 0.55 * far) * (1.0 - 0.7 * hidden));
    weight = marks.x * (1.2 - 0.45 * far);
    gl_Position = project(position);
}
#endif

#ifdef GEOMETRY
layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;
centroid in vec4 rgba[];
centroid in float weight[];
centroid out vec4 quad_rgba;
noperspective out vec2 across; // pixels from the middle, and the half width

void corner(int end, vec2 side, float sign)
{
    float half_width = 0.5 * max(weight[end], 1.0);
    quad_rgba = rgba[end] * vec4(1.0, 1.0, 1.0, min(weight[end], 1.0));
    across = vec2(sign * (half_width + 1.0), half_width);
    gl_Position = gl_in[end].gl_Position;
    gl_Position.xy += side * across.x * 2.0 * pixel.xy * gl_Position.w;
    EmitVertex();
}

void main()
{
    vec4 a = gl_in[0].gl_Position, b = gl_in[1].gl_Position;
    if (a.w <= 0.0 || b.w <= 0.0)
        return;
    vec2 along = normalize((b.xy / b.w - a.xy / a.w) / pixel.xy + 1e-6);
    vec2 side = vec2(-along.y, along.x);
    corner(0, side, -1.0);
    corner(0, side, 1.0);
    corner(1, side, -1.0);
    corner(1, side, 1.0);
}
#endif

#ifdef FRAGMENT
out vec4 color;

#ifdef THIN
centroid in vec4 rgba;
centroid in float weight;

void main()
{
    color = vec4(rgba.rgb, 1.0) * rgba.a * min(weight, 1.0);
}
#else
centroid in vec4 quad_rgba;
noperspective in vec2 across;

void main()
{
    color = vec4(quad_rgba.rgb, 1.0) * quad_rgba.a * saturate(across.y + 0.5 - abs(across.x));
}
#endif
#endif
