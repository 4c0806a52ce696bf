/* The kernel for linear blend skinning. Part of kernels_all.h. */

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

/* Writes the blend of a rider's frames, and returns where that takes it. */
LANE_FN gel_vec3 skin_rider(const gel_frame *frames, const gel_rider *rider, gel_frame *blend)
{
    quad_pair halves[2];
    UNROLLED
    for (size_t h = 0; h < 2; h++) {
        quad_pair parts[4];
        UNROLLED
        for (size_t i = 0; i < 4; i++) {
            memcpy(&parts[i], (const char *)&frames[rider->frames[i]] + h * sizeof(quad_pair), sizeof(quad_pair));
            parts[i] *= rider->weights[i];
        }
        halves[h] = (parts[0] + parts[1]) + (parts[2] + parts[3]);
        if (blend)
            memcpy((char *)blend + h * sizeof(quad_pair), &halves[h], sizeof(quad_pair));
    }
    const gel_vec4 *at = &rider->point;
    quad_pair sum = halves[0] * (quad_pair){at->x, at->x, at->x, at->x, at->y, at->y, at->y, at->y} +
                    halves[1] * (quad_pair){at->z, at->z, at->z, at->z, 1, 1, 1, 1};
    return quad_xyz(add_halves(&sum));
}

LANE_FN void skin_with_normals(const skinning_job *job, uint32_t first, uint32_t remaining)
{
    gel_frame blends[LANES];
    for (uint32_t k = 0; k < remaining; k++)
        job->positions[first + k] = skin_rider(job->frames, &job->riders[first + k], &blends[k]);
    uint32_t offsets[LANES];
    lane3 columns[3], cofactors[3];
    consecutive_offsets(offsets, remaining, sizeof(gel_frame));
    UNROLLED
    for (uint32_t c = 0; c < 3; c++)
        columns[c] = lane3_from(rows_gather((const char *)blends + c * sizeof(gel_vec4), offsets));
    find_cofactors(columns, cofactors);
    consecutive_offsets(offsets, remaining, sizeof(gel_rider));
    lane3 normal = lane3_combine(
        cofactors, lane3_from(rows_gather((const char *)(job->riders + first) + offsetof(gel_rider, normal), offsets)));
    lane length = lane_max(lane_sqrt(lane3_dot(normal, normal)), lane_all(TINY));
    store_vectors(job->normals + first, lane3_scale(normal, 1.0f / length), remaining);
}

static void skin_riders(const void *data, uint32_t first, uint32_t end)
{
    const skinning_job job = *(const skinning_job *)data;
    for (; !job.normals && first < end; first++)
        job.positions[first] = skin_rider(job.frames, &job.riders[first], NULL);
    for (; first + LANES <= end; first += LANES)
        skin_with_normals(&job, first, LANES);
    if (first < end)
        skin_with_normals(&job, first, end - first);
}
