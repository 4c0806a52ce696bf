// The 2D draw list: text and rounded shapes, in pixels from the picture's top left corner.

#ifdef VERTEX
layout(location = 0) in vec4 position; // xy: pixels; zw: in the glyph atlas, or from the shape's centre
layout(location = 1) in vec3 shape; // half the size and the corners' radius; a negative radius marks a glyph
layout(location = 2) in vec4 vertex_color;
noperspective out vec2 local;
flat out vec3 outline;
noperspective out vec4 rgba;

void main()
{
    local = position.zw;
    outline = shape;
    rgba = vertex_color;
    gl_Position = vec4((2.0 * position.xy * pixel.xy - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
#endif

#ifdef FRAGMENT
uniform sampler2D picture;
noperspective in vec2 local;
flat in vec3 outline;
noperspective in vec4 rgba;
out vec4 color;

void main()
{
    vec2 corner = abs(local) - outline.xy + outline.z;
    float outside = length(max(corner, 0.0)) + min(max(corner.x, corner.y), 0.0) - outline.z;
    float glyph = texelFetch(picture, clamp(ivec2(local), 0, FONT_ATLAS_SIDE - 1), 0).r;
    color = vec4(rgba.rgb, 1.0) * rgba.a * (outline.z < 0.0 ? glyph : saturate(0.5 - outside));
}
#endif
