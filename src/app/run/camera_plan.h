/* Tells the camera what a run's commands are going to do, so that its opening view can last. */
#ifndef GELATIN_APP_RUN_CAMERA_PLAN_H
#define GELATIN_APP_RUN_CAMERA_PLAN_H

#include "app/run/viewport.h"

/* Call once the untimed commands have run. It sets the viewport's growth, and logs the colliders that will move. */
void camera_plan(viewport *viewport, bool interactive);

#endif
