/* 3 x 3 matrices, and the few functions that would otherwise come from libm, whose bits vary between systems. */
#ifndef GELATIN_BASE_MATRIX_H
#define GELATIN_BASE_MATRIX_H

#include <gelatin/core.h>

#include "base/vector.h"

static inline gel_vec3 matrix_apply(gel_matrix m, gel_vec3 v)
{
    return vec_add_scaled(vec_add_scaled(vec_scale(m.x, v.x), m.y, v.y), m.z, v.z);
}

static inline float matrix_determinant(gel_matrix m)
{
    return vec_dot(m.x, vec_cross(m.y, m.z));
}

static inline gel_matrix matrix_diagonal(float value)
{
    return (gel_matrix){{value, 0, 0}, {0, value, 0}, {0, 0, value}};
}

static inline gel_matrix matrix_add_scaled(gel_matrix a, gel_matrix b, float factor)
{
    return (gel_matrix){vec_add_scaled(a.x, b.x, factor), vec_add_scaled(a.y, b.y, factor),
                        vec_add_scaled(a.z, b.z, factor)};
}

static inline gel_matrix matrix_product(gel_matrix a, gel_matrix b)
{
    return (gel_matrix){matrix_apply(a, b.x), matrix_apply(a, b.y), matrix_apply(a, b.z)};
}

static inline gel_matrix matrix_transpose(gel_matrix m)
{
    return (gel_matrix){{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

/* Not finite if there is none. */
static inline gel_matrix matrix_inverse(gel_matrix m)
{
    gel_matrix rows = {vec_cross(m.y, m.z), vec_cross(m.z, m.x), vec_cross(m.x, m.y)};
    return matrix_add_scaled(matrix_diagonal(0), matrix_transpose(rows), 1 / vec_dot(m.x, rows.x));
}

/* False for NaN too. */
static inline bool matrix_within(gel_matrix m, float limit)
{
    return vec_within(m.x, limit) && vec_within(m.y, limit) && vec_within(m.z, limit);
}

/* The affine transform with these axes that takes `rest` to `place`. */
static inline gel_frame frame_through(gel_matrix axes, gel_vec3 rest, gel_vec3 place)
{
    return (gel_frame){vec_widen(axes.x), vec_widen(axes.y), vec_widen(axes.z),
                       vec_widen(vec_sub(place, matrix_apply(axes, rest)))};
}

static inline gel_vec3 frame_apply(const gel_frame *frame, gel_vec3 rest)
{
    return vec_add(matrix_apply((gel_matrix){vec_narrow(frame->x), vec_narrow(frame->y), vec_narrow(frame->z)}, rest),
                   vec_narrow(frame->origin));
}

/* The transpose of a, times b, where that is known to be symmetric. */
static inline gel_symmetric matrix_gram(gel_matrix a, gel_matrix b)
{
    return (gel_symmetric){vec_dot(a.x, b.x), vec_dot(a.y, b.y), vec_dot(a.z, b.z),
                           vec_dot(a.x, b.y), vec_dot(a.x, b.z), vec_dot(a.y, b.z)};
}

static inline gel_symmetric symmetric_diagonal(float value)
{
    return (gel_symmetric){value, value, value, 0, 0, 0};
}

/* The symmetric part of a times the transpose of b. */
static inline gel_symmetric symmetric_outer(gel_vec3 a, gel_vec3 b)
{
    return (gel_symmetric){a.x * b.x,
                           a.y * b.y,
                           a.z * b.z,
                           (a.x * b.y + a.y * b.x) / 2,
                           (a.x * b.z + a.z * b.x) / 2,
                           (a.y * b.z + a.z * b.y) / 2};
}

static inline gel_matrix symmetric_columns(gel_symmetric s)
{
    return (gel_matrix){{s.xx, s.xy, s.xz}, {s.xy, s.yy, s.yz}, {s.xz, s.yz, s.zz}};
}

static inline gel_vec3 symmetric_apply(gel_symmetric s, gel_vec3 v)
{
    return matrix_apply(symmetric_columns(s), v);
}

static inline gel_symmetric symmetric_scale(gel_symmetric s, float factor)
{
    return (gel_symmetric){s.xx * factor, s.yy * factor, s.zz * factor, s.xy * factor, s.xz * factor, s.yz * factor};
}

static inline gel_symmetric symmetric_add_scaled(gel_symmetric a, gel_symmetric b, float factor)
{
    b = symmetric_scale(b, factor);
    return (gel_symmetric){a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
}

static inline gel_symmetric symmetric_mix(gel_symmetric a, gel_symmetric b, float fraction)
{
    return symmetric_add_scaled(a, symmetric_add_scaled(b, a, -1), fraction);
}

/* The trace of a times b. */
static inline float symmetric_dot(gel_symmetric a, gel_symmetric b)
{
    return a.xx * b.xx + a.yy * b.yy + a.zz * b.zz + 2 * (a.xy * b.xy + a.xz * b.xz + a.yz * b.yz);
}

static inline float symmetric_determinant(gel_symmetric s)
{
    return matrix_determinant(symmetric_columns(s));
}

static inline gel_symmetric symmetric_inverse(gel_symmetric s)
{
    gel_matrix m = symmetric_columns(s);
    gel_vec3 x = vec_cross(m.y, m.z), y = vec_cross(m.z, m.x), z = vec_cross(m.x, m.y);
    return symmetric_scale((gel_symmetric){x.x, y.y, z.z, x.y, x.z, y.z}, 1 / vec_dot(m.x, x));
}

/* For a positive value between 1e-6 and 1e6. */
static inline float cube_root(float value)
{
    float fourth = sqrtf(sqrtf(value)), root = fourth * sqrtf(sqrtf(fourth));
    for (int i = 0; i < 4; i++)
        root -= (root - value / (root * root)) / 3;
    return root;
}

/* sin(2π turns), to 0.1%, for fewer than a million turns. */
static inline float wave(float turns)
{
    float x = turns - (float)(int32_t)(turns + (turns < 0 ? -0.5f : 0.5f));
    float arch = x * (8 - 16 * fabsf(x));
    return arch * (0.775f + 0.225f * fabsf(arch));
}

/* Smoothstep. */
static inline float ease(float fraction)
{
    fraction = clamp(fraction, 0, 1);
    return fraction * fraction * (3 - 2 * fraction);
}

#endif
