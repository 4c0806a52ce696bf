#include "app/checks/limits.h"

#include "control/settings.h"

/* The fewest bodies that there can be. Pieces only add to them, and only the run can tell how far a rewind goes. */
static uint32_t bodies_after(const command *command, uint32_t before)
{
    switch (command->id) {
    case COMMAND_ADD:
        return before + 1;
    case COMMAND_REMOVE:
        return before - (before > 0);
    case COMMAND_LOAD:
        return 1;
    case COMMAND_CLEAR:
    case COMMAND_REWIND:
    case COMMAND_BACK:
    case COMMAND_BROWSE:
        return 0;
    default:
        return before;
    }
}

static bool take_beam(view_settings *view, const command *command, gel_error *error)
{
    if (command->id == COMMAND_CLEAR)
        *view = view_defaults();
    if (command->id != COMMAND_BEAM)
        return true;
    if (!view_can_take(view, command, error))
        return false;
    view_write(view, NULL, command);
    return true;
}

bool limits_check(const script *schedule, int64_t last_frame, gel_error *error)
{
    uint32_t bodies = 0;
    view_settings view = view_defaults();
    for (size_t i = 0; i < schedule->count; i++) {
        const timed_command *each = &schedule->items[i];
        if (last_frame != UNTIMED && each->command.frame > last_frame)
            break;
        bodies = bodies_after(&each->command, bodies);
        if (bodies > GEL_MAX_BODIES)
            set_error(error, GEL_ERROR_ARGUMENT, "a scene holds at most %d bodies", GEL_MAX_BODIES);
        if (bodies > GEL_MAX_BODIES || !take_beam(&view, &each->command, error))
            return timed_command_locate_error(each, error);
    }
    return true;
}
