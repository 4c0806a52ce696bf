#include "app/run/headless.h"

#include <inttypes.h>

#include "app/run/frame.h"
#include "app/run/progress.h"
#include "app/run/signals.h"

/* GL that will not start is reported before the run, unless the pictures may be drawn without it. */
static bool is_sure_to_need_gl(const run *run)
{
    const script *schedule = &run->player.schedule;
    for (size_t i = run->player.next_scheduled; i < schedule->count; i++) {
        command_id id = schedule->items[i].command.id;
        if (id == COMMAND_QUALITY || id == COMMAND_TRACE || id == COMMAND_VIEW)
            return false;
    }
    return run->renders && !cpu_renderer_draws(&run->player.view);
}

void headless_loop(run *run)
{
    gel_error error;
    if (is_sure_to_need_gl(run) && !graphics_start(&run->viewport.graphics, &error)) {
        run_fail(run, &error);
        return;
    }
    progress progress = progress_start(run);
    run->viewport.graphics.progress = (trace_progress){progress_tracing, &progress};
    progress_line_begin(&run->logger.progress, run->viewport.lookahead ? "planning" : "simulating",
                        run->viewport.lookahead ? "the camera" : "the first frames");
    while (!run->ended && !signal_caught()) {
        frame_advance(run);
        if (!run->ended)
            progress_frame_done(&progress);
    }
    run->viewport.graphics.progress = (trace_progress){0};
    progress_line_show(&run->logger.progress, NULL);
    if (!run->ended)
        log_message(&run->logger, LOG_WARNING, "interrupted after %" PRId64 " frames; finishing the outputs",
                    run->player.frame + 1);
    outputs_finish(&run->outputs);
}
