/* The bounds of particles' positions and moves. */
#include "base/quad.h"
#include "base/vector.h"
#include "physics/batch/batches.h"

typedef struct survey_job {
    const gel_particle *particles;
    gel_vec3 *places;
    gel_survey slices[MAX_SLICES];
} survey_job;

static void survey_slice(void *data, uint32_t slice, uint32_t first, uint32_t end)
{
    survey_job *job = data;
    quad low = quad_from(vec_all(FLT_MAX)), high = -low, min_move = low, max_move = high, nan_probe = {0};
    for (uint32_t i = first; i < end; i++) {
        quad place = quad_place(&job->particles[i]), move = quad_move(&job->particles[i]);
        low = quad_min(low, place);
        high = quad_max(high, place);
        min_move = quad_min(min_move, move);
        max_move = quad_max(max_move, move);
        nan_probe += place * 0; /* NaN if the place is not finite */
        if (job->places)
            job->places[i] = quad_xyz(place);
    }
    job->slices[slice] = (gel_survey){
        {quad_xyz(low), quad_xyz(high)}, {quad_xyz(min_move), quad_xyz(max_move)}, quad_sum3(nan_probe) == 0};
}

gel_survey gel_survey_particles(const gel_context *context, const gel_particle *particles, uint32_t count,
                                gel_vec3 *places)
{
    survey_job job;
    job.particles = particles;
    job.places = places;
    gel_survey total = {box_empty(), box_empty(), true};
    uint32_t slices = geli_sweep_slices(context, survey_slice, &job, count);
    for (uint32_t i = 0; i < slices; i++) {
        total.bounds = box_union(total.bounds, job.slices[i].bounds);
        total.moves = box_union(total.moves, job.slices[i].moves);
        total.finite = total.finite && job.slices[i].finite;
    }
    return total;
}
