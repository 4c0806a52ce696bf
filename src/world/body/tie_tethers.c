#include "world/body/tie_tethers.h"

static bool relax(geli_tie_tether *to, const geli_tie_tether *from, float length)
{
    if (!(from->reach + length < to->reach))
        return false;
    *to = *from;
    to->reach += length;
    return true;
}

/* Bellman and Ford's shortest paths. The sweeps go each way in turn, so a rope takes three. */
static void spread_along_edges(const geli_shape *shape, geli_tie_tether *nearest)
{
    bool changed = true;
    for (uint32_t sweep = 0; changed; sweep++) {
        changed = false;
        for (size_t i = 0; i < shape->edge_count; i++) {
            const uint32_t *ends = &shape->edges[2 * (sweep % 2 ? shape->edge_count - 1 - i : i)];
            float length = vec_distance(shape->rest[ends[0]], shape->rest[ends[1]]);
            changed |= relax(&nearest[ends[0]], &nearest[ends[1]], length);
            changed |= relax(&nearest[ends[1]], &nearest[ends[0]], length);
        }
    }
}

/* For each slot, the nearest fixed particle or tie that is not in the set. */
static void find_nearest(const geli_state *state, uint32_t set, geli_tie_tether *nearest)
{
    const geli_pinning *pinning = &state->pinning;
    for (uint32_t slot = 0; slot < state->shape->skin_count; slot++)
        nearest[slot] = (geli_tie_tether){.reach = FLT_MAX};
    for (uint32_t i = 0; i < pinning->fixed_count; i++)
        nearest[pinning->fixed[i].particle] = (geli_tie_tether){GEL_NONE, pinning->fixed[i].particle, 0};
    for (uint32_t owner = 0, i = 0; i < pinning->tie_count; owner++)
        for (; i < pinning->tie_ends[owner]; i++)
            if (owner != set)
                nearest[pinning->ties[i].particles[0]] = (geli_tie_tether){owner, i, 0};
    spread_along_edges(state->shape, nearest);
}

bool geli_find_tie_tethers(geli_state *state)
{
    geli_pinning *pinning = &state->pinning;
    pinning->tethers = geli_arena_alloc(&pinning->arena, pinning->tie_count, sizeof *pinning->tethers);
    geli_tie_tether *nearest = geli_arena_alloc(&pinning->arena, state->shape->skin_count, sizeof *nearest);
    for (uint32_t set = 0, i = 0; nearest && i < pinning->tie_count; set++) {
        if (i < pinning->tie_ends[set])
            find_nearest(state, set, nearest);
        for (; i < pinning->tie_ends[set]; i++)
            pinning->tethers[i] = nearest[pinning->ties[i].particles[0]];
    }
    geli_arena_free(&pinning->arena, nearest);
    return !pinning->arena.failed;
}
