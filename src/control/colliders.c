#include "control/colliders.h"

#include <string.h>

#include "control/model/clips.h"
#include "control/settings.h"

static gel_obstacle_def obstacle_def_of(const command *command, bool z_up)
{
    const value *values = command->values;
    gel_obstacle_def def = gel_default_obstacle_def(GEL_OBSTACLE_SPHERE);
    def.position = value_vector(&values[command->id == COMMAND_COLLIDER_MESH]);
    if (command->id == COMMAND_COLLIDER_SPHERE) {
        def.radius = (float)values[1].numbers[0];
    } else if (command->id == COMMAND_COLLIDER_BOX) {
        def.kind = GEL_OBSTACLE_BOX;
        def.extent = value_vector(&values[1]);
    } else if (command->id == COMMAND_COLLIDER_CYLINDER) {
        def.kind = GEL_OBSTACLE_CYLINDER;
        def.radius = (float)values[1].numbers[0];
        def.extent.z = (float)values[2].numbers[0];
    } else {
        def.kind = GEL_OBSTACLE_MESH;
        def.size = values[2].form == VALUE_GIVEN ? (float)values[2].numbers[0] : GEL_AUTO;
        def.z_up = z_up;
    }
    return def;
}

static bool add_collider(collider_list *colliders, gel_world *world, const command *command, collider_defaults defaults,
                         gel_error *error)
{
    gel_obstacle_def def = obstacle_def_of(command, defaults.z_up);
    const model *styled = command->model ? model_in_style(command->model, defaults.style, error) : NULL;
    def.mesh = styled ? styled->mesh : NULL;
    if ((command->model && !styled) || gel_world_add_obstacle(world, &def, error) != GEL_OK)
        return false;
    colliders->selected = colliders->count++;
    colliders->looks[colliders->selected] = (collider_look){0};
    return true;
}

bool colliders_check_selected(const collider_list *colliders, gel_error *error)
{
    return colliders->count ||
           set_error(error, GEL_ERROR_ARGUMENT, "there is no collider; add one first, after any load");
}

static bool remove_selected(collider_list *colliders, gel_world *world, gel_error *error)
{
    uint32_t index = colliders->selected;
    if (!colliders_check_selected(colliders, error) ||
        gel_obstacle_remove(world, gel_obstacle_look(world, index)->obstacle, error) != GEL_OK)
        return false;
    colliders->count--;
    memmove(&colliders->looks[index], &colliders->looks[index + 1], (colliders->count - index) * sizeof(collider_look));
    colliders->selected = colliders->count ? colliders->count - 1 : 0;
    return true;
}

static bool play(const collider_list *colliders, gel_world *world, const command *command, gel_error *error)
{
    if (!colliders_check_selected(colliders, error))
        return false;
    const gel_obstacle_view *view = gel_obstacle_look(world, colliders->selected);
    uint32_t clip = GEL_NONE;
    return clip_find(view->mesh, command->values[0].form == VALUE_GIVEN ? command->text : NULL, &clip, error) &&
           gel_obstacle_play(world, view->obstacle, clip, error) == GEL_OK;
}

void colliders_clear(collider_list *colliders, gel_world *world)
{
    gel_world_clear_obstacles(world);
    colliders->count = colliders->selected = 0;
}

bool colliders_apply(collider_list *colliders, gel_world *world, const command *command, collider_defaults defaults,
                     gel_error *error)
{
    switch (command->id) {
    case COMMAND_COLLIDER_NONE:
        colliders_clear(colliders, world);
        return true;
    case COMMAND_COLLIDER_REMOVE:
        return remove_selected(colliders, world, error);
    case COMMAND_COLLIDER_PLAY:
        return play(colliders, world, command, error);
    case COMMAND_COLLIDER_SELECT:
        return value_index(&command->values[0], colliders->count, "collider", "the scene", &colliders->selected, error);
    default:
        return add_collider(colliders, world, command, defaults, error);
    }
}

uint32_t colliders_find(const collider_list *colliders, const gel_world *world, gel_obstacle obstacle)
{
    for (uint32_t i = 0; i < colliders->count; i++)
        if (gel_obstacle_look(world, i)->obstacle == obstacle)
            return i;
    return GEL_NONE;
}

static collider_settings settings_of(const collider_list *colliders, const gel_world *world, uint32_t index)
{
    const gel_obstacle_view *view = gel_obstacle_look(world, index);
    collider_settings settings = {gel_default_target(), view->friction, colliders->looks[index]};
    gel_obstacle_get_target(world, view->obstacle, &settings.target);
    return settings;
}

collider_settings collider_read(const collider_list *colliders, const gel_world *world, uint32_t index)
{
    collider_settings settings = settings_of(colliders, world, index);
    settings.look.color = collider_color(&settings.look);
    settings.look.colored = true;
    return settings;
}

bool collider_write(collider_list *colliders, gel_world *world, uint32_t index, const command *command,
                    gel_error *error)
{
    gel_obstacle obstacle = gel_obstacle_look(world, index)->obstacle;
    collider_settings settings = settings_of(colliders, world, index);
    setting_write(&settings, command);
    gel_status status = GEL_OK;
    if (command->id == COMMAND_COLLIDER_FRICTION)
        status = gel_obstacle_set_friction(world, obstacle, settings.friction, error);
    else if (command_table[command->id].kind == KIND_SIMULATION)
        status = gel_obstacle_set_target(world, obstacle, &settings.target,
                                         !command->duration && command->id != COMMAND_COLLIDER_SPIN, error);
    if (status != GEL_OK)
        return false;
    settings.look.turned |= command->id == COMMAND_COLLIDER_ROTATE || command->id == COMMAND_COLLIDER_SPIN;
    colliders->looks[index] = settings.look;
    return true;
}
