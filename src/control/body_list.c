#include "control/body_list.h"

void bodies_init(body_list *bodies)
{
    bodies->count = bodies->active = 0;
    bodies->default_def = gel_default_body_def();
    bodies->default_extras = (body_extras){.scale = 1};
}

uint32_t bodies_find(const body_list *bodies, gel_body body)
{
    for (uint32_t i = 0; body && i < bodies->count; i++)
        if (bodies->entries[i].body == body)
            return i;
    return body ? GEL_NONE : NEW_BODIES;
}

gel_body body_handle(const body_list *bodies, uint32_t index)
{
    return index == NEW_BODIES ? 0 : bodies->entries[index].body;
}

uint32_t bodies_active(const body_list *bodies)
{
    return bodies->count ? bodies->active : NEW_BODIES;
}

gel_body_def body_def_of(const body_list *bodies, const gel_world *world, uint32_t index, bool resolved)
{
    gel_body_def def = bodies->default_def;
    if (index != NEW_BODIES)
        gel_body_get_def(world, bodies->entries[index].body, resolved, &def);
    return def;
}

bool bodies_remove(body_list *bodies, gel_world *world, uint32_t index, gel_error *error)
{
    if (index >= bodies->count)
        return set_error(error, GEL_ERROR_ARGUMENT, "there is no body to remove");
    if (gel_world_remove_body(world, bodies->entries[index].body, error) != GEL_OK)
        return false;
    bodies->count--;
    memmove(&bodies->entries[index], &bodies->entries[index + 1], (bodies->count - index) * sizeof(body_entry));
    bodies->active -= bodies->active > 0 && bodies->active >= bodies->count;
    return true;
}
