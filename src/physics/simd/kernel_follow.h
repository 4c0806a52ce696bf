/* The kernel that moves a skin with its lattice. Part of kernels_all.h. */

/* Points go through each part of the work this many at a time. One point's whole chain of sums is too long for the
 * processor to overlap with the next. */
enum {
    FOLLOW_BATCH = 16
};

/* The particle's place less its point of the lattice, as two halves to be added.
 *
 * Nodes are taken relative to the skin particle, so that small moves are not rounded away. Weights sum to 1, so a row
 * is its middle node plus the weighted differences of the others. */
LANE_FN void sum_nodes(const follow_job *job, uint32_t i, const spline_weights *weights, quad_pair *sum)
{
    const uint32_t *nodes = job->embedding.cells[job->embedding.points[i].cell].nodes;
    quad place = quad_place(&job->skin[i]);
    quad_pair origin = {place[0], place[1], place[2], place[3], 0, 0, 0, 0}, layers[3];
    UNROLLED
    for (size_t z = 0; z < 3; z++) {
        quad_pair lines[3], line[3];
        UNROLLED
        for (size_t y = 0; y < 3; y++) {
            UNROLLED
            for (size_t x = 0; x < 3; x++) {
                memcpy(&line[x], &job->nodes[nodes[x + 3 * y + 9 * z]], sizeof *line);
            }
            lines[y] = (origin - line[1] + (line[1] - line[0]) * weights->node[0][0] +
                        (line[1] - line[2]) * weights->node[2][0]) *
                       weights->node[y][1];
        }
        layers[z] = (lines[0] + lines[1] + lines[2]) * weights->node[z][2];
    }
    *sum = layers[0] + layers[1] + layers[2];
}

static void follow_lattice(const void *data, uint32_t first, uint32_t end)
{
    const follow_job job = *(const follow_job *)data;
    for (; first < end; first += FOLLOW_BATCH) {
        uint32_t count = end - first < FOLLOW_BATCH ? end - first : FOLLOW_BATCH;
        spline_weights weights[FOLLOW_BATCH];
        quad_pair sums[FOLLOW_BATCH];
        for (uint32_t k = 0; k < count; k++)
            weights[k] = spline_values(quad_from(job.embedding.points[first + k].point), (quad){0});
        for (uint32_t k = 0; k < count; k++)
            sum_nodes(&job, first + k, &weights[k], &sums[k]);
        for (uint32_t k = 0; k < count; k++) {
            gel_particle *particle = &job.skin[first + k];
            quad place = quad_place(particle), goal = quad_from(quad_xyz(-add_halves(&sums[k])));
            quad_store(&job.goals[first + k], goal);
            quad_store(particle, place);
            quad_set_move(particle, place[3] > 0 ? goal : (quad){0});
        }
    }
}
