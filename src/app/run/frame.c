#include "app/run/frame.h"

#include "app/run/dispatch.h"

static bool step_simulation(run *run, gel_error *error)
{
    bool interpolate = outputs_need_interpolation(&run->outputs, run->player.frame) ||
                       (run->renders && run->player.view.blur > 0) || (!run->headless && run->player.speed < 1);
    return viewport_begin_step(&run->viewport, interpolate, error) && player_advance(&run->player, error);
}

static bool quit_is_due(const player *player)
{
    const script *schedule = &player->schedule;
    for (size_t i = player->next_scheduled; i < schedule->count && schedule->items[i].command.frame <= player->frame;
         i++)
        if (schedule->items[i].command.id == COMMAND_QUIT)
            return true;
    return false;
}

/* An interactive run goes on whatever becomes of its outputs. Any other exists only for them. */
static void write_outputs(run *run)
{
    bool healthy = outputs_write_frame(&run->outputs);
    bool done_early = options_name_an_output(run->options) && outputs_are_complete(&run->outputs) &&
                      run->player.frame < run->last_frame;
    if (!run->interactive && (!healthy || done_early))
        run->ended = true;
}

void frame_advance(run *run)
{
    gel_error error;
    if (!step_simulation(run, &error)) {
        run_fail(run, &error);
        run->ended = true;
        return;
    }
    notices_report(&run->notices, &run->player, &run->logger);
    if (run->renders) {
        viewport_update_camera(&run->viewport);
        viewport_update_charts(&run->viewport);
    }
    write_outputs(run);

    /* Outputs end before the last frame's commands run, unless one is `quit`: a replay must include those before it. */
    bool last = run->player.frame == run->last_frame;
    if (last && !quit_is_due(&run->player))
        outputs_finish(&run->outputs);
    dispatch_due_commands(run);
    run->ended = run->ended || last;
}
