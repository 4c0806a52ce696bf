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

/* The fraction of a cycle at this time, computed in double so that long runs stay smooth. */
static inline float phase_at(double time, float hertz)
{
    double turns = time * hertz;
    return (float)(turns - floor(turns));
}

/* A transverse plane wave. */
typedef struct plane_wave {
    gel_vec3 wave_vector;  /* cycles per unit length */
    gel_vec3 polarisation; /* the direction of motion, of unit length */
    float phase;
} plane_wave;

static inline plane_wave make_plane_wave(uint32_t seed, uint32_t index, double time, float hertz, float wavenumber)
{
    gel_vec3 direction = noise_direction(seed, 3 * index);
    return (plane_wave){vec_scale(direction, wavenumber),
                        vec_unit(vec_cross(direction, noise_direction(seed, 3 * index + 1))),
                        phase_at(time, hertz) + noise(seed, 9 * index + 6)};
}

static inline float plane_wave_at(const plane_wave *w, gel_vec3 point)
{
    return wave(vec_dot(w->wave_vector, point) - w->phase);
}

#endif
