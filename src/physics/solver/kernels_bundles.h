/* Kernels for bundles, which need no indices or shuffles. Part of kernels_all.h. */

/* A run of particles, turned in its own memory so that each of their numbers is a column. */
typedef struct run {
    float position[3][BLOCK], inverse_mass[BLOCK], move[3][BLOCK], zero[BLOCK];
} run;

LANE_FN run *run_at(gel_particle *particles, uint32_t offset)
{
    return (run *)(void *)particle_at(particles, offset);
}

/* Turning is its own inverse: a run is a square of numbers. */
static void turn_runs(const void *data, uint32_t first, uint32_t end)
{
    gel_particle *particles = ((const spring_job *)data)->particles + first;
    for (uint32_t runs = (end - first) / BLOCK; runs > 0; runs--, particles += BLOCK) {
        rows turned[2][PARTS];
        uint32_t offsets[LANES];
        consecutive(offsets, LANES, sizeof(gel_particle));
        UNROLLED
        for (uint32_t part = 0; part < PARTS; part++) {
            turned[0][part] = rows_transpose(positions_at(particles + (size_t)part * LANES, offsets));
            turned[1][part] = rows_transpose(moves_at(particles + (size_t)part * LANES, offsets));
        }
        UNROLLED
        for (uint32_t column = 0; column < BLOCK; column++) {
            UNROLLED
            for (uint32_t part = 0; part < PARTS; part++)
                lane_store((float *)(void *)&particles[column] + (size_t)part * LANES,
                           turned[column / 4][part].r[column % 4]);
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

/* As push_one. */
LANE_FN void run_push(run *particles, uint32_t k, lane3 impulse, int sign)
{
    lane3 move = columns_load(((const run *)particles)->move, k);
    lane3 change = lane3_scale(impulse, lane_load(particles->inverse_mass + k));
    move = sign > 0 ? lane3_add(move, change) : lane3_sub(move, change);
    lane_store(particles->move[0] + k, move.x);
    lane_store(particles->move[1] + k, move.y);
    lane_store(particles->move[2] + k, move.z);
}

/* A large body comes from main memory, which would otherwise stand idle while a band is solved. */
LANE_FN void fetch_next_band(const run *particles)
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
        fetch_next_band(b);
        for (uint32_t k = 0; k < BLOCK; k += LANES) {
            lane3 span = run_span(a, b, k);
            lane mobility = lane_load(a->inverse_mass + k) + lane_load(b->inverse_mass + k);
            lane3 impulse =
                lane3_scale(span, edge_pull(&job, span, mobility, bundle->length + k, bundle->compliance + k));
            run_push(a, k, impulse, 1);
            run_push(b, k, impulse, -1);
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
            lane share_b = lane_load(bundle->along + k), share_a = 1.0f - share_b;
            lane3 bulge = lane3_sub(run_span(a, middle, k), lane3_scale(run_span(a, b, k), share_b));
            lane mobility = lane_load(middle->inverse_mass + k) + share_a * share_a * lane_load(a->inverse_mass + k) +
                            share_b * share_b * lane_load(b->inverse_mass + k);
            lane3 impulse =
                lane3_scale(bulge, bend_pull(&job, bulge, mobility, bundle->length + k, bundle->compliance + k));
            run_push(a, k, lane3_scale(impulse, share_a), 1);
            run_push(b, k, lane3_scale(impulse, share_b), 1);
            run_push(middle, k, impulse, -1);
        }
    }
}
