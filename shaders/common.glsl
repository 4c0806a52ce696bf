// Comes before every other shader. Each file holds all of its stages: VERTEX, GEOMETRY or FRAGMENT is defined, as are
// QUALITY, the features of src/render/gl/programs.h, and the constants of shader_constants.c there.

// llvmpipe gathers each component of a uniform afresh for every fragment, in 22 instructions, where a flat input
// takes one. With FLAT_UNIFORMS the vertex stage hands them on, under the same names.
#define FLAT_VIEW flat vec4 eye, right, up, forward, target, pixel, rig, backdrop, pool, grid, floor_map, heights
#define FLAT_LIGHTS flat vec4 lights[1 + SKY_SAMPLE_COUNT], maps[1 + SKY_SAMPLE_COUNT], toward_lamps[2]

#if defined(FLAT_UNIFORMS) && defined(FRAGMENT)
in flat_frame { FLAT_VIEW; FLAT_LIGHTS; };
// There are too few inputs for the matrix as well, so it is read from the start of the same buffer.
layout(std140) uniform frame_start { mat4 first_field; };
#define to_clip first_field
#else
// Matches frame_block in src/render/gl/frame_uniforms.c. Colours are in linear light, but in sRGB at low quality.
layout(std140) uniform frame_block {
    mat4 to_clip;   // from a position relative to the eye
    vec4 eye;       // w: the distance to the target
    vec4 right, up; // reach the picture's edge, one metre from the eye; up.w: the size of a pixel there
    vec4 forward;   // w: 0 where the floor is a pool of light, and 1 where it spreads to a horizon
    vec4 target;    // w: the radius of the framed scene
    vec4 pixel;     // xy: one over the picture's size in pixels
    vec4 rig;       // xy: cosine and sine of the camera's yaw, which the lights follow; z: the size of a typical body;
                    // w: 0 with no grid
    vec4 backdrop;  // w: 0 for a transparent background
    vec4 pool;      // the floor at its brightest; w: 0 with no floor
    vec4 grid;      // w: lines a metre
    vec4 floor_map; // x and z times zw, plus xy, gives coordinates in floor_light
    vec4 heights;   // y times y, plus x, gives a height as the shadow maps hold it
    vec4 lights[1 + SKY_SAMPLE_COUNT]; // the key, then the sky's; xyz: toward the light; w: normal bias in metres
    vec4 maps[1 + SKY_SAMPLE_COUNT];   // as floor_map, for a point projected along the light to y = 0
    vec4 toward_lamps[2];              // KEY and LAMP
};
#endif

#if defined(FLAT_UNIFORMS) && defined(VERTEX)
out flat_frame { FLAT_VIEW; FLAT_LIGHTS; } frame;

void hand_on_frame()
{
    frame.eye = eye, frame.right = right, frame.up = up, frame.forward = forward, frame.target = target;
    frame.pixel = pixel, frame.rig = rig, frame.backdrop = backdrop, frame.pool = pool, frame.grid = grid;
    frame.floor_map = floor_map, frame.heights = heights;
    frame.lights = lights, frame.maps = maps, frame.toward_lamps = toward_lamps;
}
#endif

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
#endif

// The sRGB curves, as polynomials that are within a tenth of a level from 0 to 1. They take a third of the time of pow.
vec3 to_linear(vec3 c)
{
    vec3 curve = 0.0008833 + c * (0.0339232 + c * (0.5075465 + c * (0.7103924 + c * (-0.3689778 + c * 0.1165995))));
    return mix(c * (1.0 / 12.92), curve, greaterThan(c, vec3(0.04045)));
}

vec3 to_display(vec3 c)
{
#if QUALITY == LOW
    return c;
#else
    vec3 s = sqrt(max(c, 0.0));
    vec3 curve = -0.040111 + s * (1.517967 + s * (-1.402813 + s * (2.031724 + s * (-1.623785 + s * 0.517341))));
    return mix(c * 12.92, curve, greaterThan(c, vec3(0.0031308)));
#endif
}

float peak(vec3 c)
{
    return max(c.r, max(c.g, c.b));
}

float saturate(float x)
{
    return clamp(x, 0.0, 1.0);
}

// Leaves all but the brightest colours as they are, and rolls those off toward white without shifting their hue.
vec3 tone_map(vec3 c)
{
    const float knee = 0.72;
    float over = max(peak(c) - knee, 0.0);
    float lost = over * over / (over + 1.0 - knee);
    float top = knee + over - lost;
    return mix(c * (top / (knee + over)), vec3(top), lost * lost * lost / (lost * lost * lost + 0.55));
}

vec4 project(vec3 position)
{
    return to_clip * vec4(position - eye.xyz, 1.0);
}

// Toward the lights, in rig space. LAMP is the main softbox, which is seen only in reflections.
#define KEY toward_lamps[0].xyz
#define LAMP toward_lamps[1].xyz
const vec3 FILL = FILL_DIRECTION, RIM = RIM_DIRECTION;

// Rig space turns with the camera's yaw: x is to its right, y is up, and z is toward it.
vec3 to_rig(vec3 direction)
{
    return vec3(rig.x * direction.x - rig.y * direction.z, direction.y, rig.y * direction.x + rig.x * direction.z);
}

// 0 at the near side of the scene, and 1 at the far side.
float remoteness(vec3 position)
{
    return saturate(0.5 + 0.7 * dot(position - target.xyz, forward.xyz) / target.w);
}
