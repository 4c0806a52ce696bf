/* The public calls for pins and grabbing. */
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "world/body/pin_sets.h"
#include "world/body/pins.h"
#include "world/body_list.h"
#include "world/defs.h"
#include "world/effects/grab.h"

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

static gel_status mark_vertices(const gel_mesh *mesh, const gel_pins_def *def, bool *selected, gel_error *error)
{
    for (uint32_t i = 0; i < def->vertex_count; i++) {
        uint32_t particle = gel_mesh_find_particle(mesh, def->vertices[i]);
        if (particle == GEL_NONE)
            return geli_fail(error, GEL_ERROR_ARGUMENT, "%s has no vertex %u in use", mesh->name, def->vertices[i]);
        selected[particle] = true;
    }
    return GEL_OK;
}

static gel_status read_selection(const gel_mesh *mesh, const gel_pins_def *def, geli_pin_selection *selection,
                                 gel_error *error)
{
    if ((unsigned)def->set > GEL_PINS_BOX)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "there is no such pin set");
    if (def->set == GEL_PINS_AVERAGE && def->step == 0)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "average pins need a step of 1 or more");
    *selection = (geli_pin_selection){.set = def->set, .step = def->step};
    for (uint32_t axis = 0; axis < 3; axis++) {
        bool swapped = def->low[axis] > def->high[axis];
        selection->low[axis] = swapped ? def->high[axis] : def->low[axis];
        selection->high[axis] = swapped ? def->low[axis] : def->high[axis];
    }
    return def->set == GEL_PINS_GROUP ? find_group(mesh, def->group, &selection->group, error) : GEL_OK;
}

gel_status gel_body_set_pins(gel_world *world, gel_body handle, const gel_pins_def *given, gel_error *error)
{
    geli_body *body = geli_find_body(world, handle);
    if (!body)
        return geli_no_such_body(error);
    const gel_mesh *mesh = body->state.shape->mesh;
    gel_pins_def def = gel_default_pins_def(GEL_PINS_DEFAULT);
    if (given)
        geli_copy_def(&def, given);
    bool *selected = geli_allocate_zeroed(&world->context, mesh->particle_count, sizeof *selected);
    if (!selected)
        return geli_out_of_memory(error);
    geli_pin_selection before = body->state.pin_selection;
    gel_status status = read_selection(mesh, &def, &body->state.pin_selection, error);
    if (status == GEL_OK && def.set == GEL_PINS_LIST)
        status = mark_vertices(mesh, &def, selected, error);
    if (status == GEL_OK && !(geli_select_pins(body, selected) && geli_pin_particles(body, selected)))
        status = geli_out_of_memory(error);
    if (status != GEL_OK)
        body->state.pin_selection = before;
    geli_free(&world->context, selected);
    return status;
}

static gel_status check_particle(const geli_body *body, uint32_t particle, gel_error *error)
{
    if (!body)
        return geli_no_such_body(error);
    if (particle >= body->state.shape->mesh->particle_count)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "the body has no particle %u", particle);
    return GEL_OK;
}

gel_status gel_body_pin(gel_world *world, gel_body handle, uint32_t particle, bool held, gel_error *error)
{
    geli_body *body = geli_find_body(world, handle);
    gel_status status = check_particle(body, particle, error);
    if (status != GEL_OK)
        return status;
    uint32_t count = body->state.shape->mesh->particle_count;
    bool *selected = geli_allocate_zeroed(&world->context, count, sizeof *selected);
    if (!selected)
        return geli_out_of_memory(error);
    geli_mark_pins(body, selected, count);
    selected[particle] = held;
    if (geli_pin_particles(body, selected))
        body->state.pin_selection.set = GEL_PINS_LIST;
    else
        status = geli_out_of_memory(error);
    geli_free(&world->context, selected);
    return status;
}

gel_status gel_world_grab(gel_world *world, gel_body handle, uint32_t particle, gel_error *error)
{
    geli_body *body = geli_find_body(world, handle);
    gel_status status = check_particle(body, particle, error);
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
