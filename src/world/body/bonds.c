/* A model of several lumps. Joints keep close lumps arranged as they were modelled through a knock, and let go under a
 * lasting load: a stack of coins lands as one, and a part that hangs or is pulled comes away. */
#include "world/body/body.h"

/* A joint breaks when its load, smoothed by this share a frame, has been over this share of the lighter lump's weight
 * on Earth for this many frames in a row. */
#define SMOOTHING 0.1f
#define BREAKING_WEIGHT 0.3f
enum {
    BREAKING_FRAMES = 36,
    HELD_WEAR = 12 /* frames counted for one, while pins or the hand make it plain that the load will last */
};

void geli_solve_bond_groups(geli_body *body, float length)
{
    geli_state *state = &body->state;
    const geli_core *core = &state->shape->core;
    gel_tuning tuning = {state->dt, length, 1 / (body->params.core_young * core->cell_size * state->size), false};
    for (uint32_t i = 0; i < core->components.bond_group_count; i++) {
        geli_bond_state *bond_state = &state->bond_states[i];
        if (bond_state->strained_frames >= BREAKING_FRAMES)
            continue;
        const geli_bond_group *group = &core->components.bond_groups[i];
        gel_vec3 force =
            gel_solve_bonds(core->components.bonds + group->first, group->count, state->particles, &tuning);
        bond_state->load = vec_mix(bond_state->load, force, SMOOTHING / (float)body->plan.substeps);
    }
}

void geli_wear_bonds(geli_body *body)
{
    const geli_components *components = &body->state.shape->core.components;
    uint32_t wear = body->state.pinning.pin_count || body->state.grab.slot_count ? HELD_WEAR : 1;
    for (uint32_t i = 0; i < components->bond_group_count; i++) {
        geli_bond_state *bond_state = &body->state.bond_states[i];
        bool strained = !(vec_length(bond_state->load) <=
                          BREAKING_WEIGHT * 9.81f * components->bond_groups[i].mass_fraction * body->params.mass);
        if (bond_state->strained_frames < BREAKING_FRAMES)
            bond_state->strained_frames = strained ? bond_state->strained_frames + wear : 0;
    }
}
