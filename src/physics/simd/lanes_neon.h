/* NEON on 64-bit Arm. Part of lanes.h; lanes_scalar.h says what each function does. */
#include <arm_neon.h>

#define LANE_SPLAT(a, component) vdupq_laneq_f32(a, component)

LANE_FN lane lane_gather(const char *base, const uint32_t *offsets)
{
    return vld1q_f32((const float *)(base + offsets[0]));
}

LANE_FN void lane_scatter(char *base, const uint32_t *offsets, lane a)
{
    vst1q_f32((float *)(base + offsets[0]), a);
}

LANE_FN lane lane_all(float value)
{
    return vdupq_n_f32(value);
}

LANE_FN lane lane_sqrt(lane a)
{
    return vsqrtq_f32(a);
}

/* vmaxq_f32 treats NaN and -0 differently from x86. */
LANE_FN lane lane_max(lane a, lane b)
{
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

LANE_FN uint32_t lane_greater_bits(lane a, lane b)
{
    return vaddvq_u32(vandq_u32(vcgtq_f32(a, b), (uint32x4_t){1, 2, 4, 8}));
}

LANE_FN lane lane_xyz(lane a)
{
    return vsetq_lane_f32(0, a, 3);
}

LANE_FN rows rows_transpose(rows a)
{
    lane low02 = vzip1q_f32(a.r[0], a.r[2]), low13 = vzip1q_f32(a.r[1], a.r[3]);
    lane high02 = vzip2q_f32(a.r[0], a.r[2]), high13 = vzip2q_f32(a.r[1], a.r[3]);
    return (rows){
        {vzip1q_f32(low02, low13), vzip2q_f32(low02, low13), vzip1q_f32(high02, high13), vzip2q_f32(high02, high13)}};
}

LANE_FN lane lane_vector(float x, float y, float z, float w)
{
    return (lane){x, y, z, w};
}

#include "physics/simd/lanes_wide.h"
