/* What a run does before frame 0. */
#ifndef GELATIN_APP_RUN_SETUP_H
#define GELATIN_APP_RUN_SETUP_H

#include "app/run/run.h"

/* Schedules the plan and runs its untimed commands. Set `headless` and `interactive`, and plan the outputs first. It
 * writes no file. */
bool setup_scene(run *run, const script *plan, gel_error *error);

#endif
