#include "app/run/setup.h"

#include "app/checks/limits.h"
#include "app/checks/rehearsal.h"
#include "app/cli/plan.h"
#include "app/run/camera_plan.h"
#include "app/run/dispatch.h"

static bool shows_stages(const script *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        if (plan->items[i].command.id == COMMAND_VIEW && (plan->items[i].command.values[0].word == COLORING_STAGES ||
                                                          plan->items[i].command.values[0].form == VALUE_CYCLE))
            return true;
    return false;
}

static bool create_players(run *run, const script *plan, gel_error *error)
{
    player_def def = {
        .context = &run->context, .arena = &run->arena, .profile = run->interactive || shows_stages(plan)};
    def.rewind_bytes = run->interactive || script_find(plan, COMMAND_REWIND) ? HISTORY_BYTES : 0;
    if (!player_create(&run->player, &def, error))
        return false;
    player_schedule(&run->player, plan, false);
    if (run->interactive || !run->renders || run->last_frame == 0)
        return true;
    run->viewport.lookahead = camera_lookahead_create(&def, plan, run->last_frame, error);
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
    run->renders = run->interactive || outputs_need_pictures(&run->outputs) || script_find(plan, COMMAND_RECORD) ||
                   script_find(plan, COMMAND_SCREENSHOT);
    for (size_t i = 0; i < plan->count; i++)
        if (!dispatch_check_tracing(run, &plan->items[i].command, error))
            return timed_command_locate_error(&plan->items[i], error);
    if (!outputs_plan_clips(&run->outputs, run->last_frame, error) || !create_players(run, plan, error) ||
        !limits_check(&run->player.schedule, run->last_frame, error))
        return false;
    for (timed_command due; player_take_due(&run->player, &due);) {
        if (needs_a_frame(&due.command)) {
            due.command.frame = 0;
            player_enqueue(&run->player, &due);
        } else if (!dispatch_timed_command(run, &due, error)) {
            return false;
        }
    }
    camera_plan(&run->viewport, run->interactive);
    progress_line_begin(&run->logger.progress, "checking", "the script");
    bool good = rehearse(&run->player, error);
    progress_line_show(&run->logger.progress, NULL);
    return good;
}
