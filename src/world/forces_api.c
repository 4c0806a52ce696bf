/* The public calls for a body's velocity and the forces on it. */
#include "base/error.h"
#include "world/body_list.h"

#define MAX_SPEED 1e3f /* m/s */

/* m/s² that one call's force may give the body as a whole. */
#define MAX_ACCELERATION 1e5f

static gel_rigid_move rigid_move_of(const geli_state *state)
{
    uint32_t first = geli_first_inertial_slot(state->shape);
    return gel_find_rigid_move(state->particles + first, state->shape->slot_count - first);
}

gel_status gel_body_add_velocity(gel_world *world, gel_body handle, gel_vec3 velocity, gel_vec3 spin, gel_error *error)
{
    geli_body *body = geli_find_body(world, handle);
    if (!body)
        return geli_no_such_body(error);
    if (!vec_within(velocity, MAX_SPEED))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "a velocity must be within 1000 m/s along each axis");
    if (!vec_within(spin, GEL_MAX_SPIN))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "a spin must be within %d degrees a second", GEL_MAX_SPIN);
    geli_state *state = &body->state;
    gel_rigid_move added = {rigid_move_of(state).centre, vec_scale(velocity, state->dt),
                            vec_scale(spin, RADIANS_PER_DEGREE * state->dt)};
    gel_add_rigid_move(state->particles, state->shape->slot_count, &added);
    state->sleep_timer = 0;
    body->valid_parts = 0;
    return GEL_OK;
}

gel_status gel_body_get_velocity(gel_world *world, gel_body handle, gel_vec3 *velocity, gel_vec3 *spin)
{
    const geli_body *body = geli_find_body(world, handle);
    if (!body)
        return GEL_ERROR_ARGUMENT;
    gel_rigid_move whole = rigid_move_of(&body->state);
    if (velocity)
        *velocity = vec_scale(whole.move, 1 / body->state.dt);
    if (spin)
        *spin = vec_scale(whole.turn, 1 / (RADIANS_PER_DEGREE * body->state.dt));
    return GEL_OK;
}

gel_status gel_body_add_force(gel_world *world, gel_body handle, uint32_t particle, gel_vec3 force, gel_error *error)
{
    geli_body *body = geli_find_body(world, handle);
    gel_status status = geli_check_particle(body, particle == GEL_NONE ? 0 : particle, error);
    if (status != GEL_OK)
        return status;
    if (!vec_within(force, MAX_ACCELERATION * body->params.mass))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "a force must be within 100,000 m/s² times the body's mass");
    geli_state *state = &body->state;
    if (particle != GEL_NONE && !state->point_forces) {
        state->point_forces = geli_arena_zeroed(&state->arena, state->shape->skin_count, sizeof(gel_vec3));
        state->arena.failed = false; /* so that a later call can try again */
        if (!state->point_forces)
            return geli_out_of_memory(error);
    }
    gel_vec3 *total = particle == GEL_NONE ? &state->force : &state->point_forces[state->shape->slots[particle]];
    *total = vec_add(*total, force);
    state->sleep_timer = 0;
    return GEL_OK;
}
