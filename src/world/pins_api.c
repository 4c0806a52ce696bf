/* The public calls for pins and the hand. */
#include <stdio.h>
#include <string.h>

#include "world/world.h"

static gel_status find_group(const gel_mesh *mesh, const char *name, uint32_t *group, gel_error *error)
{
    for (*group = 0; name && *group < mesh->group_count; ++*group)
        if (strcmp(mesh->groups[*group].name, name) == 0)
            return GEL_OK;
    if (mesh->group_count == 0)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "%s has no groups", mesh->name);
    char names[256] = "";
    for (size_t i = 0, used = 0; i < mesh->group_count && used < sizeof names; i++)
        used += (size_t)snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "", mesh->groups[i].name);
    return geli_fail(error, GEL_ERROR_ARGUMENT, "%s has no group '%s'; it has %s", mesh->name, name ? name : "", names);
}

static gel_status mark_vertices(const gel_mesh *mesh, const gel_pins_def *def, bool *chosen, gel_error *error)
{
    for (uint32_t i = 0; i < def->vertex_count; i++) {
        uint32_t particle = gel_mesh_find_particle(mesh, def->vertices[i]);
        if (particle == GEL_NONE)
            return geli_fail(error, GEL_ERROR_ARGUMENT, "%s has no vertex %u in use", mesh->name, def->vertices[i]);
        chosen[particle] = true;
    }
    return GEL_OK;
}

static gel_status read_choice(const gel_mesh *mesh, const gel_pins_def *def, geli_pin_choice *choice, gel_error *error)
{
    if ((unsigned)def->set > GEL_PINS_BOX)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "there is no such pin set");
    if (def->set == GEL_PINS_AVERAGE && def->step == 0)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "average pins need a step of 1 or more");
    *choice = (geli_pin_choice){.set = def->set, .step = def->step};
    for (uint32_t axis = 0; axis < 3; axis++) {
        bool swapped = def->low[axis] > def->high[axis];
        choice->low[axis] = swapped ? def->high[axis] : def->low[axis];
        choice->high[axis] = swapped ? def->low[axis] : def->high[axis];
    }
    return def->set == GEL_PINS_GROUP ? find_group(mesh, def->group, &choice->group, error) : GEL_OK;
}

gel_status gel_body_set_pins(gel_world *world, gel_body handle, const gel_pins_def *given, gel_error *error)
{
    uint32_t index = geli_index_of(world, handle);
    if (index == GEL_NONE)
        return geli_no_such_body(error);
    geli_body *body = world->bodies[index];
    const gel_mesh *mesh = body->state.shape->mesh;
    gel_pins_def def = gel_default_pins_def(GEL_PINS_DEFAULT);
    if (given)
        geli_copy_def(&def, given);
    bool *chosen = geli_allocate_zeroed(&world->context, mesh->particle_count, sizeof *chosen);
    if (!chosen)
        return geli_out_of_memory(error);
    geli_pin_choice before = body->state.pin_choice;
    gel_status status = read_choice(mesh, &def, &body->state.pin_choice, error);
    if (status == GEL_OK && def.set == GEL_PINS_LIST)
        status = mark_vertices(mesh, &def, chosen, error);
    if (status == GEL_OK) {
        geli_choose_pins(body, chosen);
        status = geli_hold_particles(body, chosen) ? GEL_OK : geli_out_of_memory(error);
    }
    if (status != GEL_OK)
        body->state.pin_choice = before;
    geli_free(&world->context, chosen);
    return status;
}

static gel_status find_particle(const gel_world *world, gel_body handle, uint32_t particle, uint32_t *index,
                                gel_error *error)
{
    *index = geli_index_of(world, handle);
    if (*index == GEL_NONE)
        return geli_no_such_body(error);
    if (particle >= world->bodies[*index]->state.shape->mesh->particle_count)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "the body has no particle %u", particle);
    return GEL_OK;
}

gel_status gel_body_pin(gel_world *world, gel_body handle, uint32_t particle, bool held, gel_error *error)
{
    uint32_t index = 0;
    gel_status status = find_particle(world, handle, particle, &index, error);
    if (status != GEL_OK)
        return status;
    geli_body *body = world->bodies[index];
    uint32_t count = body->state.shape->mesh->particle_count;
    bool *chosen = geli_allocate_zeroed(&world->context, count, sizeof *chosen);
    if (!chosen)
        return geli_out_of_memory(error);
    geli_mark_pins(body, chosen, count);
    chosen[particle] = held;
    if (geli_hold_particles(body, chosen))
        body->state.pin_choice.set = GEL_PINS_LIST;
    else
        status = geli_out_of_memory(error);
    geli_free(&world->context, chosen);
    return status;
}

gel_status gel_world_grab(gel_world *world, gel_body handle, uint32_t particle, gel_error *error)
{
    uint32_t index = 0;
    gel_status status = find_particle(world, handle, particle, &index, error);
    if (status != GEL_OK)
        return status;
    gel_world_release(world);
    geli_grab_begin(world->bodies[index], particle);
    return GEL_OK;
}

gel_status gel_world_drag(gel_world *world, gel_vec3 target, gel_error *error)
{
    if (!vec_within(target, 1e6f))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "the hand must stay within 1000 km of the origin");
    for (uint32_t i = 0; i < world->body_count; i++)
        if (world->bodies[i]->state.grab.slot_count)
            world->bodies[i]->state.grab.target = target;
    return GEL_OK;
}

void gel_world_release(gel_world *world)
{
    for (uint32_t i = 0; i < world->body_count; i++)
        world->bodies[i]->state.grab.slot_count = 0;
}
