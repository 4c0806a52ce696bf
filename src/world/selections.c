#include "world/selections.h"

#include <stdio.h>

#include "base/error.h"
#include "base/versioned.h"
#include "world/body/pin_sets.h"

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

static gel_status mark_vertices(const gel_mesh *mesh, const gel_pins_def *def, uint8_t mark, uint8_t *map,
                                gel_error *error)
{
    for (uint32_t i = 0; i < def->vertex_count; i++) {
        uint32_t particle = gel_mesh_find_particle(mesh, def->vertices[i]);
        if (particle == GEL_NONE)
            return geli_fail(error, GEL_ERROR_ARGUMENT, "%s has no vertex %u in use", mesh->name, def->vertices[i]);
        map[particle] = mark;
    }
    return GEL_OK;
}

static gel_status read_def(const gel_mesh *mesh, const gel_pins_def *def, geli_pin_selection *selection,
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

gel_status geli_read_selection(const geli_body *body, const gel_pins_def *given, geli_pin_selection *selection,
                               uint8_t mark, uint8_t *map, gel_error *error)
{
    const gel_mesh *mesh = body->state.shape->mesh;
    gel_pins_def def = gel_default_pins_def(GEL_PINS_DEFAULT);
    if (given)
        geli_copy_def(&def, given);
    gel_status status = read_def(mesh, &def, selection, error);
    if (status != GEL_OK)
        return status;
    if (def.set == GEL_PINS_LIST)
        return mark_vertices(mesh, &def, mark, map, error);
    return geli_mark_selection(body, selection, mark, map) ? GEL_OK : geli_out_of_memory(error);
}
