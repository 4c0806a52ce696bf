/* What a body loses each frame: its wobble, its rebound from fixed things, and its last slow rocking. */
#include "world/body/body.h"

/* m/s for a body of 1 m. A slower rebound is part of the wobble, and is left alone; slower motion on a support is
 * rocking. */
#define SLOW 0.25f

/* m/s² beyond its weight at which a contact counts as a full knock. */
#define KNOCK 10.0f

static float share_a_frame(float rate)
{
    return rate * FRAME_SECONDS / (1 + rate * FRAME_SECONDS);
}

static bool is_loose_solid(const geli_body *body)
{
    const geli_state *state = &body->state;
    return geli_has_core(state->shape) && state->pinning.pin_count == 0 && state->grab.slot_count == 0;
}

void geli_plan_damping(geli_body *body)
{
    if (is_loose_solid(body))
        body->plan.motion_from = gel_find_rigid_motion(body->state.particles, body->state.shape->slot_count);
}

/* Each lump is damped by itself, or one at rest would slow another's fall. */
static void damp_components(geli_body *body, float wobble, float spin)
{
    gel_particle *particles = body->state.particles;
    const geli_components *components = &body->state.shape->core.components;
    if (components->count == 0)
        gel_damp_wobble(particles, body->state.shape->slot_count, wobble, spin);
    for (uint32_t component = 0; component < components->count; component++) {
        const uint32_t *slots = components->slots + components->start[component];
        uint32_t count = components->start[component + 1] - components->start[component];
        for (uint32_t i = 0; i < count; i++)
            body->component[i] = particles[slots[i]];
        gel_damp_wobble(body->component, count, wobble, spin);
        for (uint32_t i = 0; i < count; i++)
            particles[slots[i]] = body->component[i];
    }
}

/* Gelatin is wet, and clings to what it lands on: it wobbles far more than it bounces or tumbles. Damping the wobble
 * enough to stop those would lose all three, so they are taken from the motion of the whole. Returns the share of the
 * spin to take. */
static float damp_on_support(geli_body *body, const gel_world_def *world, float wobble)
{
    geli_state *state = &body->state;
    gel_vec3 velocity =
        vec_scale(gel_find_rigid_motion(state->particles, state->shape->slot_count).move, 1 / state->dt);
    float slow = SLOW * sqrtf(state->size),
          contact_damping = body->plan.grounded ? share_a_frame(body->params.contact_damping) : 0;
    gel_vec3 push = vec_add_scaled(vec_add_scaled(velocity, body->plan.motion_from.move, -1 / state->dt),
                                   world->gravity, -FRAME_SECONDS);
    gel_vec3 loss = vec_scale(vec_unit(push), max_f(vec_dot(velocity, vec_unit(push)) - slow, 0) * contact_damping / 2);
    if (world->damping == GEL_AUTO && !vec_is_zero(world->gravity))
        loss = vec_add_scaled(loss, velocity, wobble * max_f(1 - vec_length(velocity) / slow, 0));
    if (!vec_is_zero(loss))
        gel_change_moves(state->particles, state->shape->slot_count, 1, vec_scale(loss, -state->dt));
    float beyond_weight = vec_length(push) / FRAME_SECONDS - vec_length(world->gravity);
    return max_f(wobble, contact_damping * clamp(beyond_weight / KNOCK, 0, 1));
}

/* In free flight only drag may slow a spin, so what the substeps lost of it is put back. */
static void keep_spin(geli_body *body)
{
    float kept = 1;
    for (uint32_t i = 0; i < body->plan.substeps; i++)
        kept /= 1 + body->plan.motion.damping * body->state.dt;
    gel_restore_spin(body->state.particles, body->state.shape->slot_count,
                     vec_scale(body->plan.motion_from.spin, kept));
}

void geli_damp(geli_body *body, const gel_world_def *world)
{
    /* Spin is damped only in contact, where a jelly would otherwise rock on. */
    float wobble = share_a_frame(body->params.internal_damping), spin = 0;
    if (body->state.supported)
        spin = is_loose_solid(body) ? damp_on_support(body, world, wobble) : wobble;
    else if (is_loose_solid(body) && !body->plan.motion.accelerations)
        keep_spin(body);
    if (wobble > 0)
        damp_components(body, wobble, spin);
}
