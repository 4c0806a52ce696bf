/* SSE2 and AVX2. Part of lanes.h; lanes_scalar.h says what each function does.
 * With 8 lanes, row k holds constraints k and k + 4, so no shuffle crosses the two halves. */
#include <immintrin.h>

#if LANES == 8
#define X86(name) _mm256_##name##_ps
#define LANE_SPLAT(a, component) _mm256_permute_ps(a, (component)*0x55)

LANE_FN lane lane_repeat(__m128 half)
{
    return _mm256_set_m128(half, half);
}

LANE_FN lane lane_gather(const char *base, const uint32_t *offsets)
{
    return _mm256_loadu2_m128((const float *)(base + offsets[4]), (const float *)(base + offsets[0]));
}

LANE_FN void lane_scatter(char *base, const uint32_t *offsets, lane a)
{
    _mm256_storeu2_m128((float *)(base + offsets[4]), (float *)(base + offsets[0]), a);
}

/* One row of rows_span. A whole record fits in a register, which halves the loads. */
LANE_FN lane lane_span(const char *base, const uint32_t *a, const uint32_t *b, float weight)
{
    const lane signs = {-1, -1, -1, weight, -1, -1, -1, -1};
    lane low = _mm256_loadu_ps((const float *)(base + b[0])) + _mm256_loadu_ps((const float *)(base + a[0])) * signs;
    lane high = _mm256_loadu_ps((const float *)(base + b[4])) + _mm256_loadu_ps((const float *)(base + a[4])) * signs;
    return _mm256_blend_ps(low, high, 0xF0) + _mm256_permute2f128_ps(low, high, 0x21);
}

#else
#define X86(name) _mm_##name##_ps
#define LANE_SPLAT(a, component) _mm_shuffle_ps(a, a, (component)*0x55)

LANE_FN lane lane_repeat(__m128 half)
{
    return half;
}

LANE_FN lane lane_gather(const char *base, const uint32_t *offsets)
{
    return _mm_loadu_ps((const float *)(base + offsets[0]));
}

LANE_FN void lane_scatter(char *base, const uint32_t *offsets, lane a)
{
    _mm_storeu_ps((float *)(base + offsets[0]), a);
}

#endif

LANE_FN lane lane_all(float value)
{
    return X86(set1)(value);
}

LANE_FN lane lane_sqrt(lane a)
{
    return X86(sqrt)(a);
}

LANE_FN lane lane_max(lane a, lane b)
{
    return X86(max)(a, b);
}

LANE_FN uint32_t lane_greater_bits(lane a, lane b)
{
    return (uint32_t)X86(movemask)((lane)(a > b));
}

LANE_FN lane lane_xyz(lane a)
{
    return X86(and)(a, lane_repeat(_mm_castsi128_ps(_mm_setr_epi32(-1, -1, -1, 0))));
}

LANE_FN rows rows_transpose(rows a)
{
    lane low01 = X86(unpacklo)(a.r[0], a.r[1]), low23 = X86(unpacklo)(a.r[2], a.r[3]);
    lane high01 = X86(unpackhi)(a.r[0], a.r[1]), high23 = X86(unpackhi)(a.r[2], a.r[3]);
    return (rows){{X86(shuffle)(low01, low23, 0x44), X86(shuffle)(low01, low23, 0xEE),
                   X86(shuffle)(high01, high23, 0x44), X86(shuffle)(high01, high23, 0xEE)}};
}

LANE_FN lane lane_vector(float x, float y, float z, float w)
{
    return lane_repeat(_mm_setr_ps(x, y, z, w));
}

#include "physics/simd/lanes_wide.h"
