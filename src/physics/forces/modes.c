/* Jiggle, puff and experiment. A shell is driven by accelerations. A solid is driven through its rest shape: a force
 * that made its trunk wobble would thrash its thin limbs, and would do nothing to rubber. */
#include <gelatin/forces.h>

#include "physics/batch/batches.h"
#include "physics/forces/noise.h"

enum {
    JIGGLE_WAVES = 4
};

#define PUFF_HERTZ 1.25f
#define SHELL_TWIST_HERTZ 1.8f /* fast, or a free shell would twist through a whole turn */
#define SOLID_TWIST_HERTZ 0.9f
#define QUIVER_TEMPO 1.5 /* small patches ring faster than a whole body */
#define TWIST_WAVES 0.8f /* along one body length */

/* At strength 1. Accelerations are in body lengths per s². */
#define JIGGLE_ACCELERATION 10.0f
#define PUFF_ACCELERATION 3.0f
#define TWIST_ACCELERATION 60.0f
#define JIGGLE_STRAIN 0.12f
#define PUFF_STRAIN 0.3f
#define PUFF_GROWTH 0.035f
#define TWIST_STRAIN 1.1f /* radians per body length */

typedef struct shake_job {
    gel_modes modes;
    plane_wave waves[JIGGLE_WAVES];
    float pulse, twist_phase;
    const gel_vec3 *rest, *outward;
    const gel_vec4 *areas;
    const float *amplitudes;
    gel_vec3 *accelerations, *offsets;
    gel_symmetric *strains;
} shake_job;

static float pulse_of(const gel_modes *modes)
{
    return modes->puff * wave(phase_at(modes->time, PUFF_HERTZ));
}

float gel_puff_growth(const gel_modes *modes)
{
    return 1 + clamp(PUFF_GROWTH * pulse_of(modes), -0.4f, 0.4f);
}

/* The waves' frequencies have no common multiple, so the shaking never repeats. */
static shake_job start_job(const gel_modes *modes, const gel_vec3 *rest, float base_wavenumber, float twist_hertz)
{
    shake_job job = {
        .modes = *modes, .rest = rest, .pulse = pulse_of(modes), .twist_phase = phase_at(modes->time, twist_hertz)};
    for (uint32_t i = 0; i < JIGGLE_WAVES; i++) {
        float hertz = 2.3f + 0.61f * (float)i + 0.2f * noise(modes->seed, 100 + i);
        job.waves[i] = make_plane_wave(modes->seed, i, modes->time, hertz, base_wavenumber * (1 + 0.7f * (float)i));
    }
    return job;
}

/* Round the y axis, and stronger far from it. */
static gel_vec3 twist_at(const shake_job *job, gel_vec3 point)
{
    return vec_scale(vec(point.z, 0, -point.x), job->modes.experiment * wave(point.y * TWIST_WAVES - job->twist_phase));
}

static void shake_particles(const void *data, uint32_t first, uint32_t end)
{
    const shake_job *job = data;
    for (uint32_t i = first; i < end; i++) {
        gel_vec3 sum = vec_scale(twist_at(job, job->rest[i]), TWIST_ACCELERATION);
        for (uint32_t k = 0; k < JIGGLE_WAVES && job->modes.jiggle != 0; k++)
            sum = vec_add_scaled(sum, job->waves[k].polarisation,
                                 JIGGLE_ACCELERATION * job->modes.jiggle * plane_wave_at(&job->waves[k], job->rest[i]));
        if (job->modes.puff != 0)
            sum = vec_add_scaled(sum, vec_unit(vec_narrow(job->areas[i])), PUFF_ACCELERATION * job->pulse);
        job->accelerations[i] = sum;
    }
}

void gel_shake_particles(const gel_context *context, const gel_modes *modes, const gel_vec3 *rest,
                         const gel_vec4 *areas, uint32_t count, gel_vec3 *accelerations)
{
    shake_job job = start_job(modes, rest, 0.6f, SHELL_TWIST_HERTZ);
    job.areas = areas;
    job.accelerations = accelerations;
    geli_sweep_items(context, shake_particles, &job, count);
}

static void shake_cells(const void *data, uint32_t first, uint32_t end)
{
    const shake_job *job = data;
    for (uint32_t i = first; i < end; i++) {
        gel_symmetric sum = symmetric_scale(symmetric_outer(twist_at(job, job->rest[i]), vec(0, 1, 0)), TWIST_STRAIN);
        for (uint32_t k = 0; k < JIGGLE_WAVES && job->modes.jiggle != 0; k++) {
            const plane_wave *w = &job->waves[k];
            sum = symmetric_add_scaled(sum, symmetric_outer(w->polarisation, vec_unit(w->wave_vector)),
                                       JIGGLE_STRAIN * job->modes.jiggle * plane_wave_at(w, job->rest[i]));
        }
        job->strains[i] =
            symmetric_add_scaled(sum, symmetric_outer(job->outward[i], job->outward[i]), PUFF_STRAIN * job->pulse);
    }
}

void gel_shake_cells(const gel_context *context, const gel_modes *modes, const gel_vec3 *rest, const gel_vec3 *outward,
                     uint32_t count, gel_symmetric *strains)
{
    shake_job job = start_job(modes, rest, 0.3f, SOLID_TWIST_HERTZ);
    job.outward = outward;
    job.strains = strains;
    geli_sweep_items(context, shake_cells, &job, count);
}

static void quiver_particles(const void *data, uint32_t first, uint32_t end)
{
    const shake_job *job = data;
    float gain = job->modes.jiggle / sqrtf((float)JIGGLE_WAVES / 2.0f);
    for (uint32_t i = first; i < end; i++) {
        gel_vec3 sum = vec_all(0);
        for (uint32_t k = 0; k < JIGGLE_WAVES; k++)
            sum = vec_add_scaled(sum, job->waves[k].polarisation, plane_wave_at(&job->waves[k], job->rest[i]));
        job->offsets[i] = vec_scale(sum, gain * job->amplitudes[i]);
    }
}

void gel_quiver_particles(const gel_context *context, const gel_modes *modes, float wavelength, const gel_vec3 *rest,
                          const float *amplitudes, uint32_t count, gel_vec3 *offsets)
{
    gel_modes faster = *modes;
    faster.time *= QUIVER_TEMPO;
    shake_job job = start_job(&faster, rest, 1 / wavelength, 0);
    job.amplitudes = amplitudes;
    job.offsets = offsets;
    geli_sweep_items(context, quiver_particles, &job, count);
}
