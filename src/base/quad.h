/* A vector of four floats, for stages that stream through particles. Every target has one, so it needs no dispatch. */
#ifndef GELATIN_BASE_QUAD_H
#define GELATIN_BASE_QUAD_H

#include <string.h>
#if defined(__SSE__)
#include <xmmintrin.h>
#endif

#include <gelatin/particles.h>

#define UNROLLED _Pragma("GCC unroll 9")

typedef float quad __attribute__((vector_size(16)));
typedef int32_t quad_mask __attribute__((vector_size(16)));

static inline quad quad_load(const void *from)
{
    quad value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void quad_store(void *to, quad value)
{
    memcpy(to, &value, sizeof value);
}

static inline quad quad_from(gel_vec3 a)
{
    return (quad){a.x, a.y, a.z, 0};
}

static inline gel_vec3 quad_xyz(quad a)
{
    return (gel_vec3){a[0], a[1], a[2]};
}

static inline quad quad_select(quad_mask mask, quad a, quad b)
{
    return (quad)((mask & (quad_mask)a) | (~mask & (quad_mask)b));
}

/* As min_f and max_f: both give `b` where either is NaN. */
static inline quad quad_min(quad a, quad b)
{
#if defined(__SSE__)
    return _mm_min_ps(a, b);
#else
    return quad_select(a < b, a, b);
#endif
}

static inline quad quad_max(quad a, quad b)
{
#if defined(__SSE__)
    return _mm_max_ps(a, b);
#else
    return quad_select(a > b, a, b);
#endif
}

static inline float quad_sum3(quad a)
{
    return a[0] + a[1] + a[2];
}

static inline float quad_sum4(quad a)
{
    return quad_sum3(a) + a[3];
}

static inline quad quad_yzx(quad a)
{
    return (quad){a[1], a[2], a[0], a[3]};
}

/* w comes out as 0. */
static inline quad quad_cross(quad a, quad b)
{
    return quad_yzx(a * quad_yzx(b) - quad_yzx(a) * b);
}

/* w is the inverse mass. */
static inline quad quad_position(const gel_particle *particle)
{
    return quad_load(particle);
}

static inline quad quad_move(const gel_particle *particle)
{
    return quad_load((const char *)particle + offsetof(gel_particle, move));
}

static inline void quad_set_move(gel_particle *particle, quad move)
{
    quad_store((char *)particle + offsetof(gel_particle, move), move);
}

/* Adds a correction, whose w must be 0, to the particle's move. */
static inline void quad_nudge(gel_particle *particle, quad change)
{
    quad_set_move(particle, quad_move(particle) + change);
}

/* The predicted position; w is the inverse mass. */
static inline quad quad_place(const gel_particle *particle)
{
    return quad_position(particle) + quad_move(particle);
}

#endif
