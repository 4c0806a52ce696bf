/* Seconds on a monotonic clock, for profiling and pacing. It never affects a result. */
#ifndef GELATIN_BASE_CLOCK_H
#define GELATIN_BASE_CLOCK_H

#include <time.h>

static inline double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
