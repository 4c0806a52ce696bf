/* The grab: springs from a patch of skin to a handle that follows the mouse. */
#ifndef GELATIN_WORLD_EFFECTS_GRAB_H
#define GELATIN_WORLD_EFFECTS_GRAB_H

#include "world/body/body.h"

/* Takes hold of a particle of the mesh and the patch round it. */
void geli_grab_begin(geli_body *body, uint32_t particle);
void geli_grab_release(geli_state *state);
void geli_plan_grab(geli_body *body);
void geli_scale_grab(geli_grab *grab, float factor);

#endif
