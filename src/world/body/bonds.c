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

void geli_solve_joints(geli_body *body, float length)
{
    geli_state *state = &body->state;
    const geli_core *core = &state->shape->core;
    gel_tuning tuning = {state->dt, length, 1 / (body->physique.core_young * core->cell_size * state->size), false};
    for (uint32_t i = 0; i < core->lumps.joint_count; i++) {
        geli_strain_gauge *gauge = &state->gauges[i];
        if (gauge->strained_frames >= BREAKING_FRAMES)
            continue;
        const geli_joint *joint = &core->lumps.joints[i];
        gel_vec3 force = gel_solve_bonds(core->lumps.bonds + joint->first, joint->count, state->particles, &tuning);
        gauge->load = vec_mix(gauge->load, force, SMOOTHING / (float)body->plan.substeps);
    }
}

void geli_wear_joints(geli_body *body)
{
    const geli_lumps *lumps = &body->state.shape->core.lumps;
    uint32_t wear = body->state.pinning.pin_count || body->state.hand.grip_count ? HELD_WEAR : 1;
    for (uint32_t i = 0; i < lumps->joint_count; i++) {
        geli_strain_gauge *gauge = &body->state.gauges[i];
        bool strained =
            !(vec_length(gauge->load) <= BREAKING_WEIGHT * 9.81f * lumps->joints[i].share * body->physique.mass);
        if (gauge->strained_frames < BREAKING_FRAMES)
            gauge->strained_frames = strained ? gauge->strained_frames + wear : 0;
    }
}
