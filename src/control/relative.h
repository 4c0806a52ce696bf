/* Relative commands, which mean "the other one" or "a little more". Most keys send these. */
#ifndef GELATIN_CONTROL_RELATIVE_H
#define GELATIN_CONTROL_RELATIVE_H

#include "control/simulation.h"

/* The last values that `toggle` switched away from, which it brings back. A zeroed one has none. */
typedef struct toggled_values {
    value gravity, wind;
    quality quality; /* before `trace on` */
} toggled_values;

/* The state that a command is relative to. */
typedef struct relative_context {
    simulation *simulation;
    const view_settings *view;
    double speed;
    toggled_values *toggled;
    arena *arena; /* owns any pin set that is made */
} relative_context;

/* Turns `jiggle toggle` into `jiggle on`, `tilt` into `gravity`, and so on. Rewind and replay see only the results. */
void command_make_absolute(command *command, const relative_context *context);

#endif
