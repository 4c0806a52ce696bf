/* The wind's drag and lift on a body's skin. */
#ifndef GELATIN_WORLD_EFFECTS_AERODYNAMICS_H
#define GELATIN_WORLD_EFFECTS_AERODYNAMICS_H

#include "world/body/body.h"

void geli_reserve_wind(geli_body *body, const gel_world_def *world);
void geli_plan_wind(geli_body *body, const geli_step_context *step);

#endif
