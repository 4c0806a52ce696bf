/* Decides how many fixed steps a window takes, so that time runs at the same rate whatever the frame rate. */
#ifndef GELATIN_APP_WINDOW_PACING_H
#define GELATIN_APP_WINDOW_PACING_H

#include <stdbool.h>

/* After a stall, no more than this much of the clock's time is made up. */
#define MAX_CATCHING_UP 0.5

typedef struct pacing {
    double time;
    double owed; /* frames; the part below 1 is how far the clock is into the next */

    /* Over the last second or so. */
    double pace;       /* frames stepped against those asked for */
    double frame_rate; /* pictures a second */
    double since, asked, stepped, drawn;
} pacing;

/* Also for when a pause ends. */
pacing pacing_start(double now);

/* Adds the frames that have fallen due at this speed. */
void pacing_tick(pacing *pacing, double now, double speed);

/* Takes one of them, if there is one. */
bool pacing_take(pacing *pacing);

/* Lets go of those that there was no time for, which slows time and changes no result. */
void pacing_give_up(pacing *pacing);

void pacing_drew(pacing *pacing);

#endif
