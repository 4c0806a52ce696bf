/* The floor: a kinematic plane that stays at y = 0. */
#ifndef GELATIN_WORLD_EFFECTS_FLOOR_H
#define GELATIN_WORLD_EFFECTS_FLOOR_H

#include "world/body/body.h"

/* Whether there is a floor that the body may reach in this frame. */
bool geli_is_near_floor(const geli_body *body, const gel_world_def *world);
void geli_plan_floor(geli_body *body, const gel_world_def *world);

#endif
