/* Force fields: attraction to a point, and turbulence. */
#include <gelatin/forces.h>

#include "physics/forces/noise.h"

enum {
    EDDIES = 8,
    FIRST_NOISE = 32 /* past the waves of the modes and the gusts */
};

/* Each eddy is this much smaller than the one before. By Kolmogorov's law its speed goes as the cube root of that. */
#define SIZE_RATIO 0.75f
#define AMPLITUDE_RATIO 0.909f

/* Hz, of the largest eddy; and how much quicker each is than the one before. */
#define SLOWEST 0.23f
#define RATE_RATIO 1.21f

typedef struct eddies {
    plane_wave waves[EDDIES];
    float amplitudes[EDDIES];
} eddies;

/* Transverse waves have no divergence, so they stir a body and do not squeeze it. */
static eddies make_eddies(const gel_fields *fields)
{
    eddies made;
    float size = fields->eddy_size, amplitude = 1, hertz = SLOWEST, mean_square = 0;
    for (uint32_t i = 0; i < EDDIES; i++) {
        made.waves[i] = make_plane_wave(fields->seed, FIRST_NOISE + i, fields->time, hertz, 1 / size);
        made.amplitudes[i] = amplitude;
        mean_square += amplitude * amplitude / 2;
        size *= SIZE_RATIO;
        amplitude *= AMPLITUDE_RATIO;
        hertz *= RATE_RATIO;
    }
    for (uint32_t i = 0; i < EDDIES; i++)
        made.amplitudes[i] *= fields->turbulence / sqrtf(mean_square);
    return made;
}

void gel_find_fields(const gel_fields *fields, const gel_particle *particles, uint32_t count, gel_vec3 *accelerations)
{
    eddies stirring = make_eddies(fields);
    /* A smaller core would be a spring too stiff for the duration. */
    float core = max_f(fields->core_radius, fabsf(fields->attraction) * fields->duration * fields->duration);
    for (uint32_t i = 0; i < count; i++) {
        /* Where it will be in the middle substep, or an orbit would gain energy. */
        gel_vec3 point = vec_add_scaled(gel_particle_place(&particles[i]), particles[i].move,
                                        (fields->duration / fields->dt - 1) / 2);
        gel_vec3 inward = vec_sub(fields->attractor, point);
        accelerations[i] = vec_scale(inward, fields->attraction / max_f(vec_length(inward), max_f(core, FLT_MIN)));
        for (uint32_t k = 0; k < EDDIES && fields->turbulence > 0 && vec_within(point, 1e5f); k++)
            accelerations[i] = vec_add_scaled(accelerations[i], stirring.waves[k].polarisation,
                                              stirring.amplitudes[k] * plane_wave_at(&stirring.waves[k], point));
    }
}
