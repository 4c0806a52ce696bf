/* Seconds on a monotonic clock, for profiling and pacing. It never affects a result. */
#ifndef GELATIN_BASE_CLOCK_H
#define GELATIN_BASE_CLOCK_H

#include "base/system.h"

static inline double seconds_now(void)
{
    return geli_clock_seconds();
}

#endif
