/* The one source of every kernel. The including file sets LANES, and KERNELS to the name of its table. */
#include "physics/kernels.h"
#include "physics/lanes.h"

/* Keeps a quotient finite where its numerator will be multiplied by zero. */
#define TINY 1e-20f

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

/* `impulse` is in kg m, with w = 0; `masses` has the inverse masses in w. */
LANE_FN void push(gel_particle *particles, const uint32_t *offsets, rows impulse, rows masses)
{
    set_moves(particles, offsets, rows_add(moves_at(particles, offsets), rows_mul(impulse, ROWS_SPLAT(masses, 3))));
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

#include "physics/kernels_core.h"
#include "physics/kernels_skin.h"

const geli_kernels KERNELS = {solve_edges, solve_bends, add_areas,   solve_tethers,
                              solve_cells, solve_ties,  carry_riders};
