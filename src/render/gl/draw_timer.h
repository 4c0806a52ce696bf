/* Measures what a picture costs to draw, with no wait for the graphics card or the display. */
#ifndef GELATIN_RENDER_GL_DRAW_TIMER_H
#define GELATIN_RENDER_GL_DRAW_TIMER_H

#include <stdbool.h>

/* A zeroed one is ready. Every call needs the same GL context to be current. */
typedef struct draw_timer {
    unsigned queries[2]; /* the card's clock before and after */
    bool running, pending;
    double processor_seconds;
} draw_timer;

/* Call round the drawing of a whole picture, since the first may clear it. While one picture's result is still to be
 * taken, the next ones are not timed. */
void draw_timer_begin(draw_timer *timer);
void draw_timer_end(draw_timer *timer);

/* The longer of the card's time and this thread's, since they work side by side. False if no result has come. */
bool draw_timer_take(draw_timer *timer, double *seconds);

void draw_timer_free(draw_timer *timer);

#endif
