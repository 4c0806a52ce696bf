/* What a body loses each frame beyond drag: its wobble, its rebound from fixed things, and its last slow roll. */
#ifndef GELATIN_WORLD_EFFECTS_DAMPING_H
#define GELATIN_WORLD_EFFECTS_DAMPING_H

#include "world/body/body.h"

/* Notes the motion that geli_damp compares with. */
void geli_plan_damping(geli_body *body);
void geli_damp(geli_body *body, const gel_world_def *world);

#endif
