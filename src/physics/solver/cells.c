/* The cells of a solid's lattice: their batches, solve, deformation gradients and energy. */
#include <string.h>

#include "base/matrix.h"
#include "base/quad.h"
#include "base/sizes.h"
#include "physics/simd/kernels.h"

/* The ties follow this header, and the batches follow them. */
struct gel_cells {
    size_t batches_offset;
    size_t padding;
    gel_tie ties[];
};

static const geli_batches *batches_of(const gel_cells *cells)
{
    return (const geli_batches *)((const char *)cells + cells->batches_offset);
}

static float corner_sign(uint32_t corner, uint32_t axis_bit)
{
    return corner & axis_bit ? 1.0f : -1.0f;
}

static void derive_cell_columns(const void *source, uint32_t item, void *memory, uint32_t k)
{
    const gel_lattice *lattice = source;
    const gel_cell *cell = &lattice->cells[item];
    cell_block *block = memory;
    block->rest[k] = item * (uint32_t)sizeof(gel_cell_rest);
    block->mass_split[k] = 0;
    for (uint32_t corner = 0; corner < 8; corner++) {
        float load = 0;
        for (uint32_t t = 0; t < cell->tie_count; t++) {
            gel_vec3 point = lattice->ties[cell->first_tie + t].point;
            load += (1 + corner_sign(corner, 1) * point.x) * (1 + corner_sign(corner, 2) * point.y) *
                    (1 + corner_sign(corner, 4) * point.z) / 8;
        }
        block->mass_split[k] = max_f(block->mass_split[k], load);
    }
}

static void disable_cell(void *memory, uint32_t k)
{
    cell_block *block = memory;
    block->fill[k] = 0;
    block->tie_count[k] = 0;
}

static geli_records cell_records(const gel_lattice *lattice)
{
    return (geli_records){lattice->cells,
                          lattice->cell_count,
                          FIELDS_OF(gel_cell),
                          8,
                          COLUMNS_OF(cell_block),
                          lattice->particle_count,
                          false,
                          derive_cell_columns,
                          lattice,
                          disable_cell};
}

static size_t batches_offset(const gel_lattice *lattice)
{
    return size_with(sizeof(gel_cells), lattice->tie_count, sizeof(gel_tie));
}

size_t gel_cells_size(const gel_lattice *lattice)
{
    return size_with(batches_offset(lattice), 1, geli_batches_size(cell_records(lattice)));
}

gel_cells *gel_cells_build(const gel_lattice *lattice, void *memory, void *scratch)
{
    gel_cells *cells = memory;
    cells->batches_offset = batches_offset(lattice);
    if (lattice->tie_count)
        memcpy(cells->ties, lattice->ties, lattice->tie_count * sizeof(gel_tie));
    geli_batches_build(cell_records(lattice), (char *)memory + cells->batches_offset, scratch);
    return cells;
}

static float shear_modulus(const gel_solid *solid)
{
    return solid->young / (2 * (1 + solid->poisson));
}

/* λ + μ */
static float bulk_stiffness(const gel_solid *solid)
{
    return shear_modulus(solid) / (1 - 2 * solid->poisson);
}

void gel_solve_cells(const gel_context *context, const gel_cells *cells, gel_particle *particles,
                     const gel_solid *solid)
{
    float to_mass = solid->cell_size * solid->dt * solid->dt;
    cell_job job = {geli_blocks(batches_of(cells)),
                    particles,
                    cells->ties,
                    solid->rests,
                    solid->cell_size,
                    shear_modulus(solid) * to_mass,
                    bulk_stiffness(solid) * to_mass};
    geli_sweep_batches(context, &SWEEP_OF(context, cells, batches_of(cells), &job));
}

/* The modes of kernel_cells.h, divided by 4h. */
static void find_modes(const gel_cell *cell, const gel_particle *particles, float cell_size, quad modes[8])
{
    quad origin = quad_position(&particles[cell->nodes[0]]);
#pragma GCC unroll 8
    for (uint32_t i = 0; i < 8; i++) {
        const gel_particle *node = &particles[cell->nodes[i]];
        modes[i] = (quad_position(node) - origin + quad_move(node)) * (0.25f / cell_size);
    }
#pragma GCC unroll 8
    for (uint32_t axis = 1; axis < 8; axis *= 2) {
#pragma GCC unroll 8
        for (uint32_t i = 0; i < 8; i++) {
            if (i & axis) {
                quad sum = modes[i] + modes[i ^ axis];
                modes[i] -= modes[i ^ axis];
                modes[i ^ axis] = sum;
            }
        }
    }
}

static gel_matrix gradient_of(const quad modes[8])
{
    return (gel_matrix){quad_xyz(modes[1]), quad_xyz(modes[2]), quad_xyz(modes[4])};
}

typedef struct gradient_job {
    const gel_cell *cells;
    const gel_particle *particles;
    float cell_size;
    gel_matrix *gradients;
} gradient_job;

static void find_gradients(const void *data, uint32_t first, uint32_t end)
{
    const gradient_job *job = data;
    for (uint32_t i = first; i < end; i++) {
        quad modes[8];
        find_modes(&job->cells[i], job->particles, job->cell_size, modes);
        job->gradients[i] = gradient_of(modes);
    }
}

void gel_find_gradients(const gel_context *context, const gel_lattice *lattice, const gel_particle *particles,
                        float cell_size, gel_matrix *gradients)
{
    geli_sweep_items(context, find_gradients, &(gradient_job){lattice->cells, particles, cell_size, gradients},
                     lattice->cell_count);
}

double gel_cells_energy(const gel_lattice *lattice, const gel_particle *particles, const gel_solid *solid)
{
    double energy = 0, h = solid->cell_size;
    for (uint32_t i = 0; i < lattice->cell_count; i++) {
        quad modes[8];
        find_modes(&lattice->cells[i], particles, solid->cell_size, modes);
        gel_cell_rest rest = solid->rests ? solid->rests[i] : (gel_cell_rest){symmetric_diagonal(1), 1, 0};
        gel_matrix gradient = gradient_of(modes);
        double stretch = symmetric_dot(matrix_gram(gradient, gradient), rest.metric) * rest.shrink - 3;
        double volume_strain = matrix_determinant(gradient) * rest.shrink - 1;
        double hourglass =
            quad_sum3(modes[3] * modes[3] + modes[5] * modes[5] + modes[6] * modes[6] + modes[7] * modes[7]);
        double density = (shear_modulus(solid) * (stretch / 2 - volume_strain) +
                          bulk_stiffness(solid) * volume_strain * volume_strain / 2) /
                         rest.shrink;
        energy += lattice->cells[i].fill * (density + shear_modulus(solid) * hourglass) * h * h * h;
    }
    return energy;
}
