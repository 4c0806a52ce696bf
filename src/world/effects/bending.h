/* A shell's bending: how often its forces are found, and with which stencils. */
#ifndef GELATIN_WORLD_EFFECTS_BENDING_H
#define GELATIN_WORLD_EFFECTS_BENDING_H

#include "world/body/body.h"

/* Builds the wide plate, if the usual substep is too long for the shape's own. False if memory runs out. */
bool geli_reserve_bending(geli_body *body, const gel_world_def *world);

void geli_plan_bending(geli_body *body);

#endif
