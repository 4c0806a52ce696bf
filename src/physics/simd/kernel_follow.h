/* The kernel that moves a skin with its lattice. Part of kernels_all.h. */

/* Nodes are taken relative to the skin particle, so that small moves are not rounded away. Weights sum to 1, so a
 * row is its middle node plus the weighted differences of the others. */
LANE_FN quad offset_to_point(const follow_job *job, const gel_embedded_point *point, quad place)
{
    const uint32_t *nodes = job->embedding.cells[point->cell].nodes;
    spline_weights weights = spline_values(quad_from(point->point), (quad){0});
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
            lines[y] = (origin - line[1] + (line[1] - line[0]) * weights.node[0][0] +
                        (line[1] - line[2]) * weights.node[2][0]) *
                       weights.node[y][1];
        }
        layers[z] = (lines[0] + lines[1] + lines[2]) * weights.node[z][2];
    }
    quad_pair sum = layers[0] + layers[1] + layers[2];
    return quad_from(quad_xyz(-add_halves(&sum)));
}

static void follow_lattice(const void *data, uint32_t first, uint32_t end)
{
    const follow_job job = *(const follow_job *)data;
    for (uint32_t i = first; i < end; i++) {
        quad place = quad_place(&job.skin[i]), goal = offset_to_point(&job, &job.embedding.points[i], place);
        quad_store(&job.goals[i], goal);
        quad_store(&job.skin[i], place);
        quad_set_move(&job.skin[i], place[3] > 0 ? goal : (quad){0});
    }
}
