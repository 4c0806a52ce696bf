#include "control/pieces.h"

#include <gelatin/pieces.h>

bool pieces_make(body_list *bodies, gel_world *world, uint32_t index, const command *command, gel_error *error)
{
    body_entry *entry = &bodies->entries[index];
    gel_body_def def = body_def_of(bodies, world, index, false);
    uint32_t count = 0;
    gel_status status = command->id == COMMAND_SPLIT
                            ? gel_body_split(world, entry->body, &count, error)
                            : gel_body_cut(world, entry->body, value_vector(&command->values[0]),
                                           value_vector(&command->values[1]), &count, error);
    if (status != GEL_OK || count == 1)
        return status == GEL_OK;
    if (!entry->origin.family)
        entry->origin = (body_origin){entry->body, command->id == COMMAND_SPLIT, def};
    entry->extras.palette = entry->extras.palette ? entry->extras.palette : index + 1;
    for (; count > 1; count--, bodies->count++) {
        bodies->entries[bodies->count] = *entry;
        bodies->entries[bodies->count].body = gel_world_body(world, bodies->count);
    }
    return true;
}

void pieces_follow_reset(body_list *bodies, const gel_world *world)
{
    gel_body family = bodies->count ? bodies->entries[bodies->active].origin.family : 0;
    uint32_t kept = 0, active = bodies->active;
    for (uint32_t i = 0; i < bodies->count; i++) {
        body_entry entry = bodies->entries[i];
        if (entry.body != gel_world_body(world, kept))
            continue;
        if (i == active || (i < active && family && entry.origin.family == family))
            bodies->active = kept;
        if (!entry.origin.was_split)
            entry.origin.family = 0;
        bodies->entries[kept++] = entry;
    }
    bodies->count = kept;
}

bool pieces_gather(body_list *bodies, gel_world *world, uint32_t *index, gel_body_def *def, gel_error *error)
{
    body_entry own = bodies->entries[*index];
    *def = body_def_of(bodies, world, *index, false);
    if (!own.origin.family)
        return true;
    const body_entry *active = &bodies->entries[bodies->active];
    gel_body stays_active = active->origin.family == own.origin.family ? own.body : active->body;
    for (uint32_t i = bodies->count; i-- > 0;)
        if (bodies->entries[i].origin.family == own.origin.family && bodies->entries[i].body != own.body &&
            !bodies_remove(bodies, world, i, error))
            return false;
    *index = bodies_find(bodies, own.body);
    bodies->active = bodies_find(bodies, stays_active);
    bodies->entries[*index].origin.family = 0;
    *def = own.origin.def;
    return true;
}

bool pieces_split_again(body_list *bodies, gel_world *world, uint32_t index, gel_error *error)
{
    return !bodies->entries[index].origin.was_split ||
           pieces_make(bodies, world, index, &(command){.id = COMMAND_SPLIT}, error);
}
