/* The elastic forces and energy of a spline lattice. */
#include "base/matrix.h"
#include "base/quad.h"
#include "physics/spline/splines.h"

/* The Kelvin-Voigt time that damps ripples, in substeps. A wave of ω radians a second decays at this times ω² dt / 2.
 */
#define RIPPLE_DAMPING 0.25f

/* The most that (ω dt)² may be. Verlet's limit is 4, less what the damping takes. */
#define STABLE_STIFFNESS (3.8f / (1 + 2 * RIPPLE_DAMPING))

/* A cell's mobility, summed over the axes, at a flat surface. */
#define SURFACE_MOBILITY 4.0f

/* Keeps the stress of a flattened cell finite. */
#define MIN_VOLUME_RATIO 0.05f

/* A lattice with fewer cells is done before a second thread could help. */
enum {
    MIN_THREADED_CELLS = 2048
};

static float shear_modulus(const gel_spline_solid *solid)
{
    return solid->young / (2 * (1 + solid->poisson));
}

static float lame_modulus(const gel_spline_solid *solid)
{
    return 2 * shear_modulus(solid) * solid->poisson / (1 - 2 * solid->poisson);
}

/* The fraction of its volume under which a cell hardens. Linear theory loses 1 - 2ν of it at a strain of 1. */
static float hardening_volume(const gel_spline_solid *solid)
{
    return max_f(2 * solid->poisson, 0.8f);
}

/* The kernel's bound on ω², for a cell at a flat surface. */
float gel_spline_max_dt(const gel_spline_solid *solid)
{
    float modulus = SHEAR_MOBILITY * shear_modulus(solid) + SURFACE_MOBILITY * lame_modulus(solid);
    return solid->cell_size * sqrtf(STABLE_STIFFNESS * solid->density / modulus);
}

/* The mean of the fourth powers heeds a small region that is crushed, but not one stray sliver of a cell. */
float gel_spline_substep_excess(const gel_splines *splines, const void *workspace)
{
    const spline_history *histories = histories_in((void *)workspace, splines->node_count);
    double sum = 0, fill = 0;
    for (uint32_t i = 0; i < splines->cell_count; i++) {
        double demand = histories[i / BLOCK].demand[i % BLOCK] / STABLE_STIFFNESS, square = demand * demand;
        sum += splines->blocks[i / BLOCK].fill[i % BLOCK] * square * square;
        fill += splines->blocks[i / BLOCK].fill[i % BLOCK];
    }
    return (float)sqrt(sqrt(sqrt(sum / fill)));
}

typedef struct chunk_job {
    geli_kernel *kernel;
    const spline_job *job;
    const uint32_t *chunks;
    uint32_t cell_count;
} chunk_job;

static void chunk_task(void *data, uint32_t index)
{
    const chunk_job *work = data;
    uint32_t chunk = work->chunks[index];
    work->kernel(work->job, chunk * SPLINE_CHUNK, chunk_end(work->cell_count, SPLINE_CHUNK, chunk));
}

/* The forces are summed in place of the moves, which lie in the cache with the positions. */
typedef struct impulse_job {
    gel_particle *nodes;
    gel_vec4 *moves;
    float scale;
} impulse_job;

static void set_moves_aside(const void *data, uint32_t first, uint32_t end)
{
    const impulse_job job = *(const impulse_job *)data;
    UNROLLED
    for (size_t i = first; i < end; i++) {
        quad_store(&job.moves[i], quad_move(&job.nodes[i]));
        quad_set_move(&job.nodes[i], (quad){0});
    }
}

static void apply_impulses(const void *data, uint32_t first, uint32_t end)
{
    const impulse_job job = *(const impulse_job *)data;
    UNROLLED
    for (size_t i = first; i < end; i++)
        quad_set_move(&job.nodes[i],
                      quad_load(&job.moves[i]) + quad_move(&job.nodes[i]) * (job.scale * job.nodes[i].inverse_mass));
}

void gel_apply_elasticity(const gel_context *context, const gel_splines *splines, gel_particle *nodes,
                          const gel_spline_solid *solid, void *workspace)
{
    float h = solid->cell_size, per_modulus = solid->dt * solid->dt / (solid->density * h * h);
    spline_job job = {.blocks = splines->blocks,
                      .nodes = nodes,
                      .rests = solid->rests,
                      .sums = nodes,
                      .histories = histories_in(workspace, splines->node_count),
                      .per_length = 1 / h,
                      .shear = shear_modulus(solid) * per_modulus,
                      .lame = lame_modulus(solid) * per_modulus,
                      .hardening_volume = hardening_volume(solid),
                      .max_stiffness = STABLE_STIFFNESS,
                      .damping = solid->damp_ripples ? RIPPLE_DAMPING : 0};
    const gel_context *threads = splines->cell_count < MIN_THREADED_CELLS ? NULL : context;
    impulse_job impulses = {nodes, workspace, -solid->density * h * h * h * h};
    geli_sweep_items(threads, set_moves_aside, &impulses, splines->node_count);
    chunk_job work = {geli_kernels_for(context)->spline_forces, &job, NULL, splines->cell_count};
    for (uint32_t colour = 0, first = 0; colour < COLOURS; first = splines->colour_ends[colour++]) {
        work.chunks = sorted_chunks(splines) + first;
        run_tasks(colour + 1 < COLOURS ? threads : NULL, chunk_task, &work, splines->colour_ends[colour] - first);
    }
    geli_sweep_items(threads, apply_impulses, &impulses, splines->node_count);
}

typedef struct energy_job {
    geli_kernel *kernel;
    spline_job job;
    double energies[MAX_SLICES];
} energy_job;

static void measure_slice(void *data, uint32_t slice, uint32_t first, uint32_t end)
{
    energy_job *work = data;
    spline_job job = work->job;
    job.energy = &work->energies[slice];
    work->kernel(&job, first, end);
}

double gel_measure_splines(const gel_context *context, const gel_splines *splines, const gel_particle *nodes,
                           const gel_spline_solid *solid, gel_matrix *gradients)
{
    energy_job work = {.kernel = geli_kernels_for(context)->spline_energy,
                       .job = {.blocks = splines->blocks,
                               .nodes = nodes,
                               .rests = solid->rests,
                               .gradients = gradients,
                               .per_length = 1 / solid->cell_size,
                               .shear = shear_modulus(solid),
                               .lame = lame_modulus(solid),
                               .hardening_volume = hardening_volume(solid)}};
    double energy = 0, h = solid->cell_size;
    uint32_t slices = geli_sweep_slices(context, measure_slice, &work, splines->cell_count);
    for (uint32_t i = 0; i < slices; i++)
        energy += work.energies[i];
    return energy * h * h * h;
}

/* μ F metric Fᵀ / det F, less the pressure, which hardens as in the kernel. */
gel_symmetric gel_spline_stress(const gel_spline_solid *solid, uint32_t cell, const gel_matrix *gradient,
                                float volume_ratio)
{
    gel_cell_rest rest = solid->rests ? solid->rests[cell] : (gel_cell_rest){symmetric_diagonal(1), 1, 0};
    gel_matrix f = *gradient, metric = symmetric_columns(rest.metric);
    gel_symmetric stretch = symmetric_outer(matrix_apply(f, metric.x), f.x);
    stretch = symmetric_add_scaled(stretch, symmetric_outer(matrix_apply(f, metric.y), f.y), 1);
    stretch = symmetric_add_scaled(stretch, symmetric_outer(matrix_apply(f, metric.z), f.z), 1);
    float shear = shear_modulus(solid), lame = lame_modulus(solid), ratio = volume_ratio * rest.shrink;
    float crush = max_f(hardening_volume(solid) - ratio, 0);
    float tension = (lame + shear) * (ratio - 1) - shear - lame * HARDENING * crush * crush / 2;
    return symmetric_add_scaled(symmetric_diagonal(tension), stretch, shear / max_f(volume_ratio, MIN_VOLUME_RATIO));
}
