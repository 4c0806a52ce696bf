#include "app/run/progress.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/clock.h"

#define BAR_WIDTH 24
#define REDRAW_SECONDS 0.1

progress progress_start(run *run)
{
    double now = seconds_now();
    return (progress){run, pthread_self(), isatty(STDERR_FILENO), now, .start = now};
}

/* `done` is in frames, with any part of the one in hand. */
static void draw(progress *progress, double done)
{
    run *run = progress->run;
    double now = seconds_now();
    if (now < progress->drawn_at + REDRAW_SECONDS || done <= progress->start_frame)
        return;
    progress->drawn_at = now;
    int64_t frame = run->player.frame, last = run->last_frame, range_end = run->options->range.last;
    int64_t total =
        1 + (range_end >= frame && range_end < last && outputs_are_all_sequences(&run->outputs) ? range_end : last);
    double fraction = (done - progress->start_frame) / ((double)total - progress->start_frame);
    double left = (now - progress->start) * (1 / fraction - 1);
    char line[ANSWER_SIZE] = "[";
    for (int i = 0; i < BAR_WIDTH; i++)
        text_append(line, sizeof line, "%c", i < fraction * BAR_WIDTH ? '#' : '.');
    text_append(line, sizeof line, "] frame %" PRId64 " of %" PRId64 ", %.0f %s left", frame + 1, total,
                left > 120 ? left / 60 : left, left > 120 ? "min" : "s");
    progress_line_show(&run->logger.progress, line);
}

void progress_frame_done(progress *progress)
{
    if (progress->shown)
        draw(progress, (double)progress->run->player.frame + 1);
}

bool progress_tracing(void *user, float fraction)
{
    progress *progress = user;
    if (!progress->shown || !pthread_equal(pthread_self(), progress->thread))
        return true;
    double done = (double)progress->run->player.frame + fraction;
    if (!progress->tracing) {
        progress->tracing = true;
        progress->start = seconds_now();
        progress->start_frame = done;
    }
    draw(progress, done);
    return true;
}
