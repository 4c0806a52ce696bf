/* Kernels for surfaces: integration, edges, bends, areas and carrying. Part of kernels_all.h. */

/* A particle is written whole, which on the widest path is one store. */
LANE_FN void advance(gel_particle *particle, float retained, quad extra)
{
    quad move = quad_move(particle), place = quad_position(particle) + move;
    move = particle->inverse_mass > 0 ? move * retained + extra : (quad){0};
    const quad halves[2] = {place, move};
    UNROLLED
    for (size_t i = 0; i < 2; i += ROW_WIDTH) {
        row part = row_of(halves + i);
        memcpy((char *)particle + i * sizeof(quad), &part, sizeof part);
    }
}

static void integrate(const void *data, uint32_t first, uint32_t end)
{
    const integrate_job *job = data;
    const gel_motion motion = *job->motion;
    gel_particle *particles = job->particles;
    float retained = 1 / (1 + motion.damping * motion.dt), dt_squared = motion.dt * motion.dt;
    quad gravity_move = quad_from(motion.gravity) * dt_squared;
    if (motion.accelerations) {
        for (size_t i = first; i < end; i++)
            advance(&particles[i], retained, gravity_move + quad_from(motion.accelerations[i]) * dt_squared);
        return;
    }
    UNROLLED
    for (size_t i = first; i < end; i++)
        advance(&particles[i], retained, gravity_move);
}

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
    lane length = lane_sqrt(lane3_dot(vector, vector)), error = length - lane_load(lengths) * job->length;
    lane divisor = length * xpbd_denominator(lane_load(compliances) * job->compliance, inverse_effective_mass);
    return error / lane_max(divisor, lane_all(TINY));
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
            loaded = rows_span(job.particles, edges_at(&job, start + round).a, edges_at(&job, start + round).b);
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

static void add_areas(const void *data, uint32_t first, uint32_t end)
{
    const area_job job = *(const area_job *)data;
    for (uint32_t slot = first; slot < end; slot += LANES) {
        const face_block *block = job.blocks + slot / BLOCK;
        uint32_t k = slot % BLOCK;
        rows origin = positions_at(job.particles, block->corners[0] + k);
        rows a = moves_at(job.particles, block->corners[0] + k);
        lane3 to_b = lane3_from(rows_sub(places_from(origin, job.particles, block->corners[1] + k), a));
        lane3 to_c = lane3_from(rows_sub(places_from(origin, job.particles, block->corners[2] + k), a));
        rows area = rows_from(lane3_scale(lane3_cross(to_b, to_c), lane_all(1.0f / 6)));
        UNROLLED
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t offsets[LANES];
            UNROLLED
            for (uint32_t i = 0; i < LANES; i++)
                offsets[i] = block->corners[corner][k + i] / (uint32_t)(sizeof(gel_particle) / sizeof(gel_vec4));
            rows_scatter(job.areas, offsets, rows_add(rows_gather(job.areas, offsets), area));
        }
    }
}

LANE_FN void store_vectors(gel_vec3 *to, lane3 from, uint32_t remaining)
{
    float x[LANES], y[LANES], z[LANES];
    lane_store(x, from.x);
    lane_store(y, from.y);
    lane_store(z, from.z);
    UNROLLED
    for (uint32_t k = 0; k < LANES; k++)
        if (k < remaining)
            to[k] = (gel_vec3){x[k], y[k], z[k]};
}

LANE_FN void skin_vector(const skinning_job *job, uint32_t first, uint32_t remaining)
{
    const char *riders = (const char *)(job->riders + first);
    uint32_t rider_offsets[LANES], frames[4][LANES];
    consecutive_offsets(rider_offsets, remaining, sizeof(gel_rider));
    UNROLLED
    for (uint32_t k = 0; k < LANES; k++) {
        UNROLLED
        for (uint32_t i = 0; i < 4; i++)
            frames[i][k] = ((const gel_rider *)(riders + rider_offsets[k]))->frames[i] * (uint32_t)sizeof(gel_frame);
    }
    rows weights = rows_gather(riders + offsetof(gel_rider, weights), rider_offsets);
    rows weight[4] = {ROWS_SPLAT(weights, 0), ROWS_SPLAT(weights, 1), ROWS_SPLAT(weights, 2), ROWS_SPLAT(weights, 3)};
    lane3 columns[4];
    UNROLLED
    for (uint32_t c = 0; c < 4; c++) {
        const char *column = (const char *)job->frames + c * sizeof(gel_vec4);
        rows blend = rows_mul(rows_gather(column, frames[0]), weight[0]);
        UNROLLED
        for (uint32_t i = 1; i < 4; i++)
            blend = rows_add(blend, rows_mul(rows_gather(column, frames[i]), weight[i]));
        columns[c] = lane3_from(blend);
    }
    lane3 point = lane3_from(rows_gather(riders + offsetof(gel_rider, point), rider_offsets));
    store_vectors(job->positions + first, lane3_add(lane3_combine(columns, point), columns[3]), remaining);
    if (!job->normals)
        return;
    lane3 cofactors[3];
    find_cofactors(columns, cofactors);
    lane3 normal =
        lane3_combine(cofactors, lane3_from(rows_gather(riders + offsetof(gel_rider, normal), rider_offsets)));
    lane length = lane_max(lane_sqrt(lane3_dot(normal, normal)), lane_all(TINY));
    store_vectors(job->normals + first, lane3_scale(normal, 1.0f / length), remaining);
}

static void skin_riders(const void *data, uint32_t first, uint32_t end)
{
    const skinning_job job = *(const skinning_job *)data;
    for (; first + LANES <= end; first += LANES)
        skin_vector(&job, first, LANES);
    if (first < end)
        skin_vector(&job, first, end - first);
}
