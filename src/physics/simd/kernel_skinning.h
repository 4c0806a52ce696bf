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
