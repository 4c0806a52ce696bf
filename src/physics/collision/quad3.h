/* Four floats at once, for collision: a point with a spare lane, or one coordinate of four things. Every operation is
 * exact IEEE arithmetic lane by lane, so the bits do not depend on the processor. */
#ifndef GELATIN_PHYSICS_COLLISION_QUAD3_H
#define GELATIN_PHYSICS_COLLISION_QUAD3_H

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/quad.h"
#include "base/vector.h"

/* Four points. */
typedef struct quad3 {
    quad x, y, z;
} quad3;

static inline quad quad_all(float value)
{
    return (quad){value, value, value, value};
}

/* Clears the spare lane. */
static inline quad quad_drop_w(quad a)
{
    return (quad)((quad_mask)a & (quad_mask){-1, -1, -1, 0});
}

static inline quad quad_sqrt(quad a)
{
#ifdef __SSE2__
    return _mm_sqrt_ps(a);
#else
    return (quad){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
}

/* Bit k is lane k. */
static inline uint32_t quad_bits(quad_mask mask)
{
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_ps((quad)mask);
#else
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

/* Removes the lowest bit and returns its number. */
static inline uint32_t pop_lowest_bit(uint32_t *bits)
{
    uint32_t lane = (uint32_t)__builtin_ctz(*bits);
    *bits &= *bits - 1;
    return lane;
}

/* No lane may be NaN. */
static inline float quad_min_lane(quad a)
{
    a = quad_min(a, (quad){a[2], a[3], a[0], a[1]});
    return min_f(a[0], a[1]);
}

static inline float quad_dot(quad a, quad b)
{
    return quad_sum3(a * b);
}

static inline quad3 quad3_gather(quad a, quad b, quad c, quad d)
{
#ifdef __SSE2__
    quad ab = _mm_unpacklo_ps(a, b);
    quad cd = _mm_unpacklo_ps(c, d);
    return (quad3){_mm_movelh_ps(ab, cd), _mm_movehl_ps(cd, ab),
                   _mm_movelh_ps(_mm_unpackhi_ps(a, b), _mm_unpackhi_ps(c, d))};
#else
    return (quad3){{a[0], b[0], c[0], d[0]}, {a[1], b[1], c[1], d[1]}, {a[2], b[2], c[2], d[2]}};
#endif
}

static inline quad3 quad3_all(gel_vec3 a)
{
    return (quad3){quad_all(a.x), quad_all(a.y), quad_all(a.z)};
}

static inline gel_vec3 quad3_lane(const quad3 *a, uint32_t lane)
{
    return vec(a->x[lane], a->y[lane], a->z[lane]);
}

static inline quad3 quad3_sub(quad3 a, quad3 b)
{
    return (quad3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline quad3 quad3_sub_scaled(quad3 a, quad3 b, quad factor)
{
    return (quad3){a.x - b.x * factor, a.y - b.y * factor, a.z - b.z * factor};
}

static inline quad quad3_dot(quad3 a, quad3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline quad3 quad3_cross(quad3 a, quad3 b)
{
    return (quad3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline void quad3_set_lane(quad3 *a, uint32_t lane, gel_vec3 value)
{
    a->x[lane] = value.x;
    a->y[lane] = value.y;
    a->z[lane] = value.z;
}

static inline quad3 quad3_max(quad3 a, quad3 b)
{
    return (quad3){quad_max(a.x, b.x), quad_max(a.y, b.y), quad_max(a.z, b.z)};
}

#endif
