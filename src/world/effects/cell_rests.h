/* The shapes that a solid's cells rest in, which combine plastic strain, inflation and the shake's strain. */
#ifndef GELATIN_WORLD_EFFECTS_CELL_RESTS_H
#define GELATIN_WORLD_EFFECTS_CELL_RESTS_H

#include <gelatin/forces.h>

#include "world/body/body.h"

void geli_reserve_cell_rests(geli_body *body);
void geli_plan_cell_rests(geli_body *body, const gel_context *context, const gel_modes *modes, float puff_growth);

/* Plastic flow: cells that are strained past the material's yield keep some of it. */
void geli_flow_plastically(geli_body *body, const gel_context *context);

#endif
