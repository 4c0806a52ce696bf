/* Distance constraints (edges and bonds) and bending constraints. */
#include "physics/solver/springs.h"

#include "base/vector.h"
#include "physics/simd/kernels.h"

enum {
    MIN_PREFETCH_TILES = 32
};

static geli_records edge_records(const gel_edge *edges, uint32_t count, uint32_t particle_count)
{
    return (geli_records){
        edges, count, FIELDS_OF(gel_edge), 2, COLUMNS_OF(edge_block), particle_count, .may_bundle = true};
}

static geli_records bend_records(const gel_bend *bends, uint32_t count, uint32_t particle_count)
{
    return (geli_records){
        bends, count, FIELDS_OF(gel_bend), 3, COLUMNS_OF(bend_block), particle_count, .may_bundle = true};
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

void gel_edges_stiffen(gel_edges *copy, const gel_edges *edges, const float *factors)
{
    const geli_batches *batches = (const geli_batches *)edges;
    const edge_block *blocks = geli_blocks(batches);
    const edge_bundle *bundles = geli_bundles(batches);
    edge_block *new_blocks = (edge_block *)geli_blocks((const geli_batches *)copy);
    edge_bundle *new_bundles = (edge_bundle *)geli_bundles((const geli_batches *)copy);
    const size_t stride = sizeof(gel_particle);
    for (size_t i = 0; i < (batches->bundles_offset - batches->blocks_offset) / sizeof *blocks; i++)
        for (uint32_t k = 0; k < BLOCK; k++)
            new_blocks[i].compliance[k] =
                stiffened(blocks[i].compliance[k], factors, blocks[i].a[k] / stride, blocks[i].b[k] / stride);
    for (size_t i = 0; i < batches->bundle_count; i++)
        for (uint32_t k = 0; k < BLOCK; k++)
            new_bundles[i].compliance[k] =
                stiffened(bundles[i].compliance[k], factors, bundles[i].a / stride + k, bundles[i].b / stride + k);
}

uint32_t gel_edges_list(const gel_edges *edges, gel_edge *list)
{
    const geli_batches *batches = (const geli_batches *)edges;
    const edge_block *blocks = geli_blocks(batches);
    const edge_bundle *bundles = geli_bundles(batches);
    const uint32_t stride = sizeof(gel_particle);
    uint32_t count = batches->bundle_count * BLOCK;
    for (uint32_t i = 0; list && i < count; i++) {
        const edge_bundle *bundle = &bundles[i / BLOCK];
        uint32_t k = i % BLOCK;
        *list++ = (gel_edge){bundle->a / stride + k, bundle->b / stride + k, bundle->length[k], bundle->compliance[k]};
    }
    for (uint32_t b = 0; b < bundle_group(batches->tile_count, 0) * COLOURS; b++) {
        geli_batch batch = batches->batch[b];
        count += batch.count;
        for (uint32_t slot = batch.first; list && slot < batch.first + batch.count; slot++) {
            const edge_block *block = &blocks[slot / BLOCK];
            uint32_t k = slot % BLOCK;
            *list++ = (gel_edge){block->a[k] / stride, block->b[k] / stride, block->length[k], block->compliance[k]};
        }
    }
    return count;
}

/* By the time a large body's seams are solved, their particles have left the cache. */
static uint32_t first_uncached(const geli_batches *batches)
{
    return batches->tile_count < MIN_PREFETCH_TILES
               ? GEL_NONE
               : batches->batch[(size_t)seam_group(batches->tile_count) * COLOURS].first;
}

typedef enum sweep_way {
    FORWARD = 1,
    BACKWARD = 2
} sweep_way;

static void sweep_ways(const gel_context *context, geli_sweep sweep, gel_particle *particles, const gel_tuning *tuning,
                       const gel_buckling *buckling, uint32_t ways)
{
    float compliance = tuning->compliance * (tuning->symmetric ? 2.0f : 1.0f) / (tuning->dt * tuning->dt);
    float to_impulse = tuning->dt * tuning->dt / (tuning->symmetric ? 2.0f : 1.0f);
    sweep.transpose = geli_kernels_for(context)->transpose;
    spring_job job = {.blocks = geli_blocks(sweep.batches),
                      .bundles = geli_bundles(sweep.batches),
                      .particles = particles,
                      .length = tuning->length,
                      .compliance = compliance,
                      .first_uncached = first_uncached(sweep.batches),
                      .buckles = buckling != NULL};
    if (buckling)
        job.buckling = (gel_buckling){buckling->force * to_impulse, buckling->stiffness * to_impulse, buckling->slack};
    sweep.job = &job;
    if (ways & FORWARD)
        geli_sweep_batches(context, &sweep);
    if (ways & BACKWARD)
        geli_sweep_batches_back(context, &sweep);
}

static void sweep_springs(const gel_context *context, geli_sweep sweep, gel_particle *particles,
                          const gel_tuning *tuning, const gel_buckling *buckling)
{
    sweep_ways(context, sweep, particles, tuning, buckling, tuning->symmetric ? FORWARD | BACKWARD : FORWARD);
}

static geli_sweep edge_sweep(const gel_context *context, const gel_edges *edges)
{
    geli_sweep sweep = SWEEP_OF(context, edges, edges, NULL);
    sweep.bundle_kernel = geli_kernels_for(context)->edge_bundles;
    return sweep;
}

void gel_solve_edges(const gel_context *context, const gel_edges *edges, gel_particle *particles,
                     const gel_tuning *tuning)
{
    sweep_springs(context, edge_sweep(context, edges), particles, tuning, NULL);
}

void geli_half_sweep_edges(const gel_context *context, const gel_edges *edges, gel_particle *particles,
                           const gel_tuning *tuning, bool backward)
{
    sweep_ways(context, edge_sweep(context, edges), particles,
               &(gel_tuning){tuning->dt, tuning->length, tuning->compliance, true}, NULL,
               backward ? BACKWARD : FORWARD);
}

static void integrate_edges(const gel_context *context, const gel_edges *edges, integrate_job job,
                            const gel_tuning *tuning, const gel_buckling *buckling)
{
    geli_sweep sweep = edge_sweep(context, edges);
    sweep.prepare = job.motion ? geli_kernels_for(context)->integrate : NULL;
    sweep.prepare_job = &job;
    sweep_springs(context, sweep, job.particles, tuning, buckling);
}

void gel_integrate_edges(const gel_context *context, const gel_edges *edges, gel_particle *particles,
                         const gel_motion *motion, const gel_tuning *tuning)
{
    integrate_edges(context, edges, (integrate_job){particles, motion}, tuning, NULL);
}

void gel_integrate_threads(const gel_context *context, const gel_edges *edges, gel_particle *particles,
                           const gel_motion *motion, const gel_tuning *tuning, gel_buckling buckling)
{
    integrate_edges(context, edges, (integrate_job){particles, motion}, tuning, &buckling);
}

void gel_solve_bends(const gel_context *context, const gel_bends *bends, gel_particle *particles,
                     const gel_tuning *tuning)
{
    geli_sweep sweep = SWEEP_OF(context, bends, bends, NULL);
    sweep.bundle_kernel = geli_kernels_for(context)->bend_bundles;
    sweep_springs(context, sweep, particles, tuning, NULL);
}

gel_vec3 gel_solve_bonds(const gel_edge *bonds, uint32_t count, gel_particle *particles, const gel_tuning *tuning)
{
    float per_dt_squared = 1 / (tuning->dt * tuning->dt);
    gel_vec3 total = vec_all(0);
    for (const gel_edge *bond = bonds; bond < bonds + count; bond++) {
        gel_particle *a = &particles[bond->a], *b = &particles[bond->b];
        gel_vec3 span = vec_add(vec_sub(b->position, a->position), vec_sub(b->move, a->move));
        float length = vec_length(span);
        float divisor =
            length * (bond->compliance * tuning->compliance * per_dt_squared + a->inverse_mass + b->inverse_mass);
        if (!(divisor > 0))
            continue;
        gel_vec3 impulse = vec_scale(span, (length - bond->length * tuning->length) / divisor);
        a->move = vec_add_scaled(a->move, impulse, a->inverse_mass);
        b->move = vec_add_scaled(b->move, impulse, -b->inverse_mass);
        total = vec_add(total, impulse);
    }
    return vec_scale(total, per_dt_squared);
}
