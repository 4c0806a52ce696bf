/* Kernels for bundles, which need no indices or shuffles. Part of kernels_all.h. */

/* A run of particles, transposed in place to structure-of-arrays form. */
typedef struct run {
    float position[3][BLOCK], inverse_mass[BLOCK], move[3][BLOCK], zero[BLOCK];
} run;

LANE_FN run *run_at(gel_particle *particles, uint32_t offset)
{
    return (run *)(void *)particle_at(particles, offset);
}

/* A run is 8 x 8 floats, so this is its own inverse. */
static void transpose_runs(const void *data, uint32_t first, uint32_t end)
{
    gel_particle *particles = ((const spring_job *)data)->particles + first;
    for (uint32_t runs = (end - first) / BLOCK; runs > 0; runs--, particles += BLOCK) {
        rows transposed[2][PARTS];
        uint32_t offsets[LANES];
        consecutive_offsets(offsets, LANES, sizeof(gel_particle));
        UNROLLED
        for (uint32_t part = 0; part < PARTS; part++) {
            transposed[0][part] = rows_transpose(positions_at(particles + (size_t)part * LANES, offsets));
            transposed[1][part] = rows_transpose(moves_at(particles + (size_t)part * LANES, offsets));
        }
        UNROLLED
        for (uint32_t column = 0; column < BLOCK; column++) {
            UNROLLED
            for (uint32_t part = 0; part < PARTS; part++)
                lane_store((float *)(void *)&particles[column] + (size_t)part * LANES,
                           transposed[column / 4][part].r[column % 4]);
        }
    }
}

LANE_FN lane3 columns_load(const float columns[3][BLOCK], uint32_t k)
{
    return (lane3){lane_load(columns[0] + k), lane_load(columns[1] + k), lane_load(columns[2] + k)};
}

LANE_FN lane3 run_span(const run *from, const run *to, uint32_t k)
{
    return lane3_add(lane3_sub(columns_load(to->position, k), columns_load(from->position, k)),
                     lane3_sub(columns_load(to->move, k), columns_load(from->move, k)));
}

/* As apply_impulse. */
LANE_FN void run_apply_impulse(run *particles, uint32_t k, lane3 impulse, int sign)
{
    lane3 move = columns_load(((const run *)particles)->move, k);
    lane3 change = lane3_scale(impulse, lane_load(particles->inverse_mass + k));
    move = sign > 0 ? lane3_add(move, change) : lane3_sub(move, change);
    lane_store(particles->move[0] + k, move.x);
    lane_store(particles->move[1] + k, move.y);
    lane_store(particles->move[2] + k, move.z);
}

/* A large body comes from main memory, which would otherwise stand idle while a band is solved. */
LANE_FN void prefetch_next_band(const run *particles)
{
    UNROLLED
    for (size_t line = 0; line < sizeof(run); line += CACHE_LINE)
        __builtin_prefetch((const char *)particles + BAND * sizeof(gel_particle) + line, 1, 2);
}

static void solve_edge_bundles(const void *data, uint32_t first, uint32_t end)
{
    const spring_job job = *(const spring_job *)data;
    for (const edge_bundle *bundle = (const edge_bundle *)job.bundles + first; first < end; first++, bundle++) {
        run *a = run_at(job.particles, bundle->a), *b = run_at(job.particles, bundle->b);
        prefetch_next_band(b);
        for (uint32_t k = 0; k < BLOCK; k += LANES) {
            lane3 span = run_span(a, b, k);
            lane inverse_effective_mass = lane_load(a->inverse_mass + k) + lane_load(b->inverse_mass + k);
            lane3 impulse = lane3_scale(span, edge_impulse_scale(&job, span, inverse_effective_mass, bundle->length + k,
                                                                 bundle->compliance + k));
            run_apply_impulse(a, k, impulse, 1);
            run_apply_impulse(b, k, impulse, -1);
        }
    }
}

static void solve_bend_bundles(const void *data, uint32_t first, uint32_t end)
{
    const spring_job job = *(const spring_job *)data;
    for (const bend_bundle *bundle = (const bend_bundle *)job.bundles + first; first < end; first++, bundle++) {
        run *a = run_at(job.particles, bundle->a), *b = run_at(job.particles, bundle->b);
        run *middle = run_at(job.particles, bundle->middle);
        for (uint32_t k = 0; k < BLOCK; k += LANES) {
            lane weight_b = lane_load(bundle->along + k), weight_a = 1.0f - weight_b;
            lane3 deflection = lane3_sub(run_span(a, middle, k), lane3_scale(run_span(a, b, k), weight_b));
            lane inverse_effective_mass = lane_load(middle->inverse_mass + k) +
                                          weight_a * weight_a * lane_load(a->inverse_mass + k) +
                                          weight_b * weight_b * lane_load(b->inverse_mass + k);
            lane3 impulse = lane3_scale(deflection, bend_impulse_scale(&job, deflection, inverse_effective_mass,
                                                                       bundle->length + k, bundle->compliance + k));
            run_apply_impulse(a, k, lane3_scale(impulse, weight_a), 1);
            run_apply_impulse(b, k, lane3_scale(impulse, weight_b), 1);
            run_apply_impulse(middle, k, impulse, -1);
        }
    }
}
