#include "world/effects/fields.h"

#include <gelatin/forces.h>

/* In body sizes: the radius within which an attraction fades to nothing. */
#define CORE_RADIUS 0.05f

/* The largest eddies, in m, are a few times the size of the usual body, so they both carry it and bend it. */
#define EDDY_SIZE 4.0f

/* Over its RMS. */
#define PEAK_TURBULENCE 2.0f

static bool has_fields(const gel_world_def *world)
{
    return world->attraction != 0 || world->turbulence > 0;
}

static gel_vec3 total_point_force(const geli_state *state)
{
    gel_vec3 total = vec_all(0);
    for (uint32_t i = 0; state->point_forces && i < state->shape->skin_count; i++)
        total = vec_add(total, state->point_forces[i]);
    return total;
}

float geli_field_strength(const geli_body *body, const gel_world_def *world)
{
    gel_vec3 force = vec_add(body->state.force, total_point_force(&body->state));
    return fabsf(world->attraction) + PEAK_TURBULENCE * world->turbulence + vec_length(force) / body->params.mass;
}

void geli_reserve_fields(geli_body *body, const gel_world_def *world)
{
    const geli_shape *shape = body->state.shape;
    if (body->state.point_forces || (has_fields(world) && !geli_has_core(shape)))
        geli_reserve_accelerations(body);
    if (has_fields(world) && !body->field_accelerations)
        body->field_accelerations =
            geli_arena_alloc(&body->scratch, shape->slot_count - geli_first_inertial_slot(shape), sizeof(gel_vec3));
}

/* Of the free particles, by mass. */
static gel_vec3 mean_acceleration(const gel_particle *particles, const gel_vec3 *accelerations, uint32_t count)
{
    gel_vec3 force = vec_all(0);
    float mass = FLT_MIN;
    for (uint32_t i = 0; i < count; i++) {
        float own = particles[i].inverse_mass > 0 ? 1 / particles[i].inverse_mass : 0;
        force = vec_add_scaled(force, accelerations[i], own);
        mass += own;
    }
    return vec_scale(force, 1 / mass);
}

/* Fields act on all of the mass: a shell's particles, or a solid's nodes. */
static void plan_fields(geli_body *body, const geli_step_context *step)
{
    const geli_state *state = &body->state;
    const gel_world_def *world = step->def;
    uint32_t first = geli_first_inertial_slot(state->shape), count = state->shape->slot_count - first;
    gel_fields fields = gel_default_fields();
    fields.time = geli_step_time(step);
    fields.seed = world->seed;
    fields.dt = state->dt;
    fields.duration = FRAME_SECONDS;
    fields.attractor = world->attractor;
    fields.attraction = world->attraction;
    fields.core_radius = CORE_RADIUS * state->size;
    fields.turbulence = world->turbulence;
    fields.eddy_size = EDDY_SIZE;
    gel_find_fields(&fields, state->particles + first, count, body->field_accelerations);
    body->frame.pull = mean_acceleration(state->particles + first, body->field_accelerations, count);
    body->frame.driven |= world->turbulence > 0;
    if (geli_has_core(state->shape)) {
        body->plan.node_accelerations = body->field_accelerations;
        return;
    }
    gel_vec3 *accelerations = geli_body_accelerations(body);
    for (uint32_t i = 0; i < count; i++)
        accelerations[i] = vec_add(accelerations[i], body->field_accelerations[i]);
}

void geli_plan_fields(geli_body *body, const geli_step_context *step)
{
    const geli_state *state = &body->state;
    if (has_fields(step->def))
        plan_fields(body, step);
    if (vec_is_zero(state->force) && !state->point_forces)
        return;
    body->frame.driven = true;
    body->frame.pull =
        vec_add_scaled(body->frame.pull, vec_add(state->force, total_point_force(state)), 1 / body->params.mass);
    body->plan.motion.gravity = vec_add_scaled(body->plan.motion.gravity, state->force, 1 / body->params.mass);
    gel_vec3 *accelerations = state->point_forces ? geli_body_accelerations(body) : NULL;
    for (uint32_t i = 0; accelerations && i < state->shape->skin_count; i++)
        accelerations[i] = vec_add_scaled(accelerations[i], state->point_forces[i], state->particles[i].inverse_mass);
}

void geli_clear_forces(geli_state *state)
{
    geli_arena_free(&state->arena, state->point_forces);
    state->point_forces = NULL;
    state->force = vec_all(0);
}
