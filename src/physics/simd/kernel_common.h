/* What the kernels share: loads, stores and impulses. Part of kernels_all.h. */

/* Keeps a quotient finite where its numerator will be multiplied by zero. */
#define TINY 1e-20f

enum {
    PARTS = BLOCK / LANES /* vectors in a block */
};

/* A whole particle, or half of a frame. On the widest path it is one register. */
typedef float quad_pair __attribute__((vector_size(2 * sizeof(quad))));

LANE_FN quad add_halves(const quad_pair *pair)
{
    return (quad){(*pair)[0], (*pair)[1], (*pair)[2], (*pair)[3]} +
           (quad){(*pair)[4], (*pair)[5], (*pair)[6], (*pair)[7]};
}

LANE_FN gel_particle *particle_at(gel_particle *particles, uint32_t offset)
{
    return (gel_particle *)((char *)particles + offset);
}

/* w is the inverse mass. */
LANE_FN rows positions_at(const gel_particle *particles, const uint32_t *offsets)
{
    return rows_gather(particles, offsets);
}

LANE_FN rows moves_at(const gel_particle *particles, const uint32_t *offsets)
{
    return rows_gather((const char *)particles + offsetof(gel_particle, move), offsets);
}

LANE_FN void set_moves(gel_particle *particles, const uint32_t *offsets, rows moves)
{
    rows_scatter((char *)particles + offsetof(gel_particle, move), offsets, moves);
}

/* Predicted positions relative to a nearby origin, which keeps small moves from being rounded away; w is the inverse
 * mass. */
LANE_FN rows places_from(rows origin, const gel_particle *particles, const uint32_t *offsets)
{
    return rows_add(rows_sub(positions_at(particles, offsets), origin), moves_at(particles, offsets));
}

/* Moves one particle by the impulse of constraint i, which is in kg m and has a w of 0. `sign` is 1 or -1. */
LANE_FN void apply_impulse(gel_particle *particles, uint32_t offset, rows impulses, uint32_t i, int sign)
{
    gel_particle *particle = particle_at(particles, offset);
#if LANES == 1
    gel_vec3 change = vec_scale(vec(impulses.r[i], impulses.r[i + 1], impulses.r[i + 2]), particle->inverse_mass);
    particle->move = sign > 0 ? vec_add(particle->move, change) : vec_sub(particle->move, change);
#else
    quad change = row_vector(impulses.r[i % ROW_STRIDE], i / ROW_STRIDE) * particle->inverse_mass;
    quad_set_move(particle, sign > 0 ? quad_move(particle) + change : quad_move(particle) - change);
#endif
}

/* The offsets are all read before the first store. Where the processor may not load ahead of a store whose address it
 * does not know, as on many virtual machines, each offset would otherwise wait for the one before. */
LANE_FN void apply_impulses(gel_particle *particles, const uint32_t *offsets, rows impulses, int sign)
{
    uint32_t local_offsets[LANES];
    UNROLLED
    for (uint32_t i = 0; i < LANES; i++)
        local_offsets[i] = offsets[i];
    UNROLLED
    for (uint32_t i = 0; i < LANES; i++)
        apply_impulse(particles, local_offsets[i], impulses, i, sign);
}

/* Likewise, for changes to the moves themselves. Lanes may share a particle. */
LANE_FN void add_to_moves(gel_particle *particles, const uint32_t *offsets, rows changes)
{
    uint32_t local_offsets[LANES];
    row parts[ROW_COUNT];
    rows_split(changes, parts);
    UNROLLED
    for (uint32_t i = 0; i < LANES; i++)
        local_offsets[i] = offsets[i];
    UNROLLED
    for (uint32_t i = 0; i < LANES; i++)
        quad_nudge(particle_at(particles, local_offsets[i]), row_vector(parts[i % ROW_STRIDE], i / ROW_STRIDE));
}

/* 1 in the first `remaining` lanes, and 0 in those that only pad a batch's last block. */
LANE_FN lane active_lanes(uint32_t remaining)
{
    static const float steps[2 * BLOCK] = {1, 1, 1, 1, 1, 1, 1, 1};
    return lane_load(steps + BLOCK - (remaining < BLOCK ? remaining : BLOCK));
}

/* What a constraint's error is divided by to give its impulse. XPBD has compliance + inverse effective mass. Counting
 * half of the second cancels the first-order error of a Gauss-Seidel sweep, and the lower bound keeps a stiff
 * constraint from overshooting. */
LANE_FN lane xpbd_denominator(lane compliance, lane inverse_effective_mass)
{
    return lane_max(compliance + inverse_effective_mass * 0.5f, inverse_effective_mass);
}

/* Byte offsets of the next LANES items of an array, repeating the last if fewer are left. */
LANE_FN void consecutive_offsets(uint32_t offsets[LANES], uint32_t remaining, uint32_t size)
{
    UNROLLED
    for (uint32_t k = 0; k < LANES; k++)
        offsets[k] = (k < remaining ? k : remaining - 1) * size;
}

LANE_FN lane lane_min(lane a, lane b)
{
    return -lane_max(-a, -b);
}

/* 1 for a positive number, and 0 for any other. */
LANE_FN lane lane_is_positive(lane a)
{
#if LANES == 1
    return a > 0 ? 1.0f : 0.0f;
#else
    return (lane)((a > 0) & (__typeof__(a > 0))lane_all(1));
#endif
}

LANE_FN void find_cofactors(const lane3 columns[3], lane3 cofactors[3])
{
    cofactors[0] = lane3_cross(columns[1], columns[2]);
    cofactors[1] = lane3_cross(columns[2], columns[0]);
    cofactors[2] = lane3_cross(columns[0], columns[1]);
}
