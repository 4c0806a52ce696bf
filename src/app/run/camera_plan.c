#include "app/run/camera_plan.h"

#include <math.h>

#include "base/vector.h"

/* A window has room for its user to press + twice. */
#define WINDOW_GROWTH 1.21

/* Whether a camera that closed in on the bodies would hide what the command does, or be jolted by it. */
static bool wants_a_steady_camera(const command *command)
{
    switch (command->id) {
    case COMMAND_COLLIDER_SPIN:
    case COMMAND_PINS_SPIN:
        return true;
    case COMMAND_RESET:
    case COMMAND_SCALE:
    case COMMAND_INFLATE:
    case COMMAND_COLLIDER_MOVE:
    case COMMAND_COLLIDER_ROTATE:
    case COMMAND_PINS_MOVE:
    case COMMAND_PINS_ROTATE:
        return command->frame != UNTIMED;
    default:
        return false;
    }
}

/* As for camera_subject. */
static float planned_growth(const script *schedule, bool interactive)
{
    double growth = interactive ? WINDOW_GROWTH : 0, scale = 1;
    for (size_t i = 0; i < schedule->count; i++) {
        const command *each = &schedule->items[i].command;
        const value *value = &each->values[0];
        if (!wants_a_steady_camera(each))
            continue;
        scale *= each->id == COMMAND_SCALE ? value->numbers[0] : 1;
        double swelling = each->id == COMMAND_INFLATE && value->form == VALUE_GIVEN ? cbrt(value->numbers[0]) : 1;
        growth = fmax(fmax(growth, 1), scale * swelling);
    }
    return (float)fmin(growth, CAMERA_MAX_GROWTH);
}

/* Follows the selection through the colliders that the run starts with, until any is removed. */
static void log_moving_colliders(const player *player, obstacle_log *log)
{
    const collider_list *colliders = &player->simulation->colliders;
    uint32_t selected = colliders->selected;
    for (size_t i = player->next_scheduled; i < player->schedule.count; i++) {
        const command *each = &player->schedule.items[i].command;
        command_id id = each->id;
        if (id == COMMAND_COLLIDER_REMOVE || id == COMMAND_COLLIDER_NONE || id == COMMAND_LOAD || id == COMMAND_CLEAR)
            return;
        if (id == COMMAND_COLLIDER_SELECT)
            selected = (uint32_t)each->values[0].numbers[0] - 1;
        else if (command_has(each, TRAIT_COLLIDER) && command_has(each, TRAIT_SETTING))
            selected = GEL_NONE;
        else if (selected < colliders->count && command_has(each, TRAIT_COLLIDER) && wants_a_steady_camera(each))
            obstacle_log_mark(log, gel_obstacle_look(player->simulation->world, selected));
    }
}

static void log_spinning_colliders(const simulation *simulation, obstacle_log *log)
{
    for (uint32_t i = 0; i < simulation->colliders.count; i++)
        if (!vec_is_zero(collider_read(&simulation->colliders, simulation->world, i).target.spin))
            obstacle_log_mark(log, gel_obstacle_look(simulation->world, i));
}

void camera_plan(viewport *viewport, bool interactive)
{
    viewport->growth = planned_growth(&viewport->player->schedule, interactive);
    log_moving_colliders(viewport->player, &viewport->obstacles);
    log_spinning_colliders(viewport->player->simulation, &viewport->obstacles);
}
