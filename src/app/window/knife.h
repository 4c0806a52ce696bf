/* Turns a stroke of the mouse into cuts. */
#ifndef GELATIN_APP_WINDOW_KNIFE_H
#define GELATIN_APP_WINDOW_KNIFE_H

#include "app/run/run.h"

/* Cuts each body that the stroke crosses, along the plane through it and the eye. The stroke is in pixels. */
void knife_cut(run *run, const projection *projection, const float from[2], const float to[2]);

#endif
