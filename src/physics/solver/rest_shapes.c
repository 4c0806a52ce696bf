/* The rest shapes of cells: plastic strain, driven strain and growth. */
#include "base/matrix.h"
#include "physics/batch/batches.h"

/* A crushed or inverted cell has no shape worth keeping. */
#define MIN_YIELDING_VOLUME 0.2f

/* Lets a cell be flattened for good to about a fifth of its height. Past that it would be too stiff for the substep. */
#define MAX_PLASTIC_TRACE 25.0f

static gel_symmetric with_unit_determinant(gel_symmetric s)
{
    return symmetric_scale(s, 1 / cube_root(clamp(symmetric_determinant(s), 1e-6f, 1e6f)));
}

typedef struct yield_job {
    const gel_matrix *gradients;
    gel_symmetric *plastic_strains;
    float yield, rate;
} yield_job;

static void yield_range(const void *data, uint32_t first, uint32_t end)
{
    const yield_job *job = data;
    for (uint32_t i = first; i < end; i++) {
        float volume = matrix_determinant(job->gradients[i]);
        if (!(volume > MIN_YIELDING_VOLUME))
            continue;
        /* The trace of the elastic stretch, at unit volume, is 3 plus twice the squared strain. */
        gel_symmetric stretch = matrix_gram(job->gradients[i], job->gradients[i]);
        float trace = symmetric_dot(stretch, job->plastic_strains[i]), allowed = 3 + 2 * job->yield * job->yield;
        if (trace * trace * trace <= allowed * allowed * allowed * volume * volume)
            continue;
        stretch = with_unit_determinant(stretch);
        float strain = sqrtf(max_f(symmetric_dot(stretch, job->plastic_strains[i]) - 3, 0) / 2);
        if (!(strain > job->yield))
            continue;
        float flow = job->rate * (1 - job->yield / strain);
        gel_symmetric plastic_strain =
            with_unit_determinant(symmetric_mix(job->plastic_strains[i], symmetric_inverse(stretch), flow));
        if (plastic_strain.xx + plastic_strain.yy + plastic_strain.zz < MAX_PLASTIC_TRACE &&
            symmetric_determinant(plastic_strain) > 0.5f)
            job->plastic_strains[i] = plastic_strain;
    }
}

void gel_yield_cells(const gel_context *context, const gel_matrix *gradients, gel_symmetric *plastic_strains,
                     uint32_t count, float yield, float rate)
{
    geli_sweep_items(context, yield_range, &(yield_job){gradients, plastic_strains, yield, rate}, count);
}

gel_cell_rest gel_rest_shape(const gel_symmetric *plastic_strain, const gel_symmetric *strain, float growth)
{
    /* A strong strain saturates, so that the rest shape can never turn inside out. */
    float saturation = 1 / sqrtf(1 + 3 * symmetric_dot(*strain, *strain));
    gel_matrix inverse_stretch = symmetric_columns(symmetric_add_scaled(symmetric_diagonal(1), *strain, -saturation));
    gel_matrix plastic_part = {symmetric_apply(*plastic_strain, inverse_stretch.x),
                               symmetric_apply(*plastic_strain, inverse_stretch.y),
                               symmetric_apply(*plastic_strain, inverse_stretch.z)};
    float shrink = matrix_determinant(inverse_stretch) / (growth * growth * growth);
    return (gel_cell_rest){symmetric_scale(matrix_gram(inverse_stretch, plastic_part), 1 / (growth * growth * shrink)),
                           shrink, 0};
}
