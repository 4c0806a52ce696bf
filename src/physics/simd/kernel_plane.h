/* The kernel for collision with a plane. Part of kernels_all.h. */

/* Returns how far each particle was pushed. */
LANE_FN lane project_onto_plane(gel_particle *particles, const plane_job *job, uint32_t remaining)
{
    const gel_plane *plane = &job->plane;
    uint32_t particle_offsets[LANES];
    consecutive_offsets(particle_offsets, remaining, sizeof(gel_particle));
    rows positions = positions_at(particles, particle_offsets);
    lane3 normal = {lane_all(plane->normal.x), lane_all(plane->normal.y), lane_all(plane->normal.z)};
    lane3 move = lane3_from(moves_at(particles, particle_offsets));
    lane3 relative = lane3_sub(move, (lane3){lane_all(job->move.x), lane_all(job->move.y), lane_all(job->move.z)});
    lane normal_move = lane3_dot(normal, relative);
    lane min_normal_move =
        -lane_max(lane3_dot(normal, lane3_from(positions)) - plane->offset, lane_all(-plane->recovery));
    lane normal_lambda = lane_max(min_normal_move - normal_move, lane_all(0)) * lane_is_positive(rows_w(positions));
    lane3 tangent_move = lane3_sub(relative, lane3_scale(normal, normal_move));
    lane max_friction = normal_lambda * plane->friction, length = lane_sqrt(lane3_dot(tangent_move, tangent_move));
    lane friction_fraction = max_friction / lane_max(lane_max(length, max_friction), lane_all(FLT_MIN));
    set_moves(particles, particle_offsets,
              rows_from(lane3_add(lane3_sub(move, lane3_scale(tangent_move, friction_fraction)),
                                  lane3_scale(normal, normal_lambda))));
    return normal_lambda;
}

static void solve_plane(const void *data, uint32_t first, uint32_t end)
{
    const plane_job job = *(const plane_job *)data;
    lane touches = lane_all(0);
    for (; first + LANES <= end; first += LANES)
        touches += lane_is_positive(project_onto_plane(job.particles + first, &job, LANES));
    if (first < end)
        touches +=
            lane_is_positive(project_onto_plane(job.particles + first, &job, end - first)) * active_lanes(end - first);
    float counts[LANES];
    lane_store(counts, touches);
    for (uint32_t k = 0; k < LANES; k++)
        *job.touching += (uint32_t)min_f(counts[k], (float)end);
}
