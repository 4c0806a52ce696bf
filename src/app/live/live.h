/* The loop of --live: no window, and a frame only when a line of standard input asks for one. */
#ifndef GELATIN_APP_LIVE_LIVE_H
#define GELATIN_APP_LIVE_LIVE_H

#include "app/run/run.h"

/* Runs until `quit`, the end of the input or a signal, and finishes the outputs. */
void live_loop(run *run);

#endif
