/* Points embedded in a spline lattice, and the massless skin that follows them. */
#include "base/vector.h"
#include "physics/simd/basis.h"
#include "physics/simd/kernels.h"

static spline_weights values_at(const gel_embedded_point *point)
{
    return spline_values(quad_from(point->point), (quad){0});
}

void gel_spread_to_nodes(const gel_embedding *embedding, const float *amounts, float *totals)
{
    for (uint32_t i = 0; i < embedding->count; i++) {
        const uint32_t *nodes = embedding->cells[embedding->points[i].cell].nodes;
        spline_weights values = values_at(&embedding->points[i]);
        for (uint32_t n = 0; n < 27; n++)
            totals[nodes[n]] += amounts[i] * spline_product(&values, &values, &values, n);
    }
}

/* Mass splitting: each node's mass is shared among the points that it bears. */
void gel_find_skin_masses(const gel_embedding *embedding, const gel_particle *nodes, uint32_t node_count,
                          float *scratch, float *masses)
{
    float *loads = memset(scratch, 0, node_count * sizeof *scratch);
    for (uint32_t i = 0; i < embedding->count; i++)
        masses[i] = 1;
    gel_spread_to_nodes(embedding, masses, loads);
    for (uint32_t i = 0; i < embedding->count; i++) {
        const uint32_t *around = embedding->cells[embedding->points[i].cell].nodes;
        spline_weights values = values_at(&embedding->points[i]);
        float inverse_mass = 0;
        for (uint32_t n = 0; n < 27; n++)
            inverse_mass +=
                spline_product(&values, &values, &values, n) * loads[around[n]] * nodes[around[n]].inverse_mass;
        masses[i] = 1 / max_f(inverse_mass, FLT_MIN);
    }
}

static inline quad blend(const quad three[3], const spline_weights *weights, uint32_t axis)
{
    return three[0] * weights->node[0][axis] + three[1] * weights->node[1][axis] + three[2] * weights->node[2][axis];
}

typedef struct gradient_job {
    gel_embedding embedding;
    const gel_particle *nodes;
    gel_matrix *gradients;
    float per_length;
} gradient_job;

/* One row of a cell's nodes along x, relative to a nearby origin so that small moves are not rounded away. */
static inline void load_row(const gel_particle *nodes, const uint32_t *indices, quad origin, quad row[3])
{
    UNROLLED
    for (uint32_t x = 0; x < 3; x++)
        row[x] = quad_position(&nodes[indices[x]]) - origin + quad_move(&nodes[indices[x]]);
}

static void find_gradients(const void *data, uint32_t first, uint32_t end)
{
    const gradient_job job = *(const gradient_job *)data;
    for (uint32_t i = first; i < end; i++) {
        const gel_embedded_point *point = &job.embedding.points[i];
        const uint32_t *nodes = job.embedding.cells[point->cell].nodes;
        spline_weights values = values_at(point), slopes = spline_slopes(quad_from(point->point));
        quad origin = quad_position(&job.nodes[nodes[13]]), along_x[3], along_y[3], layers[3];
        UNROLLED
        for (size_t z = 0; z < 3; z++) {
            quad row[3], rows[3], row_slopes[3];
            UNROLLED
            for (size_t y = 0; y < 3; y++) {
                load_row(job.nodes, nodes + 9 * z + 3 * y, origin, row);
                rows[y] = blend(row, &values, 0);
                row_slopes[y] = blend(row, &slopes, 0);
            }
            along_x[z] = blend(row_slopes, &values, 1);
            along_y[z] = blend(rows, &slopes, 1);
            layers[z] = blend(rows, &values, 1);
        }
        job.gradients[i] = (gel_matrix){quad_xyz(blend(along_x, &values, 2) * job.per_length),
                                        quad_xyz(blend(along_y, &values, 2) * job.per_length),
                                        quad_xyz(blend(layers, &slopes, 2) * job.per_length)};
    }
}

void gel_embedded_gradients(const gel_context *context, const gel_embedding *embedding, const gel_particle *nodes,
                            float cell_size, gel_matrix *gradients)
{
    gradient_job job = {*embedding, nodes, gradients, 1 / cell_size};
    geli_sweep_items(context, find_gradients, &job, embedding->count);
}

void gel_follow_lattice(const gel_context *context, const gel_embedding *embedding, const gel_particle *nodes,
                        gel_particle *skin, gel_vec4 *goals)
{
    geli_sweep_items(context, geli_kernels_for(context)->follow, &(follow_job){*embedding, nodes, skin, goals},
                     embedding->count);
}

void gel_push_lattice(const gel_embedding *embedding, const gel_particle *skin, const gel_vec4 *goals,
                      const float *masses, gel_particle *nodes)
{
    for (uint32_t i = 0; i < embedding->count; i++) {
        quad impulse = (quad_move(&skin[i]) - quad_load(&goals[i])) * masses[i];
        if (quad_sum3(impulse * impulse) == 0)
            continue;
        uint32_t around[27]; /* read before the first store, as in the kernels' apply_impulses */
        memcpy(around, embedding->cells[embedding->points[i].cell].nodes, sizeof around);
        spline_weights values = values_at(&embedding->points[i]);
        UNROLLED
        for (size_t row = 0; row < 9; row++) {
            quad share = impulse * (values.node[row % 3][1] * values.node[row / 3][2]);
            UNROLLED
            for (size_t x = 0; x < 3; x++) {
                gel_particle *node = &nodes[around[3 * row + x]];
                quad_nudge(node, share * (values.node[x][0] * node->inverse_mass));
            }
        }
    }
}
