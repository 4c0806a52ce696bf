/* Commands that mean "the other one" or "a little more", as keys do. */
#ifndef GELATIN_CONTROL_RELATIVE_H
#define GELATIN_CONTROL_RELATIVE_H

#include "control/player.h"

/* Turns `jiggle toggle` into `jiggle on`, `tilt` into `gravity`, and so on. Rewind and replay see only the results. */
void make_absolute(player *player, command *command);

#endif
