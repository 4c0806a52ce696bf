#include "world/effects/bonds.h"

/* A group of bonds breaks when its load, smoothed by this fraction a frame, has been over this fraction of the lighter
 * component's weight on Earth for this many frames in a row. */
#define SMOOTHING 0.1f
#define BREAKING_WEIGHT 0.3f
enum {
    BREAKING_FRAMES = 36,
    HELD_WEAR = 12 /* frames counted for one, while pins or a grab make it plain that the load will last */
};

void geli_plan_bonds(geli_body *body)
{
    geli_state *state = &body->state;
    const geli_core *core = &state->shape->core;
    geli_plan *plan = &body->plan;
    if (core->components.bond_group_count == 0)
        return;
    plan->spring_groups = body->spring_groups;
    plan->spring_compliance = 1 / (body->params.core_young * core->cell_size * state->size);
    plan->load_smoothing = SMOOTHING / (float)plan->substeps;
    for (uint32_t i = 0; i < core->components.bond_group_count; i++) {
        const geli_bond_group *group = &core->components.bond_groups[i];
        if (state->bond_states[i].strained_frames < BREAKING_FRAMES)
            body->spring_groups[plan->spring_group_count++] =
                (geli_spring_group){core->components.bonds + group->first, group->count, &state->bond_states[i].load};
    }
}

void geli_wear_bonds(geli_body *body)
{
    const geli_components *components = &body->state.shape->core.components;
    uint32_t wear = geli_is_anchored(&body->state) || geli_is_grabbed(&body->state) ? HELD_WEAR : 1;
    for (uint32_t i = 0; i < components->bond_group_count; i++) {
        geli_bond_state *bond_state = &body->state.bond_states[i];
        bool strained = !(vec_length(bond_state->load) <=
                          BREAKING_WEIGHT * 9.81f * components->bond_groups[i].mass_fraction * body->params.mass);
        if (bond_state->strained_frames < BREAKING_FRAMES)
            bond_state->strained_frames = strained ? bond_state->strained_frames + wear : 0;
    }
}
