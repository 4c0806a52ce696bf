/* One frame of a run: the loop body that the window, --live and the headless loop share. */
#ifndef GELATIN_APP_RUN_FRAME_H
#define GELATIN_APP_RUN_FRAME_H

#include "app/run/run.h"

/* Steps the simulation (the first call makes frame 0 with no step), updates the camera, writes the frame to the
 * outputs, and runs the commands that are timed for it. */
void frame_advance(run *run);

#endif
