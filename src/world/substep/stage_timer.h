/* Times the stages of a step while the world is profiled. */
#ifndef GELATIN_WORLD_SUBSTEP_STAGE_TIMER_H
#define GELATIN_WORLD_SUBSTEP_STAGE_TIMER_H

#include <gelatin/world.h>

#include "base/clock.h"

typedef struct geli_stage_timer {
    bool on;
    double lap_start;
    double seconds[GEL_STAGE_COUNT];
} geli_stage_timer;

static inline void geli_timer_start(geli_stage_timer *timer)
{
    if (timer->on)
        timer->lap_start = seconds_now();
}

/* Adds the time since the start, or since the last lap, to a stage. */
static inline void geli_timer_lap(geli_stage_timer *timer, gel_stage stage)
{
    if (!timer->on)
        return;
    double now = seconds_now();
    timer->seconds[stage] += now - timer->lap_start;
    timer->lap_start = now;
}

#endif
