/* Triangles of edges, and the sweep that solves them with the edges that are left over.
 *
 * A substep is stable if its sweep has real eigenvalues, and the product of two symmetric steps has. One step is each
 * tile's first colour, and the other is a palindrome of all the rest. So the two largest colours are solved only once.
 */
#include "base/vector.h"
#include "physics/simd/kernels.h"
#include "physics/solver/springs.h"

static geli_records truss_records(const gel_truss *trusses, uint32_t count, uint32_t particle_count)
{
    return (geli_records){
        trusses, count, FIELDS_OF(gel_truss), 3, COLUMNS_OF(truss_block), .particle_count = particle_count};
}

size_t gel_trusses_size(uint32_t count, uint32_t particle_count)
{
    return geli_batches_size(truss_records(NULL, count, particle_count));
}

/* The kernel is given twice the compliance, for two visits. So those that get one keep half. */
gel_trusses *gel_trusses_build(const gel_truss *trusses, uint32_t count, uint32_t particle_count, void *memory,
                               void *scratch)
{
    geli_batches *batches = geli_batches_build(truss_records(trusses, count, particle_count), memory, scratch);
    truss_block *blocks = (truss_block *)geli_blocks(batches);
    for (size_t b = 0; b < 2 * (size_t)batches->tile_count; b++) {
        geli_batch once = batches->batch[b / 2 * COLOURS + b % 2];
        for (uint32_t slot = once.first; slot < once.first + once.count; slot++)
            for (uint32_t i = 0; i < 3; i++)
                blocks[slot / BLOCK].compliance[i][slot % BLOCK] /= 2;
    }
    return (gel_trusses *)batches;
}

void gel_trusses_stiffen(gel_trusses *copy, const gel_trusses *trusses, const float *factors)
{
    const geli_batches *batches = (const geli_batches *)trusses;
    const truss_block *block = geli_blocks(batches);
    for (truss_block *stiffer = (truss_block *)geli_blocks((const geli_batches *)copy);
         (const void *)block < geli_bundles(batches); block++, stiffer++)
        for (uint32_t i = 0; i < 3; i++)
            for (uint32_t k = 0; k < BLOCK; k++)
                stiffer->compliance[i][k] =
                    stiffened(block->compliance[i][k], factors, block->corners[i][k] / sizeof(gel_particle),
                              block->corners[(i + 1) % 3][k] / sizeof(gel_particle));
}

void gel_integrate_trusses(const gel_context *context, const gel_trusses *trusses, const gel_edges *edges,
                           gel_particle *particles, const gel_motion *motion, const gel_tuning *tuning)
{
    spring_job job = {.blocks = geli_blocks((const geli_batches *)trusses),
                      .particles = particles,
                      .length = tuning->length,
                      .compliance = 2 * tuning->compliance / (tuning->dt * tuning->dt)};
    geli_sweep sweep = SWEEP_OF(context, trusses, trusses, &job);
    sweep.prepare = motion ? geli_kernels_for(context)->integrate : NULL;
    sweep.prepare_job = &(integrate_job){particles, motion};
    geli_sweep_first_colours(context, &sweep);
    geli_half_sweep_edges(context, edges, particles, tuning, false);
    geli_sweep_in_and_out(context, &sweep);
    geli_half_sweep_edges(context, edges, particles, tuning, true);
}
