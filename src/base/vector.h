/* Scalar vector arithmetic for the library. cglm is left to the app: it fuses multiplies, which changes bits. */
#ifndef GELATIN_BASE_VECTOR_H
#define GELATIN_BASE_VECTOR_H

#include <float.h>
#include <math.h>

#include <gelatin/base.h>

/* Unlike fminf and fmaxf, these treat NaN and -0 alike on every processor. */
static inline float min_f(float a, float b)
{
    return a < b ? a : b;
}

static inline float max_f(float a, float b)
{
    return a > b ? a : b;
}

static inline float clamp(float value, float low, float high)
{
    return min_f(max_f(value, low), high);
}

static inline float saturate(float value)
{
    return clamp(value, 0, 1);
}

static inline gel_vec3 vec(float x, float y, float z)
{
    return (gel_vec3){x, y, z};
}

static inline gel_vec3 vec_all(float value)
{
    return vec(value, value, value);
}

static inline gel_vec4 vec_widen(gel_vec3 a)
{
    return (gel_vec4){a.x, a.y, a.z, 0};
}

static inline gel_vec3 vec_narrow(gel_vec4 a)
{
    return vec(a.x, a.y, a.z);
}

static inline float vec_axis(gel_vec3 a, uint32_t axis)
{
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

static inline gel_vec3 vec_add(gel_vec3 a, gel_vec3 b)
{
    return vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline gel_vec3 vec_sub(gel_vec3 a, gel_vec3 b)
{
    return vec(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline gel_vec3 vec_scale(gel_vec3 a, float factor)
{
    return vec(a.x * factor, a.y * factor, a.z * factor);
}

static inline gel_vec3 vec_add_scaled(gel_vec3 a, gel_vec3 b, float factor)
{
    return vec_add(a, vec_scale(b, factor));
}

static inline gel_vec3 vec_mix(gel_vec3 a, gel_vec3 b, float fraction)
{
    return vec_add_scaled(a, vec_sub(b, a), fraction);
}

static inline float vec_dot(gel_vec3 a, gel_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline gel_vec3 vec_cross(gel_vec3 a, gel_vec3 b)
{
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float vec_length(gel_vec3 a)
{
    return sqrtf(vec_dot(a, a));
}

static inline float vec_distance(gel_vec3 a, gel_vec3 b)
{
    return vec_length(vec_sub(a, b));
}

static inline float vec_distance_squared(gel_vec3 a, gel_vec3 b)
{
    return vec_dot(vec_sub(a, b), vec_sub(a, b));
}

/* Zero stays zero. */
static inline gel_vec3 vec_unit(gel_vec3 a)
{
    float length = vec_length(a);
    return length > 0 ? vec_scale(a, 1 / length) : vec_all(0);
}

/* A unit vector square to a unit one: level, unless that one is nearly upright. */
static inline gel_vec3 vec_perpendicular(gel_vec3 a)
{
    return vec_unit(vec_cross(fabsf(a.y) < 0.999f ? vec(0, 1, 0) : vec(0, 0, 1), a));
}

static inline gel_vec3 vec_multiply(gel_vec3 a, gel_vec3 b)
{
    return vec(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline gel_vec3 vec_roots(gel_vec3 a)
{
    return vec(sqrtf(a.x), sqrtf(a.y), sqrtf(a.z));
}

/* The greatest of the three. */
static inline float vec_peak(gel_vec3 a)
{
    return max_f(a.x, max_f(a.y, a.z));
}

static inline gel_vec3 vec_min(gel_vec3 a, gel_vec3 b)
{
    return vec(min_f(a.x, b.x), min_f(a.y, b.y), min_f(a.z, b.z));
}

static inline gel_vec3 vec_max(gel_vec3 a, gel_vec3 b)
{
    return vec(max_f(a.x, b.x), max_f(a.y, b.y), max_f(a.z, b.z));
}

static inline gel_vec3 vec_abs(gel_vec3 a)
{
    return vec_max(a, vec_scale(a, -1));
}

static inline bool vec_is_zero(gel_vec3 a)
{
    return a.x == 0 && a.y == 0 && a.z == 0;
}

/* False for NaN too. */
static inline bool vec_within(gel_vec3 a, float limit)
{
    return fabsf(a.x) <= limit && fabsf(a.y) <= limit && fabsf(a.z) <= limit;
}

/* Twice the area, along the normal. */
static inline gel_vec3 triangle_normal(gel_vec3 a, gel_vec3 b, gel_vec3 c)
{
    return vec_cross(vec_sub(b, a), vec_sub(c, a));
}

static inline gel_box box_empty(void)
{
    return (gel_box){vec_all(FLT_MAX), vec_all(-FLT_MAX)};
}

static inline gel_box box_with(gel_box box, gel_vec3 point)
{
    return (gel_box){vec_min(box.low, point), vec_max(box.high, point)};
}

static inline gel_box box_union(gel_box a, gel_box b)
{
    return (gel_box){vec_min(a.low, b.low), vec_max(a.high, b.high)};
}

static inline gel_box box_widen(gel_box box, float margin)
{
    return (gel_box){vec_sub(box.low, vec_all(margin)), vec_add(box.high, vec_all(margin))};
}

static inline gel_box box_mix(gel_box a, gel_box b, float fraction)
{
    return (gel_box){vec_mix(a.low, b.low, fraction), vec_mix(a.high, b.high, fraction)};
}

/* Bits 0, 1 and 2 of the corner are its x, y and z. */
static inline gel_vec3 box_vertex(gel_box box, uint32_t corner)
{
    return vec(corner & 1 ? box.high.x : box.low.x, corner & 2 ? box.high.y : box.low.y,
               corner & 4 ? box.high.z : box.low.z);
}

static inline gel_vec3 box_centre(gel_box box)
{
    return vec_scale(vec_add(box.low, box.high), 0.5f);
}

static inline gel_vec3 box_extent(gel_box box)
{
    return vec_sub(box.high, box.low);
}

static inline float box_longest(gel_box box)
{
    gel_vec3 extent = box_extent(box);
    return max_f(extent.x, max_f(extent.y, extent.z));
}

/* Every sum of a point of each. */
static inline gel_box box_sum(gel_box a, gel_box b)
{
    return (gel_box){vec_add(a.low, b.low), vec_add(a.high, b.high)};
}

static inline gel_box box_shift(gel_box box, gel_vec3 shift)
{
    return box_sum(box, (gel_box){shift, shift});
}

/* Inside out if they do not overlap. */
static inline gel_box box_intersection(gel_box a, gel_box b)
{
    return (gel_box){vec_max(a.low, b.low), vec_min(a.high, b.high)};
}

/* `axis` is of unit length. */
static inline gel_box cylinder_bounds(gel_vec3 centre, gel_vec3 axis, float radius, float half_length)
{
    float half[3];
    for (uint32_t i = 0; i < 3; i++) {
        float along = fabsf(vec_axis(axis, i));
        half[i] = along * half_length + radius * sqrtf(max_f(1 - along * along, 0));
    }
    return box_shift((gel_box){vec(-half[0], -half[1], -half[2]), vec(half[0], half[1], half[2])}, centre);
}

static inline bool box_overlaps(gel_box a, gel_box b)
{
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
           a.low.z <= b.high.z && b.low.z <= a.high.z;
}

static inline bool box_holds(gel_box box, gel_vec3 point)
{
    return box_overlaps(box, (gel_box){point, point});
}

#endif
