/* The squash command. A plate comes down to the body, presses it against the floor or whatever height it rests at, and
 * lifts away. */
#ifndef GELATIN_WORLD_EFFECTS_PRESS_H
#define GELATIN_WORLD_EFFECTS_PRESS_H

#include "world/body/body.h"

/* `fraction` is of the body's present height. */
void geli_press_begin(geli_body *body, float fraction);
void geli_plan_press(geli_body *body, const gel_world_def *world);
void geli_end_press(geli_body *body);
void geli_scale_press(geli_press *press, gel_vec3 pivot, float factor);

/* The plate, for drawing. */
gel_box geli_press_plate_box(const geli_body *body);

#endif
