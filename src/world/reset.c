/* gel_world_reset: every body goes back to its start, and tears and cuts heal. */
#include "base/error.h"
#include "world/body/pose.h"
#include "world/body_list.h"
#include "world/shape_cache.h"
#include "world/sleep_islands.h"

static geli_shape *untorn_shape(const geli_state *state)
{
    return state->shape->untorn ? state->shape->untorn : state->shape;
}

static geli_body *restart(gel_world *world, const geli_body *body)
{
    geli_state state = body->state;
    if (state.shape->untorn)
        state.rest_revision = ++world->last_id;
    return geli_body_at_start(&world->context, &state, untorn_shape(&state), body);
}

/* A piece's settings, but for those that a whole was built with. */
static gel_body_def healed_def(gel_body_def def, const gel_body_def *whole)
{
    def.size = whole->size;
    def.base = whole->base;
    def.keep_clear = whole->keep_clear;
    def.z_up = whole->z_up;
    def.angles = whole->angles;
    def.remesh = whole->remesh;
    def.subdivide = whole->subdivide;
    def.detail = whole->detail;
    def.glue = whole->glue;
    def.clip = whole->clip;
    return def;
}

static geli_body *heal(gel_world *world, const geli_state *piece)
{
    geli_state state = piece->whole->state;
    state.id = piece->id;
    state.def = healed_def(piece->def, &state.def);
    state.rest_revision = ++world->last_id;
    state.sleep_island = 0;
    geli_shape_key key = geli_shape_key_for(&state.def, state.shape->key.source);
    geli_shape *shape = geli_same_shape_key(&key, &state.shape->key) ? geli_shape_retain(untorn_shape(&state)) : NULL;
    bool ready = (shape || geli_find_shape(world, key, &shape, NULL) == GEL_OK) &&
                 (state.standing_stiffness > 0 || geli_find_standing_stiffness(world, &state, shape, NULL) == GEL_OK);
    geli_body *before = ready ? geli_body_copy(&piece->whole->state) : NULL;
    geli_body *healed = before ? geli_body_at_start(&world->context, &state, shape, before) : NULL;
    geli_body_destroy(before);
    geli_shape_release(shape);
    return healed;
}

static bool is_a_later_piece(const gel_world *world, uint32_t index)
{
    const geli_whole *whole = world->bodies[index]->state.whole;
    for (uint32_t i = 0; whole && i < index; i++)
        if (world->bodies[i]->state.whole == whole)
            return true;
    return false;
}

gel_status gel_world_reset(gel_world *world, gel_error *error)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->body_count; i++) {
        const geli_body *body = world->bodies[i];
        if (is_a_later_piece(world, i))
            continue;
        world->work_list[count] = body->state.whole ? heal(world, &body->state) : restart(world, body);
        if (!world->work_list[count])
            return geli_abandon_work_list(world, count, error);
        count++;
    }
    geli_adopt_work_list(world, count);
    geli_wake_all(world);
    return GEL_OK;
}
