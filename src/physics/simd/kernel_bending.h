/* The kernel for a plate's bending. Part of kernels_all.h. */

LANE_FN lane3 weigh_offsets(const float weights[GEL_STENCIL_POINTS][BLOCK], const lane3 *offsets, uint32_t k)
{
    lane3 sum = lane3_scale(offsets[0], lane_load(weights[0] + k));
    UNROLLED
    for (uint32_t j = 1; j < GEL_STENCIL_POINTS; j++)
        sum = lane3_add(sum, lane3_scale(offsets[j], lane_load(weights[j] + k)));
    return sum;
}

/* Takes the rest curvatures, along the normal, from the first terms, and replaces the slopes after them with the
 * energy's gradients. The normal shortens smoothly to nothing in a crushed stencil, which keeps the forces bounded. */
LANE_FN void subtract_rest_shape(const bending_job *job, const stencil_block *block, uint32_t k, lane3 *terms)
{
    lane3 along = lane3_scale(terms[CURVATURES], lane_all(1 / job->length));
    lane3 across = lane3_scale(terms[CURVATURES + 1], lane_all(1 / job->length));
    lane3 normal = lane3_cross(along, across), torque = {lane_all(0), lane_all(0), lane_all(0)};
    lane per_squared = 1.0f / (lane3_dot(normal, normal) + 1.0f), scale = lane_sqrt(per_squared * 2.0f);
    UNROLLED
    for (uint32_t a = 0; a < CURVATURES; a++) {
        lane rest = lane_load(block->rest[a] + k) * scale;
        terms[a] = lane3_sub(terms[a], lane3_scale(normal, rest * job->length));
        torque = lane3_add(torque, lane3_scale(terms[a], rest));
    }
    torque = lane3_sub(torque, lane3_scale(normal, lane3_dot(normal, torque) * per_squared));
    terms[CURVATURES] = lane3_cross(torque, across);
    terms[CURVATURES + 1] = lane3_cross(along, torque);
}

/* Stencil by stencil, so that the sums are the same at every width. */
LANE_FN void spread_forces(const bending_job *job, const stencil_block *block, uint32_t k,
                           gel_vec4 forces[GEL_STENCIL_POINTS + 1][LANES])
{
    char *totals = (char *)job->forces;
    for (uint32_t i = 0; i < LANES; i++) {
        uint32_t places[GEL_STENCIL_POINTS + 1];
        UNROLLED
        for (uint32_t j = 0; j <= GEL_STENCIL_POINTS; j++)
            places[j] = j < GEL_STENCIL_POINTS ? block->around[j][k + i] : block->centre[k + i];
        UNROLLED
        for (uint32_t j = 0; j <= GEL_STENCIL_POINTS; j++)
            quad_store(totals + places[j], quad_load(totals + places[j]) + quad_load(&forces[j][i]));
    }
}

LANE_FN void bend_stencils(const bending_job *job, const stencil_block *block, uint32_t k, uint32_t term_count)
{
    lane3 offsets[GEL_STENCIL_POINTS], terms[CURVATURES + SLOPES];
    rows centre = rows_gather(job->points, block->centre + k);
    UNROLLED
    for (uint32_t j = 0; j < GEL_STENCIL_POINTS; j++)
        offsets[j] = lane3_from(rows_sub(rows_gather(job->points, block->around[j] + k), centre));
    UNROLLED
    for (uint32_t a = 0; a < term_count; a++)
        terms[a] = weigh_offsets(block->weights[a], offsets, k);
    if (term_count > CURVATURES)
        subtract_rest_shape(job, block, k, terms);

    lane wanted = lane_max(job->stiffness - lane_load(block->finer_allowance + k) * job->max_stiffness, lane_all(0));
    lane stiffness =
        lane_load(block->area + k) * lane_min(wanted, lane_load(block->allowance + k) * job->max_stiffness);
#if LANES == 1
    for (uint32_t a = 0; job->energy && a < CURVATURES; a++)
        *job->energy += stiffness * lane3_dot(terms[a], terms[a]) / 2;
#endif
    UNROLLED
    for (uint32_t a = 0; a < term_count; a++)
        terms[a] = lane3_scale(terms[a], -stiffness);

    gel_vec4 forces[GEL_STENCIL_POINTS + 1][LANES];
    uint32_t places[LANES];
    consecutive_offsets(places, LANES, sizeof(gel_vec4));
    lane3 reaction = {lane_all(0), lane_all(0), lane_all(0)};
    UNROLLED
    for (uint32_t j = 0; j < GEL_STENCIL_POINTS; j++) {
        lane3 force = lane3_scale(terms[0], lane_load(block->weights[0][j] + k));
        UNROLLED
        for (uint32_t a = 1; a < term_count; a++)
            force = lane3_add(force, lane3_scale(terms[a], lane_load(block->weights[a][j] + k)));
        reaction = lane3_sub(reaction, force);
        rows_scatter(forces[j], places, rows_from(force));
    }
    rows_scatter(forces[GEL_STENCIL_POINTS], places, rows_from(reaction));
    spread_forces(job, block, k, forces);
}

/* Whole blocks are taken; the stencils that pad the last have no area. */
static void add_bending_forces(const void *data, uint32_t first, uint32_t end)
{
    const bending_job job = *(const bending_job *)data;
    for (const stencil_block *block = job.blocks + first / BLOCK; first < end; first += BLOCK, block++) {
        /* A block's columns are read out of order, which the processor does not foresee. */
        size_t used = job.curved ? sizeof *block : offsetof(stencil_block, weights[CURVATURES]);
        for (size_t line = 0; line < used && first + BLOCK < end; line += CACHE_LINE)
            __builtin_prefetch((const char *)(block + 1) + line);
        for (uint32_t k = 0; k < BLOCK; k += LANES) {
            if (job.curved)
                bend_stencils(&job, block, k, CURVATURES + SLOPES);
            else
                bend_stencils(&job, block, k, CURVATURES);
        }
    }
}
