#include "app/window/pacing.h"

#include <math.h>

#include <gelatin/world.h>

#define MEASURED_SECONDS 1.0

/* Whole frames that may be carried over, so that one slow step among quick ones costs no time. */
#define CARRIED_FRAMES 3

pacing pacing_start(double now)
{
    return (pacing){.time = now, .since = now, .pace = 1};
}

void pacing_tick(pacing *pacing, double now, double speed)
{
    double rate = speed * GEL_FRAME_RATE, elapsed = now - pacing->time;
    if (pacing->time - pacing->since >= MEASURED_SECONDS) {
        pacing->pace = fmin(1, (pacing->stepped + 1) / pacing->asked);
        pacing->frame_rate = pacing->drawn / (pacing->time - pacing->since);
        pacing->since = pacing->time;
        pacing->asked = pacing->stepped = pacing->drawn = 0;
    }
    pacing->time = now;
    pacing->asked += elapsed * rate;
    pacing->owed += fmin(elapsed, MAX_CATCHING_UP) * rate;
}

bool pacing_take(pacing *pacing)
{
    if (pacing->owed < 1)
        return false;
    pacing->owed--;
    pacing->stepped++;
    return true;
}

void pacing_give_up(pacing *pacing)
{
    pacing->owed = fmin(pacing->owed, CARRIED_FRAMES);
}

void pacing_drew(pacing *pacing)
{
    pacing->drawn++;
}
