/* Jiggle, puff and experiment. A shell is driven by accelerations. A solid is driven through its rest shape: a force
 * that made its trunk wobble would thrash its thin limbs, and would do nothing to rubber. */
#include <gelatin/forces.h>

#include "physics/batch/batches.h"
#include "physics/forces/noise.h"

enum {
    RIPPLES = 4
};

#define PUFF_HERTZ 1.25f
#define SHELL_TWIST_HERTZ 1.8f /* quick, or a free shell would be wrung right round */
#define SOLID_TWIST_HERTZ 0.9f
#define TWIST_WAVES 0.8f /* along one body length */

/* At strength 1. Accelerations are in body lengths a second squared. */
#define JIGGLE_ACCELERATION 10.0f
#define PUFF_ACCELERATION 3.0f
#define TWIST_ACCELERATION 60.0f
#define JIGGLE_STRAIN 0.12f
#define PUFF_STRAIN 0.3f
#define PUFF_GROWTH 0.035f
#define TWIST_STRAIN 1.1f /* radians a body length */

typedef struct shake_job {
    gel_modes modes;
    ripple ripples[RIPPLES];
    float pulse, twist_phase;
    const gel_vec3 *rest, *outward;
    const gel_vec4 *areas;
    gel_vec3 *accelerations;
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

/* The ripples' rates have no common multiple, so the shaking never repeats. */
static shake_job start_job(const gel_modes *modes, const gel_vec3 *rest, float fineness, float twist_hertz)
{
    shake_job job = {
        .modes = *modes, .rest = rest, .pulse = pulse_of(modes), .twist_phase = phase_at(modes->time, twist_hertz)};
    for (uint32_t i = 0; i < RIPPLES; i++) {
        float hertz = 2.3f + 0.61f * (float)i + 0.2f * noise(modes->seed, 100 + i);
        job.ripples[i] = make_ripple(modes->seed, i, modes->time, hertz, fineness * (1 + 0.7f * (float)i));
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
        for (uint32_t k = 0; k < RIPPLES && job->modes.jiggle != 0; k++)
            sum = vec_add_scaled(sum, job->ripples[k].sway,
                                 JIGGLE_ACCELERATION * job->modes.jiggle * ripple_at(&job->ripples[k], job->rest[i]));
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
        for (uint32_t k = 0; k < RIPPLES && job->modes.jiggle != 0; k++) {
            const ripple *r = &job->ripples[k];
            sum = symmetric_add_scaled(sum, symmetric_outer(r->sway, vec_unit(r->travel)),
                                       JIGGLE_STRAIN * job->modes.jiggle * ripple_at(r, job->rest[i]));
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
