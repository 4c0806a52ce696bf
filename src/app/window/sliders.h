/* What the panel's sliders show, and the commands that they send. */
#ifndef GELATIN_APP_WINDOW_SLIDERS_H
#define GELATIN_APP_WINDOW_SLIDERS_H

#include "app/run/run.h"

/* Fills in the sliders from the scene, and leaves `held` alone. */
void sliders_read(panel *panel, run *run);

void sliders_move(run *run, int index, double value);

#endif
