/* A model of several lumps. Joints keep close lumps arranged as they were modelled through a knock, and let go under a
 * lasting load: a stack of coins lands as one, and a part that hangs or is pulled comes away. */
#include "world/body.h"

/* A joint breaks when its load, smoothed by this share a frame, has been over this share of the lighter lump's weight
 * on Earth for this many frames in a row. */
#define SMOOTHING 0.1f
#define BREAKING_WEIGHT 0.3f
enum {
    BREAKING_FRAMES = 12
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
    for (uint32_t i = 0; i < lumps->joint_count; i++) {
        geli_strain_gauge *gauge = &body->state.gauges[i];
        bool strained =
            !(vec_length(gauge->load) <= BREAKING_WEIGHT * 9.81f * lumps->joints[i].share * body->physique.mass);
        if (gauge->strained_frames < BREAKING_FRAMES)
            gauge->strained_frames = strained ? gauge->strained_frames + 1 : 0;
    }
}

/* Each lump is damped by itself, or one at rest would slow another's fall. */
void geli_damp_lumps(geli_body *body, float wobble, float spin)
{
    gel_particle *particles = body->state.particles;
    const geli_lumps *lumps = &body->state.shape->core.lumps;
    if (lumps->count == 0)
        gel_damp_wobble(particles, body->state.shape->slot_count, wobble, spin);
    for (uint32_t lump = 0; lump < lumps->count; lump++) {
        const uint32_t *slots = lumps->slots + lumps->start[lump];
        uint32_t count = lumps->start[lump + 1] - lumps->start[lump];
        for (uint32_t i = 0; i < count; i++)
            body->lump[i] = particles[slots[i]];
        gel_damp_wobble(body->lump, count, wobble, spin);
        for (uint32_t i = 0; i < count; i++)
            particles[slots[i]] = body->lump[i];
    }
}
