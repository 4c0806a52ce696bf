/* --watch: reloads the run's inputs when they are saved. */
#ifndef GELATIN_APP_WINDOW_WATCH_H
#define GELATIN_APP_WINDOW_WATCH_H

#include "app/run/run.h"

#define WATCH_SECONDS 0.15

/* Call every WATCH_SECONDS. A file counts as saved once it has stopped changing. True if any was saved. */
bool watch_inputs(run *run);

#endif
