/* The one source of every kernel. The including file sets LANES, and KERNELS to the name of its table. */
#include "base/vector.h"
#include "physics/simd/kernels.h"
#include "physics/simd/lanes.h"

/* Keeps a quotient finite where its numerator will be multiplied by zero. */
#define TINY 1e-20f

enum {
    PARTS = BLOCK / LANES /* vectors in a block */
};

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

/* Places relative to a nearby origin, which keeps the small moves from being rounded away; w is the inverse mass. */
LANE_FN rows places_from(rows origin, const gel_particle *particles, const uint32_t *offsets)
{
    return rows_add(rows_sub(positions_at(particles, offsets), origin), moves_at(particles, offsets));
}

/* Moves one particle by the impulse of constraint i, in kg m, whose w is 0. `sign` is 1 or -1. */
LANE_FN void push_one(gel_particle *particles, uint32_t offset, rows impulses, uint32_t i, int sign)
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
LANE_FN void push(gel_particle *particles, const uint32_t *offsets, rows impulses, int sign)
{
    uint32_t held[LANES];
    UNROLLED
    for (uint32_t i = 0; i < LANES; i++)
        held[i] = offsets[i];
    UNROLLED
    for (uint32_t i = 0; i < LANES; i++)
        push_one(particles, held[i], impulses, i, sign);
}

/* 1 in the first `left` lanes, and 0 in those that only fill out a batch's last block. */
LANE_FN lane real_lanes(uint32_t left)
{
    static const float steps[2 * BLOCK] = {1, 1, 1, 1, 1, 1, 1, 1};
    return lane_load(steps + BLOCK - (left < BLOCK ? left : BLOCK));
}

/* What a spring's error is divided by to give its impulse. Counting half the mobility cancels the first-order error of
 * solving springs one after another, and counting all of it when that is more keeps a stiff one from overshooting. */
LANE_FN lane resistance(lane compliance, lane mobility)
{
    return lane_max(compliance + mobility * 0.5f, mobility);
}

/* Byte offsets of the next LANES items of an array, repeating the last if fewer are left. */
LANE_FN void consecutive(uint32_t offsets[LANES], uint32_t left, uint32_t size)
{
    UNROLLED
    for (uint32_t k = 0; k < LANES; k++)
        offsets[k] = (k < left ? k : left - 1) * size;
}

#include "physics/solver/kernels_attachments.h"
#include "physics/solver/kernels_core.h"
#include "physics/solver/kernels_skin.h"

#include "physics/solver/kernels_bundles.h"

const geli_kernels KERNELS = {integrate,     solve_edges,        solve_bends,       add_areas,
                              solve_tethers, solve_plane,        solve_cells,       carry_riders,
                              turn_runs,     solve_edge_bundles, solve_bend_bundles};
