/* A fixed-timestep accumulator: decides how many steps a window takes, so that simulated time runs at the same rate
 * whatever the frame rate. */
#ifndef GELATIN_APP_WINDOW_PACING_H
#define GELATIN_APP_WINDOW_PACING_H

#include <stdbool.h>

/* After a stall, no more than this much real time is made up. */
#define MAX_CATCH_UP_SECONDS 0.5

typedef struct pacing {
    double time;
    double accumulator; /* frames due; its fraction is how far real time is into the next */

    /* Over the last second or so. */
    double real_time_factor; /* frames stepped over frames due */
    double frame_rate;       /* pictures a second */
    double interval_start, frames_due, frames_stepped, pictures_drawn;
} pacing;

/* Also for when a pause ends. */
pacing pacing_start(double now);

/* Adds the frames that have fallen due at this speed. */
void pacing_tick(pacing *pacing, double now, double speed);

/* Takes one of them, if there is one. */
bool pacing_take_step(pacing *pacing);

/* Drops the frames that there was no time for, which slows time and changes no result. */
void pacing_drop_backlog(pacing *pacing);

void pacing_count_picture(pacing *pacing);

#endif
