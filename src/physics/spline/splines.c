/* Builds the cache of a spline lattice, and shares its mass among the nodes. */
#include "physics/spline/splines.h"

#include "base/matrix.h"
#include "base/sizes.h"
#include "physics/simd/basis.h"

/* The stiffness of a cell's cubic and higher modes, in shear moduli: about twice what exact integration gives. */
#define RIPPLE_STIFFNESS 4.0f

/* Times the least variance of the material, this is the fraction of that stiffness that a thin part gets. Any more
 * would resist a curvature that changes along the part. */
#define RIPPLE_PER_VARIANCE 48.0f

static spline_weights mean_values(const gel_spline_cell *cell)
{
    return spline_values(quad_from(cell->centroid),
                         (quad){cell->covariance.xx, cell->covariance.yy, cell->covariance.zz, 0});
}

void gel_spline_volumes(const gel_spline_lattice *lattice, float *volumes)
{
    memset(volumes, 0, lattice->node_count * sizeof *volumes);
    for (const gel_spline_cell *cell = lattice->cells; cell < lattice->cells + lattice->cell_count; cell++) {
        spline_weights values = mean_values(cell);
        for (uint32_t n = 0; n < 27; n++)
            volumes[cell->nodes[n]] += cell->fill * spline_product(&values, &values, &values, n);
    }
}

size_t gel_spline_workspace_size(const gel_spline_lattice *lattice)
{
    size_t nodes = size_with(0, lattice->node_count, sizeof(gel_vec4));
    return size_with(nodes, chunk_count(lattice->cell_count, BLOCK), sizeof(spline_history));
}

size_t gel_splines_size(const gel_spline_lattice *lattice)
{
    size_t blocks = size_with(sizeof(gel_splines), chunk_count(lattice->cell_count, BLOCK), sizeof(spline_block));
    return size_with(blocks, chunk_count(lattice->cell_count, SPLINE_CHUNK), sizeof(uint32_t));
}

/* For each node: the size of its weight in the cell's gradient along x, y and z, and in w its weight in the mass. */
static void find_node_weights(const gel_spline_cell *cell, quad weights[27])
{
    spline_weights values = mean_values(cell), slopes = spline_slopes(quad_from(cell->centroid));
    for (uint32_t n = 0; n < 27; n++)
        weights[n] = (quad){
            fabsf(spline_product(&slopes, &values, &values, n)), fabsf(spline_product(&values, &slopes, &values, n)),
            fabsf(spline_product(&values, &values, &slopes, n)), spline_product(&values, &values, &values, n)};
}

static void sum_node_weights(const gel_spline_lattice *lattice, gel_vec4 *sums)
{
    memset(sums, 0, lattice->node_count * sizeof *sums);
    for (const gel_spline_cell *cell = lattice->cells; cell < lattice->cells + lattice->cell_count; cell++) {
        quad weights[27];
        find_node_weights(cell, weights);
        for (uint32_t n = 0; n < 27; n++)
            quad_store(&sums[cell->nodes[n]], quad_load(&sums[cell->nodes[n]]) + weights[n] * cell->fill);
    }
}

/* Schur's test bounds the highest frequency by a sum for each cell: 1 deep inside, and at most 4 at a surface. */
static quad find_mobility(const gel_spline_cell *cell, const gel_vec4 *sums)
{
    quad weights[27], mobility = {0};
    find_node_weights(cell, weights);
    for (uint32_t n = 0; n < 27; n++)
        mobility += weights[n] * quad_load(&sums[cell->nodes[n]]) / sums[cell->nodes[n]].w;
    return mobility;
}

static void fill_lane(const gel_spline_cell *cell, const gel_vec4 *sums, spline_block *block, uint32_t k)
{
    for (uint32_t n = 0; n < 27; n++)
        block->nodes[n][k] = cell->nodes[n] * (uint32_t)sizeof(gel_particle);
    const gel_symmetric c = cell->covariance, inverse = symmetric_inverse(c);
    const float covariance[6] = {c.xx, c.yy, c.zz, c.xy, c.xz, c.yz};
    for (uint32_t i = 0; i < 6; i++)
        block->covariance[i][k] = covariance[i];
    spline_weights values = mean_values(cell);
    quad mobility = find_mobility(cell, sums);
    for (uint32_t axis = 0; axis < 3; axis++) {
        block->centroid[axis][k] = vec_axis(cell->centroid, axis);
        block->mobility[axis][k] = mobility[axis];
        block->curve_inertia[axis][k] =
            1 / (1 / values.node[0][axis] + 4 / values.node[1][axis] + 1 / values.node[2][axis]);
    }
    block->fill[k] = cell->fill;
    block->stiffening[k] = 1;
    block->ripple[k] = RIPPLE_STIFFNESS * min_f(RIPPLE_PER_VARIANCE / (inverse.xx + inverse.yy + inverse.zz), 1);
}

/* `used` has a bit for each colour that has a node. */
static uint32_t colour_chunk(const gel_spline_lattice *lattice, uint32_t chunk, uint32_t *used)
{
    const gel_spline_cell *first = lattice->cells + (size_t)chunk * SPLINE_CHUNK,
                          *end = lattice->cells + chunk_end(lattice->cell_count, SPLINE_CHUNK, chunk);
    uint32_t taken = 0, colour = 0;
    for (const gel_spline_cell *cell = first; cell < end; cell++)
        for (uint32_t n = 0; n < 27; n++)
            taken |= used[cell->nodes[n]];
    while (colour + 1 < COLOURS && (taken >> colour & 1))
        colour++;
    for (const gel_spline_cell *cell = first; cell < end; cell++)
        for (uint32_t n = 0; n < 27; n++)
            used[cell->nodes[n]] |= 1u << colour;
    return colour;
}

static void sort_chunks(const gel_spline_lattice *lattice, gel_splines *splines, void *workspace)
{
    uint32_t count = chunk_count(lattice->cell_count, SPLINE_CHUNK), sorted_count = 0;
    uint32_t *used = memset(workspace, 0, lattice->node_count * sizeof *used), *colours = used + lattice->node_count;
    uint32_t *sorted = (uint32_t *)sorted_chunks(splines);
    for (uint32_t chunk = 0; chunk < count; chunk++)
        colours[chunk] = colour_chunk(lattice, chunk, used);
    for (uint32_t colour = 0; colour < COLOURS; colour++) {
        for (uint32_t chunk = 0; chunk < count; chunk++)
            if (colours[chunk] == colour)
                sorted[sorted_count++] = chunk;
        splines->colour_ends[colour] = sorted_count;
    }
}

gel_splines *gel_splines_build(const gel_spline_lattice *lattice, void *memory, void *workspace)
{
    gel_splines *splines = memory;
    splines->cell_count = lattice->cell_count;
    splines->node_count = lattice->node_count;
    sum_node_weights(lattice, workspace);
    /* The last block is padded with copies of the last cell. */
    for (uint32_t i = 0; i < chunk_count(lattice->cell_count, BLOCK) * BLOCK; i++)
        fill_lane(&lattice->cells[i < lattice->cell_count ? i : lattice->cell_count - 1], workspace,
                  &splines->blocks[i / BLOCK], i % BLOCK);
    sort_chunks(lattice, splines, workspace);
    return splines;
}

void gel_splines_stiffen(gel_splines *splines, const float *factors)
{
    for (uint32_t i = 0; i < splines->cell_count; i++)
        splines->blocks[i / BLOCK].stiffening[i % BLOCK] = factors[i];
}
