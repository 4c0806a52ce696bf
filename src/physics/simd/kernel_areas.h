/* The kernel for vertex areas. Part of kernels_all.h. */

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
