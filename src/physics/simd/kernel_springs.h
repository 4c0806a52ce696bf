/* Kernels for edges and bends. Part of kernels_all.h. */

/* Where a vector of edges starts in the columns of its block. */
typedef struct edge_columns {
    const uint32_t *a, *b;
    const float *length, *compliance;
} edge_columns;

LANE_FN edge_columns edges_at(const spring_job *job, size_t vector)
{
    const edge_block *block = (const edge_block *)job->blocks + vector / PARTS;
    size_t k = vector % PARTS * LANES;
    return (edge_columns){block->a + k, block->b + k, block->length + k, block->compliance + k};
}

/* What the vector along an edge is multiplied by to give its impulse. */
LANE_FN lane edge_impulse_scale(const spring_job *job, lane3 vector, lane inverse_effective_mass, const float *lengths,
                                const float *compliances)
{
    lane length = lane_sqrt(lane3_dot(vector, vector)), rest = lane_load(lengths) * job->length, error = length - rest;
    lane denominator = xpbd_denominator(lane_load(compliances) * job->compliance, inverse_effective_mass);
    if (job->buckles) {
        lane borne = lane_max((job->buckling.force - error * job->buckling.stiffness) * denominator, lane_all(0));
        error = lane_max(error, lane_min(error + rest * job->buckling.slack, lane_all(0)) - borne);
    }
    return error / lane_max(length * denominator, lane_all(TINY));
}

LANE_FN lane edge_impulse_scales(const spring_job *job, edge_columns edges, rows span)
{
    return edge_impulse_scale(job, lane3_from(span), rows_w(span), edges.length, edges.compliance);
}

LANE_FN void apply_edge_impulses(gel_particle *particles, edge_columns edges, rows impulses)
{
    UNROLLED
    for (uint32_t i = 0; i < LANES; i++) {
        uint32_t a = edges.a[i], b = edges.b[i];
        apply_impulse(particles, a, impulses, i, 1);
        apply_impulse(particles, b, impulses, i, -1);
    }
}

enum {
    PREFETCH_DISTANCE = 32 /* edges */
};

LANE_FN void prefetch_edges(gel_particle *particles, edge_columns edges)
{
    UNROLLED
    for (uint32_t i = 0; i < LANES; i++) {
        __builtin_prefetch(particle_at(particles, edges.a[i]), 1);
        __builtin_prefetch(particle_at(particles, edges.b[i]), 1);
    }
}

/* Software-pipelined: each round loads one vector of edges, solves the one before, and applies the one before that, so
 * the processor has something to do while it waits for the square root and the division. */
static void solve_edges(const void *data, uint32_t first, uint32_t end)
{
    const spring_job job = *(const spring_job *)data;
    const size_t start = first / LANES, count = (end - first + LANES - 1) / LANES;
    rows loaded = rows_all(0, 0, 0, 0), solved = loaded;
    lane scales = lane_all(0);
    for (size_t round = 0; round <= count; round++) {
        if (first >= job.first_uncached && round + PREFETCH_DISTANCE / LANES < count)
            prefetch_edges(job.particles, edges_at(&job, start + round + PREFETCH_DISTANCE / LANES));
        rows impulses = rows_mul(rows_xyz(solved), rows_spread(scales));
        if (round > 0)
            scales = edge_impulse_scales(&job, edges_at(&job, start + round - 1), loaded);
        solved = loaded;
        if (round < count)
            loaded = rows_span(job.particles, edges_at(&job, start + round).a, edges_at(&job, start + round).b, 1);
        if (round > 1)
            apply_edge_impulses(job.particles, edges_at(&job, start + round - 2), impulses);
    }
    scales *= active_lanes(end - (uint32_t)((start + count - 1) * LANES));
    apply_edge_impulses(job.particles, edges_at(&job, start + count - 1),
                        rows_mul(rows_xyz(solved), rows_spread(scales)));
}

/* One call removes at most a twelfth of a bend's error. Bends are solved on only some substeps, so a stronger
 * correction would drive the mesh's shortest wave at resonance. */
#define BEND_UNDER_RELAXATION 12.0f

/* What a bend's deflection is multiplied by to give its impulse. */
LANE_FN lane bend_impulse_scale(const spring_job *job, lane3 vector, lane inverse_effective_mass, const float *lengths,
                                const float *compliances)
{
    lane length = lane_sqrt(lane3_dot(vector, vector)), error = length - lane_load(lengths) * job->length;
    lane divisor =
        length * lane_max(lane_load(compliances) * job->compliance, inverse_effective_mass * BEND_UNDER_RELAXATION);
    return error / lane_max(divisor, lane_all(TINY));
}

static void solve_bends(const void *data, uint32_t first, uint32_t end)
{
    const spring_job job = *(const spring_job *)data;
    for (uint32_t slot = first; slot < end; slot += LANES) {
        const bend_block *block = (const bend_block *)job.blocks + slot / BLOCK;
        uint32_t k = slot % BLOCK;
        rows origin = rows_xyz(positions_at(job.particles, block->middle + k));
        rows a = places_from(origin, job.particles, block->a + k), b = places_from(origin, job.particles, block->b + k);
        rows middle = places_from(origin, job.particles, block->middle + k);

        lane weight_b = lane_load(block->along + k), weight_a = 1.0f - weight_b;
        rows deflection =
            rows_sub(middle, rows_add(rows_mul(a, rows_spread(weight_a)), rows_mul(b, rows_spread(weight_b))));
        lane inverse_effective_mass =
            rows_w(middle) + weight_a * weight_a * rows_w(a) + weight_b * weight_b * rows_w(b);
        lane scale = active_lanes(end - slot) * bend_impulse_scale(&job, lane3_from(deflection), inverse_effective_mass,
                                                                   block->length + k, block->compliance + k);
        apply_impulses(job.particles, block->a + k, rows_scale(deflection, scale * weight_a), 1);
        apply_impulses(job.particles, block->b + k, rows_scale(deflection, scale * weight_b), 1);
        apply_impulses(job.particles, block->middle + k, rows_scale(deflection, scale), -1);
    }
}
