/* A headless run's progress bar, with the time left. */
#ifndef GELATIN_APP_RUN_PROGRESS_H
#define GELATIN_APP_RUN_PROGRESS_H

#include <pthread.h>

#include "app/run/run.h"

typedef struct progress {
    run *run;
    pthread_t thread; /* the only one that may draw it */
    bool shown;       /* standard error is a terminal */
    double drawn_at;

    /* The pace is measured from here. That moves to the first traced picture, which dwarfs the frames before it. */
    double start, start_frame;
    bool tracing;
} progress;

progress progress_start(run *run);

/* Call after each frame. */
void progress_frame_done(progress *progress);

/* The `report` of a trace_progress whose `user` is a progress. */
bool progress_tracing(void *user, float fraction);

#endif
