/* The starter pins of a model with no faces: ropes, loops and nets. */
#ifndef GELATIN_WORLD_BODY_ROPE_PINS_H
#define GELATIN_WORLD_BODY_ROPE_PINS_H

#include "world/body/state.h"

/* Of the height: what the top and the bottom pin sets hold. */
#define PIN_END_FRACTION 0.04f

/* `selected` comes with the model's top marked, and is changed for each part that would not hang from that. A level
 * rope gets an end, a level loop one point, a level net two corners, and a lower part its own top. False if memory
 * runs out. */
bool geli_hang_ropes(const geli_state *state, bool *selected);

#endif
