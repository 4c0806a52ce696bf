/* Edges and bends. */
#include "physics/kernels.h"

static geli_records edge_records(const gel_edge *edges, uint32_t count, uint32_t particle_count)
{
    return (geli_records){edges, count, FIELDS_OF(gel_edge), 2, COLUMNS_OF(edge_block), particle_count, NULL, NULL};
}

static geli_records bend_records(const gel_bend *bends, uint32_t count, uint32_t particle_count)
{
    return (geli_records){bends, count, FIELDS_OF(gel_bend), 3, COLUMNS_OF(bend_block), particle_count, NULL, NULL};
}

size_t gel_edges_size(uint32_t count, uint32_t particle_count)
{
    return geli_batches_size(edge_records(NULL, count, particle_count));
}

size_t gel_bends_size(uint32_t count, uint32_t particle_count)
{
    return geli_batches_size(bend_records(NULL, count, particle_count));
}

gel_edges *gel_edges_build(const gel_edge *edges, uint32_t count, uint32_t particle_count, void *memory, void *scratch)
{
    return (gel_edges *)geli_batches_build(edge_records(edges, count, particle_count), memory, scratch);
}

gel_bends *gel_bends_build(const gel_bend *bends, uint32_t count, uint32_t particle_count, void *memory, void *scratch)
{
    return (gel_bends *)geli_batches_build(bend_records(bends, count, particle_count), memory, scratch);
}

static spring_job job_of(const void *batches, gel_particle *particles, const gel_tuning *tuning)
{
    return (spring_job){geli_blocks(batches), particles, tuning->length,
                        tuning->compliance / (tuning->dt * tuning->dt)};
}

void gel_solve_edges(const gel_context *context, const gel_edges *edges, gel_particle *particles,
                     const gel_tuning *tuning)
{
    spring_job job = job_of(edges, particles, tuning);
    geli_sweep_batches(context, &SWEEP_OF(context, edges, edges, &job));
}

void gel_integrate_edges(const gel_context *context, const gel_edges *edges, gel_particle *particles,
                         const gel_motion *motion, const gel_tuning *tuning)
{
    spring_job job = job_of(edges, particles, tuning);
    geli_sweep sweep = SWEEP_OF(context, edges, edges, &job);
    sweep.prepare = geli_integrate_range;
    sweep.prepare_job = &(integrate_job){particles, motion};
    geli_sweep_batches(context, &sweep);
}

void gel_solve_bends(const gel_context *context, const gel_bends *bends, gel_particle *particles,
                     const gel_tuning *tuning)
{
    spring_job job = job_of(bends, particles, tuning);
    geli_sweep_batches(context, &SWEEP_OF(context, bends, bends, &job));
}
