#include "world/effects/shake.h"

#include "world/effects/quiver.h"

/* A frame. A mode that started at full strength would kick the body, and set loose parts drifting. */
#define FADE_STEP (1.0f / 20)

bool geli_is_shaken(const geli_state *state)
{
    const gel_body_def *def = &state->def;
    return ((def->jiggle || def->puff || def->experiment) && def->strength > 0) || !vec_is_zero(state->shake);
}

/* A flat solid has no thickness to strain, so it is shaken as a shell is. */
static bool shakes_by_force(const geli_state *state)
{
    return geli_is_shaken(state) && (!geli_has_core(state->shape) || state->shape->mesh->flat);
}

void geli_reserve_shake(geli_body *body)
{
    if (shakes_by_force(&body->state))
        geli_reserve_accelerations(body);
}

static float fade(float level, bool on)
{
    return clamp(level + (on ? FADE_STEP : -FADE_STEP), 0, 1);
}

/* A free body is shaken about its own centre of mass, so that it does not wander off. */
static void shake_particles(geli_body *body, const gel_context *context, const gel_modes *modes)
{
    const geli_state *state = &body->state;
    uint32_t count = state->shape->skin_count;
    gel_vec3 *accelerations = geli_body_accelerations(body);
    if (modes->puff != 0)
        gel_find_areas(context, state->shape->face_batches, state->particles, body->areas);
    gel_shake_particles(context, modes, state->shape->rest, body->areas, count, accelerations);
    gel_vec3 force = vec_all(0);
    float mass = 0;
    for (uint32_t i = 0; !geli_is_anchored(state) && i < count; i++) {
        force = vec_add_scaled(force, accelerations[i], 1 / state->particles[i].inverse_mass);
        mass += 1 / state->particles[i].inverse_mass;
    }
    gel_vec3 mean = mass > 0 ? vec_scale(force, 1 / mass) : force;
    float length = state->size * (mass > 0 ? body->params.mass / mass : 1);
    for (uint32_t i = 0; i < count; i++)
        accelerations[i] = vec_scale(vec_sub(accelerations[i], mean), length);
}

gel_modes geli_plan_shake(geli_body *body, const geli_step_context *step)
{
    geli_state *state = &body->state;
    const gel_body_def *def = &state->def;
    if (def->strength > 0)
        state->shake = vec(fade(state->shake.x, def->jiggle), fade(state->shake.y, def->puff),
                           fade(state->shake.z, def->experiment));
    else
        state->shake = vec_all(0);
    gel_modes modes = {geli_step_time(step), step->def->seed, def->strength * ease(state->shake.x),
                       def->strength * ease(state->shake.y), def->strength * ease(state->shake.z)};
    body->frame.driven |= geli_is_shaken(state);
    gel_modes forces = modes;
    if (geli_can_quiver(body) && !geli_has_core(state->shape))
        forces.jiggle = 0;
    if (shakes_by_force(state))
        shake_particles(body, step->context, &forces);
    return modes;
}

float geli_puff_growth(const geli_body *body, const gel_modes *modes)
{
    return body->state.shape->mesh->flat ? 1 : gel_puff_growth(modes);
}
