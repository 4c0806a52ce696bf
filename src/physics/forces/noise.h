/* Seeded noise: hashes, and travelling waves made from them. */
#ifndef GELATIN_PHYSICS_FORCES_NOISE_H
#define GELATIN_PHYSICS_FORCES_NOISE_H

#include "base/matrix.h"

/* Evenly spread from -1 to 1. */
static inline float noise(uint32_t seed, uint32_t index)
{
    uint64_t bits = (((uint64_t)seed << 32 | index) + 1) * 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 31) * 0xD1342543DE82EF95u;
    bits = (bits ^ bits >> 29) * 0x9E3779B97F4A7C15u;
    return (float)(bits >> 40) / (1 << 23) - 1;
}

static inline gel_vec3 noise_direction(uint32_t seed, uint32_t index)
{
    return vec_unit(vec(noise(seed, 3 * index), noise(seed, 3 * index + 1), noise(seed, 3 * index + 2)));
}

/* The part of a turn reached at this time, worked out in double so that long runs stay smooth. */
static inline float phase_at(double time, float hertz)
{
    double turns = time * hertz;
    return (float)(turns - floor(turns));
}

/* A wave that moves things across its direction of travel. */
typedef struct ripple {
    gel_vec3 travel; /* turns a unit of length */
    gel_vec3 sway;   /* of unit length */
    float phase;
} ripple;

static inline ripple make_ripple(uint32_t seed, uint32_t index, double time, float hertz, float turns_a_length)
{
    gel_vec3 direction = noise_direction(seed, 3 * index);
    return (ripple){vec_scale(direction, turns_a_length),
                    vec_unit(vec_cross(direction, noise_direction(seed, 3 * index + 1))),
                    phase_at(time, hertz) + noise(seed, 9 * index + 6)};
}

static inline float ripple_at(const ripple *r, gel_vec3 point)
{
    return wave(vec_dot(r->travel, point) - r->phase);
}

#endif
