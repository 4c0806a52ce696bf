// Text and rounded shapes over the picture, in pixels from its top left corner.

#ifdef VERTEX
layout(location = 0) in vec4 place; // xy: pixels; zw: in the glyph atlas, or from the shape's centre
layout(location = 1) in vec3 shape; // half the size and the corners' radius; a negative radius marks a glyph
layout(location = 2) in vec4 vertex_color;
noperspective out vec2 inner;
flat out vec3 outline;
noperspective out vec4 ink;

void main()
{
    inner = place.zw;
    outline = shape;
    ink = vertex_color;
    gl_Position = vec4((2.0 * place.xy * pixel.xy - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
#endif

#ifdef FRAGMENT
uniform sampler2D picture;
noperspective in vec2 inner;
flat in vec3 outline;
noperspective in vec4 ink;
out vec4 color;

void main()
{
    vec2 corner = abs(inner) - outline.xy + outline.z;
    float outside = length(max(corner, 0.0)) + min(max(corner.x, corner.y), 0.0) - outline.z;
    float glyph = texelFetch(picture, clamp(ivec2(inner), 0, 1023), 0).r;
    color = vec4(ink.rgb, 1.0) * ink.a * (outline.z < 0.0 ? glyph : saturate(0.5 - outside));
}
#endif
