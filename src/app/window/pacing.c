#include "app/window/pacing.h"

#include <math.h>

#include <gelatin/world.h>

#define MEASURED_SECONDS 1.0

/* Whole frames that may be carried over, so that one slow step among quick ones costs no time. */
#define MAX_BACKLOG_FRAMES 3

pacing pacing_start(double now)
{
    return (pacing){.time = now, .interval_start = now, .real_time_factor = 1};
}

void pacing_tick(pacing *pacing, double now, double speed)
{
    double rate = speed * GEL_FRAME_RATE, elapsed = now - pacing->time;
    if (pacing->time - pacing->interval_start >= MEASURED_SECONDS) {
        pacing->real_time_factor = fmin(1, (pacing->frames_stepped + 1) / pacing->frames_due);
        pacing->frame_rate = pacing->pictures_drawn / (pacing->time - pacing->interval_start);
        pacing->interval_start = pacing->time;
        pacing->frames_due = pacing->frames_stepped = pacing->pictures_drawn = 0;
    }
    pacing->time = now;
    pacing->frames_due += elapsed * rate;
    pacing->accumulator += fmin(elapsed, MAX_CATCH_UP_SECONDS) * rate;
}

bool pacing_take_step(pacing *pacing)
{
    if (pacing->accumulator < 1)
        return false;
    pacing->accumulator--;
    pacing->frames_stepped++;
    return true;
}

void pacing_drop_backlog(pacing *pacing)
{
    pacing->accumulator = fmin(pacing->accumulator, MAX_BACKLOG_FRAMES);
}

void pacing_count_picture(pacing *pacing)
{
    pacing->pictures_drawn++;
}
