/* The world's life and settings, and what acts on all of its bodies. */
#include "base/alloc.h"
#include "base/error.h"
#include "world/body_list.h"
#include "world/defs.h"
#include "world/sleep_islands.h"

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
    world->arena = geli_arena_start(&world->context);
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
    geli_adopt_work_list(world, 0);
    geli_contacts_destroy(world->contacts);
    geli_arena_clear(&world->arena);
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
        def.sleep != old->sleep || def.attraction != old->attraction || def.turbulence != old->turbulence ||
        (def.attraction != 0 && !vec_is_zero(vec_sub(def.attractor, old->attractor))))
        geli_wake_all(world);
    world->def = def;
    return GEL_OK;
}

gel_status gel_world_kick(gel_world *world, gel_vec3 velocity, gel_error *error)
{
    if (!vec_within(velocity, 1e3f))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "a kick must be within 1000 m/s along each axis");
    for (uint32_t i = 0; i < world->body_count; i++) {
        geli_state *state = &world->bodies[i]->state;
        gel_change_moves(state->particles, state->shape->slot_count, 1, vec_scale(velocity, state->dt));
        world->bodies[i]->valid_parts = 0;
    }
    geli_wake_all(world);
    return GEL_OK;
}
