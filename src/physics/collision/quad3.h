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

/* The bits of the first `count` lanes, or of all four. */
static inline uint32_t first_lanes(uint32_t count)
{
    return count < 4 ? (1u << count) - 1 : 15;
}

/* Removes the lowest bit and returns its number. */
static inline uint32_t pop_lowest_bit(uint32_t *bits)
{
    uint32_t lane = (uint32_t)__builtin_ctz(*bits);
    *bits &= *bits - 1;
    return lane;
}

static inline uint32_t pop_lowest_of_64(uint64_t *bits)
{
    uint32_t index = (uint32_t)__builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return index;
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

/* Lane k of the result is the minimum, or the maximum, lane of the kth argument. */
static inline quad reduce_lanes(quad a, quad b, quad c, quad d, bool minimum)
{
    quad3 first = quad3_gather(a, b, c, d);
    quad last = {a[3], b[3], c[3], d[3]};
    return minimum ? quad_min(last, quad_min(first.z, quad_min(first.y, first.x)))
                   : quad_max(last, quad_max(first.z, quad_max(first.y, first.x)));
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

/* Where the line of one edge comes nearest to those of four others. Each is times `area`, the squared length of the
 * cross product of the two, and so is the square of `height`. */
typedef struct edge_approach {
    quad area, height;
    quad on_own, on_other; /* the fractions of the way along each */
} edge_approach;

static inline edge_approach approach_edges(gel_vec3 start, gel_vec3 along, quad3 starts, quad3 directions)
{
    quad3 normal = quad3_cross(quad3_all(along), directions), between = quad3_sub(starts, quad3_all(start));
    quad3 across = quad3_cross(normal, between);
    return (edge_approach){quad3_dot(normal, normal), quad3_dot(between, normal), quad3_dot(across, directions),
                           quad3_dot(across, quad3_all(along))};
}

/* Whether they come within a distance, at more than the fraction `margin` from the ends of both. */
static inline quad_mask pass_within(const edge_approach *four, float distance, float margin)
{
    return (quad_min(four->on_own, four->on_other) > margin * four->area) &
           (quad_max(four->on_own, four->on_other) < (1 - margin) * four->area) &
           (four->height * four->height < distance * distance * four->area);
}

static inline void quad3_set_lane(quad3 *a, uint32_t lane, gel_vec3 value)
{
    a->x[lane] = value.x;
    a->y[lane] = value.y;
    a->z[lane] = value.z;
}

static inline quad3 quad3_min(quad3 a, quad3 b)
{
    return (quad3){quad_min(a.x, b.x), quad_min(a.y, b.y), quad_min(a.z, b.z)};
}

static inline quad3 quad3_max(quad3 a, quad3 b)
{
    return (quad3){quad_max(a.x, b.x), quad_max(a.y, b.y), quad_max(a.z, b.z)};
}

#endif
