/* The state of one run of the program. */
#ifndef GELATIN_APP_RUN_RUN_H
#define GELATIN_APP_RUN_RUN_H

#include "app/checks/notices.h"
#include "app/cli/options.h"
#include "app/run/outputs.h"
#include "app/run/viewport.h"
#include "control/bindings.h"

/* The state of a window that app commands set. --live heeds only `steps`, and other headless runs none of it. */
typedef struct controls {
    bool paused, panel, console, help, fullscreen;
    uint64_t steps; /* to take while paused */
} controls;

typedef struct run {
    const options *options;
    arena arena;
    logger logger;
    gel_context context;
    model_cache cache;

    player player;
    viewport viewport;
    outputs outputs;
    notices notices;
    bindings bindings;
    controls controls;

    bool headless;      /* there is no window */
    bool interactive;   /* a window, or --live: commands come as it runs, so it can pause, and outlasts a failure */
    bool renders;       /* pictures will be drawn, so the camera and the charts are kept up to date */
    int64_t last_frame; /* UNTIMED if no end is set */
    bool ended, failed;
    bool unheard;        /* standard output has failed, and that has been reported */
    const char *browsed; /* the last model that `browse` tried */
} run;

/* NULL on an error. The options must outlast it. */
run *run_create(const options *options, gel_error *error);
void run_destroy(run *run);

/* Reports an error that will make the exit status 1. */
void run_fail(run *run, const gel_error *error);

/* Whether the run or any of its outputs has failed. */
bool run_has_failed(const run *run);

#endif
