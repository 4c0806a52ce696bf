#include "app/run/headless.h"

#include <inttypes.h>
#include <unistd.h>

#include "app/run/frame.h"
#include "app/run/signals.h"
#include "base/clock.h"

#define BAR_WIDTH 24
#define PROGRESS_SECONDS 0.1

static void show_progress(run *run, double elapsed)
{
    int64_t done = run->player.frame + 1, total = run->last_frame + 1;
    double fraction = (double)done / (double)total, left = elapsed / fraction - elapsed;
    char line[ANSWER_SIZE] = "[";
    for (int i = 0; i < BAR_WIDTH; i++)
        text_append(line, sizeof line, "%c", i < fraction * BAR_WIDTH ? '#' : '.');
    text_append(line, sizeof line, "] frame %" PRId64 " of %" PRId64 ", %.0f %s left", done, total,
                left > 120 ? left / 60 : left, left > 120 ? "min" : "s");
    log_progress(&run->logger, line);
}

void headless_loop(run *run)
{
    gel_error error;
    if (run->renders && !graphics_start(&run->viewport.graphics, &error)) {
        run_fail(run, &error);
        return;
    }
    bool terminal = isatty(STDERR_FILENO);
    double start = seconds_now(), shown = start;
    while (!run->ended && !signal_caught()) {
        frame_advance(run);
        if (terminal && !run->ended && seconds_now() > shown + PROGRESS_SECONDS) {
            shown = seconds_now();
            show_progress(run, shown - start);
        }
    }
    log_progress(&run->logger, NULL);
    if (!run->ended)
        log_message(&run->logger, LOG_WARNING, "interrupted after %" PRId64 " frames; finishing the outputs",
                    run->player.frame + 1);
    outputs_finish(&run->outputs);
}
