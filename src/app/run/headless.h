/* The frame loop with no window. */
#ifndef GELATIN_APP_RUN_HEADLESS_H
#define GELATIN_APP_RUN_HEADLESS_H

#include "app/run/run.h"

/* Plays a run that has been set up, to its end or to a signal, and finishes its outputs. */
void headless_loop(run *run);

#endif
