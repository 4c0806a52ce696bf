#include "world/body_list.h"

#include "base/error.h"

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

geli_body *geli_find_body(const gel_world *world, gel_body body)
{
    uint32_t index = geli_index_of(world, body);
    return index == GEL_NONE ? NULL : world->bodies[index];
}

gel_status geli_no_such_body(gel_error *error)
{
    return geli_fail(error, GEL_ERROR_ARGUMENT, "there is no such body");
}

gel_status geli_abandon_work_list(gel_world *world, uint32_t count, gel_error *error)
{
    while (count > 0)
        geli_body_destroy(world->work_list[--count]);
    return geli_out_of_memory(error);
}

void geli_adopt_work_list(gel_world *world, uint32_t count)
{
    while (world->body_count > 0)
        geli_body_destroy(world->bodies[--world->body_count]);
    for (; world->body_count < count; world->body_count++)
        world->bodies[world->body_count] = world->work_list[world->body_count];
    world->contacts_valid = false;
}

gel_status geli_check_particle(const geli_body *body, uint32_t particle, gel_error *error)
{
    if (!body)
        return geli_no_such_body(error);
    if (particle >= body->state.shape->mesh->particle_count)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "the body has no particle %u", particle);
    return GEL_OK;
}
