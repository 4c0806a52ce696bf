/* The world's life and settings, and what acts on all of its bodies. */
#include "world/world.h"

/* A sleeping island wakes when its calm is broken; a waking one needs this many calm frames to sleep. */
enum {
    FRAMES_TO_SLEEP = 45
};

gel_status gel_world_create(const gel_context *context, const gel_world_def *given, gel_world **created,
                            gel_error *error)
{
    gel_world_def def;
    gel_status status = geli_read_world_def(given, &def, error);
    if (status != GEL_OK)
        return status;
    gel_world *world = geli_allocate_zeroed(context, 1, sizeof *world);
    if (!world)
        return geli_out_of_memory(error);
    world->context = world->serial = geli_context_copy(context);
    world->serial.schedule = NULL;
    world->def = def;
    world->contacts = geli_contacts_create(&world->context);
    if (!world->contacts) {
        geli_free(context, world);
        return geli_out_of_memory(error);
    }
    *created = world;
    return GEL_OK;
}

void gel_world_destroy(gel_world *world)
{
    if (!world)
        return;
    gel_world_clear_obstacles(world);
    geli_adopt_listed(world, 0);
    geli_contacts_destroy(world->contacts);
    gel_context context = world->context;
    geli_free(&context, world);
}

void gel_world_get_def(const gel_world *world, gel_world_def *def)
{
    geli_copy_def(def, &world->def);
}

gel_status gel_world_set_def(gel_world *world, const gel_world_def *given, gel_error *error)
{
    gel_world_def def;
    gel_status status = geli_read_world_def(given, &def, error);
    if (status != GEL_OK)
        return status;
    const gel_world_def *old = &world->def;
    if (!vec_is_zero(vec_sub(def.gravity, old->gravity)) || !vec_is_zero(vec_sub(def.wind, old->wind)) ||
        def.damping != old->damping || def.substeps != old->substeps || def.floor != old->floor ||
        def.sleep != old->sleep)
        geli_wake_all(world);
    world->def = def;
    return GEL_OK;
}

uint32_t gel_world_body_count(const gel_world *world)
{
    return world->body_count;
}

gel_body gel_world_body(const gel_world *world, uint32_t index)
{
    return index < world->body_count ? world->bodies[index]->state.id : 0;
}

/* Handles rise in the order that bodies were added. */
uint32_t geli_index_of(const gel_world *world, gel_body body)
{
    uint32_t low = 0, high = world->body_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (world->bodies[middle]->state.id < body)
            low = middle + 1;
        else
            high = middle;
    }
    return gel_world_body(world, low) == body && body != 0 ? low : GEL_NONE;
}

gel_status geli_no_such_body(gel_error *error)
{
    return geli_fail(error, GEL_ERROR_ARGUMENT, "there is no such body");
}

void geli_wake_all(gel_world *world)
{
    for (uint32_t i = 0; i < world->body_count; i++) {
        world->bodies[i]->state.sleep_timer = 0;
        world->bodies[i]->state.sleep_island = 0;
        world->bodies[i]->fresh_parts &= ~(uint32_t)VIEW_CLIPPED;
    }
}

static void sort_islands(gel_world *world, const uint32_t *touching, uint32_t pair_count, bool may_sleep)
{
    for (uint32_t i = 0; i < world->body_count; i++) {
        const geli_state *state = &world->bodies[i]->state;
        world->sleepers[i] = (gel_sleeper){may_sleep || state->sleep_island ? state->sleep_timer : 0,
                                           geli_index_of(world, state->sleep_island)};
    }
    gel_update_sleep(world->sleepers, world->body_count, touching, pair_count,
                     world->def.sleep ? FRAMES_TO_SLEEP : UINT32_MAX, world->scratch);
    for (uint32_t i = 0; i < world->body_count; i++) {
        geli_state *state = &world->bodies[i]->state;
        gel_body island = gel_world_body(world, world->sleepers[i].island);
        if (island && !state->sleep_island) {
            gel_change_moves(state->particles, state->shape->slot_count, 0, vec_all(0));
            world->bodies[i]->fresh_parts = 0;
        }
        /* A woken body gets time to find that its support has gone. */
        if (!island && state->sleep_island && state->sleep_timer > FRAMES_TO_SLEEP / 2)
            state->sleep_timer = FRAMES_TO_SLEEP / 2;
        state->sleep_island = island;
    }
}

void geli_wake_islands(gel_world *world)
{
    sort_islands(world, NULL, 0, false);
}

void geli_update_islands(gel_world *world, const uint32_t *touching, uint32_t pair_count)
{
    sort_islands(world, touching, pair_count, true);
}

gel_status geli_abandon_listed(gel_world *world, uint32_t count, gel_error *error)
{
    while (count > 0)
        geli_body_destroy(world->listed[--count]);
    return geli_out_of_memory(error);
}

void geli_adopt_listed(gel_world *world, uint32_t count)
{
    while (world->body_count > 0)
        geli_body_destroy(world->bodies[--world->body_count]);
    for (; world->body_count < count; world->body_count++)
        world->bodies[world->body_count] = world->listed[world->body_count];
    world->contacts_fresh = false;
}

gel_status gel_world_reset(gel_world *world, gel_error *error)
{
    for (uint32_t i = 0; i < world->body_count; i++) {
        const geli_body *body = world->bodies[i];
        geli_state state = body->state;
        geli_shape *shape = state.shape->untorn ? state.shape->untorn : state.shape;
        if (shape != state.shape)
            state.rest_revision = ++world->last_number;
        world->listed[i] = geli_body_at_start(&world->context, &state, shape, body);
        if (!world->listed[i])
            return geli_abandon_listed(world, i, error);
    }
    geli_adopt_listed(world, world->body_count);
    geli_wake_all(world);
    return GEL_OK;
}

gel_status gel_world_kick(gel_world *world, gel_vec3 velocity, gel_error *error)
{
    if (!vec_within(velocity, 1e3f))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "a kick must be within 1000 m/s along each axis");
    for (uint32_t i = 0; i < world->body_count; i++) {
        geli_state *state = &world->bodies[i]->state;
        gel_change_moves(state->particles, state->shape->slot_count, 1, vec_scale(velocity, state->dt));
        world->bodies[i]->fresh_parts = 0;
    }
    geli_wake_all(world);
    return GEL_OK;
}

const gel_body_view *gel_body_look(gel_world *world, gel_body body, uint32_t parts)
{
    uint32_t index = geli_index_of(world, body);
    if (index == GEL_NONE)
        return NULL;
    geli_step_context step = geli_step_context_of(world);
    geli_fill_view(world->bodies[index], &step, parts & (GEL_VIEW_NORMALS | GEL_VIEW_CORE));
    geli_clip_view(world, world->bodies[index]);
    return &world->bodies[index]->view;
}

const gel_world_view *gel_world_look(gel_world *world)
{
    world->view = (gel_world_view){
        .clock = world->clock, .obstacle_count = world->obstacle_count, .stage_seconds = world->stage_seconds};
    for (uint32_t i = 0; i < world->body_count; i++) {
        const geli_state *state = &world->bodies[i]->state;
        if (state->grab.slot_count) {
            world->view.grabbed = state->id;
            world->view.grabbed_particle = state->grab.particle;
            world->view.grab_target = state->grab.target;
        }
    }
    return &world->view;
}
