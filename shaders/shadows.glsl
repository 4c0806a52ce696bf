// The steps that turn the tiles of heights.glsl into soft shadows on a graphics card. src/render/gl/card_shadows.c runs
// them, and src/render/shadows/shadow_plan.h explains the constants.

#ifdef VERTEX
void main()
{
    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0, 0.0, 1.0);
}
#endif

#ifdef FRAGMENT
const int KEY_TOP = 0, KEY_BOTTOM = 1, FLOOR_TOP = 2, FLOOR_BOTTOM = 3;
const int KEY_SHADE = 0, CASTER_HEIGHT = 1, AMBIENT_SHADE = 2, FLOOR_LIGHT = 3, MOMENTS = 4, TINT = 5, BLUR_ROWS = 6;

uniform vec4 shadow_step; // x: which; yz: its arguments
uniform vec4 map;         // its columns and rows, a texel's side, and the size of a typical body
uniform vec4 caster;      // for a light's map, x: its tile; y: its lowest height; z: one over its range of heights
uniform sampler2D height_tiles;
uniform sampler2D casters; // a row for each shadow_caster
uniform sampler2D first_input, second_input, third_input;
out vec4 result;

struct surface {
    float height;
    int caster; // -1 for none
};

ivec2 here;

surface surface_in(int tile)
{
    vec2 found = texelFetch(height_tiles, here + MAX_SHADOW_SIDE * ivec2(tile % 3, tile / 3), 0).rg;
    return surface(found.r, int(found.g) - 1);
}

// x: depth a metre; y: 1 if solid; z: 1 if jelly
vec4 traits_of(int row)
{
    return texelFetch(casters, ivec2(3, row), 0);
}

vec4 blocked_by(int row, float depth)
{
    return texelFetch(casters, ivec2(0, row), 0) + depth * texelFetch(casters, ivec2(1, row), 0) +
           depth * depth * depth * texelFetch(casters, ivec2(2, row), 0);
}

float falloff(float height, float reach)
{
    float left = saturate(1.0 - height / (reach * map.w));
    return left * left;
}

// Jelly can focus no light that an opaque thing above it has stopped.
vec4 key_shade()
{
    surface top = surface_in(KEY_TOP), bottom = surface_in(KEY_BOTTOM);
    if (top.height <= 0.0 || bottom.caster < 0)
        return vec4(0.0);
    float height = max(bottom.height, 0.0);
    float depth = min((top.height - height) * traits_of(bottom.caster).x, 1.0);
    vec4 blocked = blocked_by(bottom.caster, depth) * falloff(height, KEY_REACH);
    bool roofed = top.caster != bottom.caster && traits_of(top.caster).y > 0.0;
    return roofed ? max(blocked, blocked_by(top.caster, 0.0) * falloff(top.height, KEY_REACH)) : blocked;
}

// With a weight, so that once blurred it gives the mean over the casters nearby.
vec4 caster_height()
{
    float top = surface_in(KEY_TOP).height, bottom = max(surface_in(KEY_BOTTOM).height, 0.0);
    return top > 0.0 ? vec4(mix(bottom, min(top, bottom + map.w), PENUMBRA_RISE), 1.0, 0.0, 0.0) : vec4(0.0);
}

vec4 ambient_shade(float reach)
{
    surface bottom = surface_in(FLOOR_BOTTOM);
    if (bottom.caster < 0 || surface_in(FLOOR_TOP).height < 0.0)
        return vec4(0.0);
    return blocked_by(bottom.caster, AMBIENT_DEPTH) * falloff(bottom.height, reach);
}

vec4 floor_light_here()
{
    vec4 light = (1.0 - KEY_FRACTION * texelFetch(first_input, here, 0)) *
                 (1.0 - CONTACT_FRACTION * texelFetch(second_input, here, 0)) *
                 (1.0 - AMBIENT_FRACTION * texelFetch(third_input, here, 0));
    vec2 fade = smoothstep(vec2(0.0), FLOOR_MAP_FADE * map.xy, min(vec2(here), map.xy - 1.0 - vec2(here)));
    return 1.0 - (1.0 - light) * fade.x * fade.y;
}

vec4 moments()
{
    surface top = surface_in(int(caster.x));
    float height = top.caster < 0 ? 0.0 : max(top.height - caster.y, 0.0) * caster.z;
    return vec4(height, height * height, 0.0, 0.0);
}

vec4 tint()
{
    int row = surface_in(int(caster.x)).caster;
    return row < 0 ? vec4(0.0) : (1.0 - blocked_by(row, TINT_DEPTH)) * traits_of(row).z;
}

// The same kernel as the recursive blur of src/render/shadows/height_map.c has. The width is in texels.
vec4 blur(ivec2 along, float width, bool with_penumbra)
{
    if (with_penumbra) {
        vec2 heights = texelFetch(second_input, here, 0).rg;
        width += min(PENUMBRA_SLOPE * heights.r / (heights.g + 1e-6), MAX_PENUMBRA * map.w) / map.z;
    }
    float square = width * width;
    float feedback = square / (square + 2.0 + 2.0 * sqrt(square + 1.0));
    float offset = (1.0 + feedback * feedback) / (1.0 - feedback * feedback);
    int radius = int(min(5.0 * width + 2.0, float(MAX_SHADOW_SIDE)));
    vec4 sum = offset * texelFetch(first_input, here, 0);
    float total = offset, decay = 1.0;
    for (int i = 1; i <= radius; i++) {
        decay *= feedback;
        float weight = decay * (float(i) + offset);
        sum += weight * (texelFetch(first_input, max(here - i * along, 0), 0) +
                         texelFetch(first_input, min(here + i * along, ivec2(map.xy) - 1), 0));
        total += 2.0 * weight;
    }
    return sum / total;
}

void main()
{
    here = ivec2(gl_FragCoord.xy);
    int which = int(shadow_step.x);
    if (which == KEY_SHADE)
        result = key_shade();
    else if (which == CASTER_HEIGHT)
        result = caster_height();
    else if (which == AMBIENT_SHADE)
        result = ambient_shade(shadow_step.y);
    else if (which == FLOOR_LIGHT)
        result = floor_light_here();
    else if (which == MOMENTS)
        result = moments();
    else if (which == TINT)
        result = tint();
    else
        result = blur(which == BLUR_ROWS ? ivec2(1, 0) : ivec2(0, 1), shadow_step.y, shadow_step.z > 0.0);
}
#endif
