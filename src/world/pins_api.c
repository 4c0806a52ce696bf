/* The public calls for pins and grabbing. */
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "world/body/pin_sets.h"
#include "world/body/pins.h"
#include "world/body_list.h"
#include "world/effects/grab.h"
#include "world/selections.h"

/* Makes set number `set` the last, with this selection. Those before it keep the pins that it does not take. */
static gel_status put_set(geli_body *body, uint32_t set, const gel_pins_def *def, bool may_be_empty, gel_error *error)
{
    geli_state *state = &body->state, before = *state;
    uint32_t count = state->shape->mesh->particle_count;
    uint8_t *map = set > 0 ? geli_pin_map(body, count) : geli_allocate_zeroed(&body->scratch.context, count, 1);
    if (!map)
        return geli_out_of_memory(error);
    for (uint32_t i = set; i < GEL_MAX_PIN_SETS; i++) {
        state->pin_sets[i] = (geli_pin_set){0};
        state->attached[i] = 0;
    }
    state->pin_set_count = set + 1;
    state->pin_sets[set].mover = geli_mover_at(vec_all(0), vec_all(0));
    gel_status status = geli_read_selection(body, def, &state->pin_sets[set].selection, (uint8_t)(set + 1), map, error);
    if (status == GEL_OK && !may_be_empty && !memchr(map, (int)set + 1, count))
        status = geli_fail(error, GEL_ERROR_ARGUMENT, "that pin set selects nothing");
    if (status == GEL_OK && !geli_pin_particles(body, map))
        status = geli_out_of_memory(error);
    if (status != GEL_OK)
        *state = before;
    geli_free(&body->scratch.context, map);
    return status;
}

gel_status gel_body_set_pins(gel_world *world, gel_body handle, const gel_pins_def *def, gel_error *error)
{
    geli_body *body = geli_find_body(world, handle);
    return body ? put_set(body, 0, def, true, error) : geli_no_such_body(error);
}

gel_status gel_body_add_pins(gel_world *world, gel_body handle, const gel_pins_def *def, uint32_t *added,
                             gel_error *error)
{
    geli_body *body = geli_find_body(world, handle);
    if (!body)
        return geli_no_such_body(error);
    geli_state *state = &body->state;
    uint32_t set = state->pin_set_count == 1 && !geli_is_anchored(state) ? 0 : state->pin_set_count;
    if (set == GEL_MAX_PIN_SETS)
        return geli_fail(error, GEL_ERROR_LIMIT, "a body holds at most %d pin sets", GEL_MAX_PIN_SETS);
    gel_status status = put_set(body, set, def, false, error);
    if (status != GEL_OK)
        return status;
    geli_settle_default_pins(body);
    if (added)
        *added = set;
    return GEL_OK;
}

static gel_status check_set(const geli_body *body, uint32_t set, gel_error *error)
{
    if (!body)
        return geli_no_such_body(error);
    if (set >= body->state.pin_set_count)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "the body has no such pin set");
    return GEL_OK;
}

gel_status gel_body_get_pin_target(const gel_world *world, gel_body handle, uint32_t set, gel_target *target)
{
    const geli_body *body = geli_find_body(world, handle);
    gel_status status = check_set(body, set, NULL);
    if (status == GEL_OK)
        geli_read_target(&body->state.pin_sets[set].mover, target);
    return status;
}

gel_status gel_body_set_pin_target(gel_world *world, gel_body handle, uint32_t set, const gel_target *target,
                                   gel_error *error)
{
    geli_body *body = geli_find_body(world, handle);
    gel_status status = check_set(body, set, error);
    if (status != GEL_OK)
        return status;
    if (geli_pin_is_attached(&body->state, set))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "these pins are attached to another body, which moves them");
    status = geli_write_target(&body->state.pin_sets[set].mover, target, error);
    if (status == GEL_OK)
        body->state.sleep_timer = 0;
    return status;
}

gel_status gel_body_attach(gel_world *world, gel_body handle, uint32_t set, gel_body other, gel_error *error)
{
    geli_body *body = geli_find_body(world, handle);
    gel_status status = check_set(body, set, error);
    if (status != GEL_OK)
        return status;
    if (other && !geli_find_body(world, other))
        return geli_no_such_body(error);
    if (other == handle)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "a body cannot be attached to itself");
    geli_state *state = &body->state, before = *state;
    if (other && !geli_is_anchored(state))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "the body has no pins to attach");
    state->attached[set] = other;
    state->pin_sets[set].mover = geli_mover_at(vec_all(0), vec_all(0));
    if (!geli_pin_again(body)) {
        *state = before;
        return geli_out_of_memory(error);
    }
    geli_settle_default_pins(body);
    return GEL_OK;
}

/* A new pin joins the first set. */
gel_status gel_body_pin(gel_world *world, gel_body handle, uint32_t particle, bool held, gel_error *error)
{
    geli_body *body = geli_find_body(world, handle);
    gel_status status = geli_check_particle(body, particle, error);
    if (status != GEL_OK)
        return status;
    uint8_t *map = geli_pin_map(body, body->state.shape->mesh->particle_count);
    if (!map)
        return geli_out_of_memory(error);
    uint32_t set = map[particle] ? map[particle] - 1u : 0;
    map[particle] = held ? (uint8_t)(set + 1) : 0;
    if (geli_pin_particles(body, map))
        body->state.pin_sets[set].selection.set = GEL_PINS_LIST;
    else
        status = geli_out_of_memory(error);
    geli_free(&world->context, map);
    return status;
}

gel_status gel_world_grab(gel_world *world, gel_body handle, uint32_t particle, gel_error *error)
{
    geli_body *body = geli_find_body(world, handle);
    gel_status status = geli_check_particle(body, particle, error);
    if (status != GEL_OK)
        return status;
    gel_world_release(world);
    geli_grab_begin(body, particle);
    return GEL_OK;
}

gel_status gel_world_drag(gel_world *world, gel_vec3 target, gel_error *error)
{
    if (!vec_within(target, 1e6f))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "the hand must stay within 1000 km of the origin");
    for (uint32_t i = 0; i < world->body_count; i++)
        if (geli_is_grabbed(&world->bodies[i]->state))
            world->bodies[i]->state.grab.target = target;
    return GEL_OK;
}

void gel_world_release(gel_world *world)
{
    for (uint32_t i = 0; i < world->body_count; i++)
        geli_grab_release(&world->bodies[i]->state);
}
