#include "app/run/setup.h"

#include <math.h>

#include "app/cli/plan.h"
#include "app/run/dispatch.h"
#include "app/run/rehearsal.h"

/* A window's user may press + at any time. */
#define WINDOW_GROWTH 1.21

static bool shows_stages(const script *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        if (plan->items[i].command.id == COMMAND_VIEW && (plan->items[i].command.values[0].word == COLORING_STAGES ||
                                                          plan->items[i].command.values[0].form == VALUE_CYCLE))
            return true;
    return false;
}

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
static float planned_growth(const script *schedule, bool headless)
{
    double growth = headless ? 0 : WINDOW_GROWTH, scale = 1;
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

static bool create_players(run *run, const script *plan, gel_error *error)
{
    player_def def = {.context = &run->context, .arena = &run->arena, .profile = !run->headless || shows_stages(plan)};
    def.rewind_bytes = !run->headless || script_find(plan, COMMAND_REWIND) ? HISTORY_BYTES : 0;
    if (!player_create(&run->player, &def, error))
        return false;
    player_schedule(&run->player, plan, false);
    run->viewport.growth = planned_growth(&run->player.schedule, run->headless);
    if (!run->headless || !run->renders || run->last_frame == 0)
        return true;
    run->viewport.lookahead = camera_lookahead_create(&def, plan, run->last_frame, &run->viewport.obstacles, error);
    return run->viewport.lookahead != NULL;
}

/* These need a frame to act on, so with no @N they follow frame 0. */
static bool needs_a_frame(const command *command)
{
    return command->id == COMMAND_QUIT || command->id == COMMAND_SCREENSHOT || command->id == COMMAND_SAVE;
}

bool setup_scene(run *run, const script *plan, gel_error *error)
{
    run->last_frame = plan_last_frame(plan, run->options, run->headless);
    run->renders = !run->headless || outputs_need_pictures(&run->outputs) || script_find(plan, COMMAND_RECORD) ||
                   script_find(plan, COMMAND_SCREENSHOT);
    if (!outputs_plan_clips(&run->outputs, run->last_frame, error) || !create_players(run, plan, error))
        return false;
    for (timed_command due; player_take_due(&run->player, &due);) {
        if (needs_a_frame(&due.command)) {
            due.command.frame = 0;
            player_enqueue(&run->player, &due);
        } else if (!dispatch_timed_command(run, &due, error)) {
            return false;
        }
    }
    return rehearse(&run->player, error);
}
