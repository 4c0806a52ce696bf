/* The frame loop with a window. */
#ifndef GELATIN_APP_WINDOW_WINDOW_H
#define GELATIN_APP_WINDOW_WINDOW_H

#include "app/run/run.h"

/* Plays a run that has been set up until it ends or the window closes, and finishes its outputs. False if no window
 * could be opened. */
bool window_run(run *run, gel_error *error);

#endif
