/* The thin vector layer under the kernels. The including file sets LANES to 1, 4 or 8.
 *
 * A `lane` holds one number for each of LANES constraints. `rows` holds a 4-vector for each of them as it lies in
 * memory, which is far cheaper to load and store than gathered components; rows_transpose turns it into the lanes x, y,
 * z and w, and back. Every operation is correctly rounded and works on each number alone, so all widths agree.
 */
#ifndef GELATIN_PHYSICS_SIMD_LANES_H
#define GELATIN_PHYSICS_SIMD_LANES_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/quad.h"

#define LANE_FN static inline __attribute__((always_inline))

#if LANES == 1
typedef float lane;
#else
typedef float lane __attribute__((vector_size(4 * LANES)));
#endif

typedef struct rows {
    lane r[4];
} rows;

#if LANES == 1
#include "physics/simd/lanes_scalar.h"
#elif defined(__aarch64__)
#include "physics/simd/lanes_neon.h"
#else
#include "physics/simd/lanes_x86.h"
#endif

#include "physics/simd/lanes_row.h"

LANE_FN lane lane_load(const float *numbers)
{
    lane value;
    memcpy(&value, numbers, sizeof value);
    return value;
}

LANE_FN void lane_store(float *numbers, lane value)
{
    memcpy(numbers, &value, sizeof value);
}

LANE_FN rows rows_add(rows a, rows b)
{
    return (rows){{a.r[0] + b.r[0], a.r[1] + b.r[1], a.r[2] + b.r[2], a.r[3] + b.r[3]}};
}

LANE_FN rows rows_sub(rows a, rows b)
{
    return (rows){{a.r[0] - b.r[0], a.r[1] - b.r[1], a.r[2] - b.r[2], a.r[3] - b.r[3]}};
}

LANE_FN rows rows_mul(rows a, rows b)
{
    return (rows){{a.r[0] * b.r[0], a.r[1] * b.r[1], a.r[2] * b.r[2], a.r[3] * b.r[3]}};
}

/* Scales x, y and z by each constraint's own factor, and clears w. */
LANE_FN rows rows_scale(rows a, lane factor)
{
    return rows_xyz(rows_mul(a, rows_spread(factor)));
}

/* For pairs of 8-number records: the difference of their first halves, plus that of their second halves. For particles,
 * that is the vector from a to b. Its w is b's inverse mass, plus a's times `weight`. */
LANE_FN rows rows_span(const void *base, const uint32_t *a, const uint32_t *b, float weight)
{
#if LANES == 8
    return (rows){{lane_span(base, a, b, weight), lane_span(base, a + 1, b + 1, weight),
                   lane_span(base, a + 2, b + 2, weight), lane_span(base, a + 3, b + 3, weight)}};
#else
    const float *second = (const float *)base + 4;
    return rows_add(rows_add(rows_gather(base, b), rows_mul(rows_gather(base, a), rows_all(-1, -1, -1, weight))),
                    rows_sub(rows_gather(second, b), rows_gather(second, a)));
#endif
}

LANE_FN lane rows_w(rows a)
{
    return rows_transpose(a).r[3];
}

typedef struct lane3 {
    lane x, y, z;
} lane3;

LANE_FN lane3 lane3_from(rows a)
{
    rows transposed = rows_transpose(a);
    return (lane3){transposed.r[0], transposed.r[1], transposed.r[2]};
}

LANE_FN rows rows_from(lane3 a)
{
    return rows_transpose((rows){{a.x, a.y, a.z, lane_all(0)}});
}

LANE_FN lane3 lane3_add(lane3 a, lane3 b)
{
    return (lane3){a.x + b.x, a.y + b.y, a.z + b.z};
}

LANE_FN lane3 lane3_sub(lane3 a, lane3 b)
{
    return (lane3){a.x - b.x, a.y - b.y, a.z - b.z};
}

LANE_FN lane3 lane3_scale(lane3 a, lane factor)
{
    return (lane3){a.x * factor, a.y * factor, a.z * factor};
}

LANE_FN lane lane3_dot(lane3 a, lane3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

LANE_FN lane3 lane3_cross(lane3 a, lane3 b)
{
    return (lane3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* The matrix with these columns, times a vector. */
LANE_FN lane3 lane3_combine(const lane3 columns[3], lane3 by)
{
    return lane3_add(lane3_add(lane3_scale(columns[0], by.x), lane3_scale(columns[1], by.y)),
                     lane3_scale(columns[2], by.z));
}

#endif
