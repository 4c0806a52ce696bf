/* The kernel for tethers. Part of kernels_all.h. */

/* This many vectors go through each step together. One alone would keep the processor waiting on its square roots. */
enum {
    CHUNK = 16
};

/* LANES particles on their way through the tether kernel. */
typedef struct tether_work {
    lane3 position, move, span;
    lane free; /* 1, or 0 for a pinned particle */
    lane squared, reach;
} tether_work;

/* `count` vectors, each of `remaining` particles. */
LANE_FN void project_tethers(const tether_job *job, uint32_t first, uint32_t count, uint32_t remaining)
{
    uint32_t particle_offsets[LANES], offsets[LANES];
    consecutive_offsets(particle_offsets, remaining, sizeof(gel_particle));
    consecutive_offsets(offsets, remaining, sizeof(gel_tether));
    gel_particle *particles = job->particles + first;
    tether_work work[CHUNK];
    for (size_t i = 0; i < count; i++) {
        rows positions = positions_at(particles + i * LANES, particle_offsets);
        work[i].position = lane3_from(positions);
        work[i].move = lane3_from(moves_at(particles + i * LANES, particle_offsets));
        work[i].free = lane_is_positive(rows_w(positions));
    }
    for (size_t layer = 0; layer < job->layers; layer++) {
        for (size_t i = 0; i < count; i++) {
            rows tethers = rows_gather(job->tethers + layer * job->count + first + i * LANES, offsets);
            work[i].span = lane3_add(lane3_sub(work[i].position, lane3_from(tethers)), work[i].move);
            work[i].squared = lane3_dot(work[i].span, work[i].span);
            work[i].reach = rows_w(tethers);
        }
        for (size_t i = 0; i < count; i++) {
            lane length = lane_sqrt(work[i].squared), excess = lane_max(length - work[i].reach, lane_all(0));
            lane fraction = work[i].free * excess / lane_max(length, lane_all(TINY));
            work[i].move = lane3_sub(work[i].move, lane3_scale(work[i].span, fraction));
        }
    }
    for (size_t i = 0; i < count; i++)
        set_moves(particles + i * LANES, particle_offsets, rows_from(work[i].move));
}

static void solve_tethers(const void *data, uint32_t first, uint32_t end)
{
    const tether_job job = *(const tether_job *)data;
    while (end - first >= LANES) {
        uint32_t count = (end - first) / LANES < CHUNK ? (end - first) / LANES : CHUNK;
        project_tethers(&job, first, count, LANES);
        first += count * LANES;
    }
    if (first < end)
        project_tethers(&job, first, 1, end - first);
}
