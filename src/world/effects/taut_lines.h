/* Cloth under a load that needs far more substeps than it can take has its edges solved as whole lines. */
#ifndef GELATIN_WORLD_EFFECTS_TAUT_LINES_H
#define GELATIN_WORLD_EFFECTS_TAUT_LINES_H

#include "world/body/body.h"

/* Builds the lines, if this frame may need them. False if memory runs out. */
bool geli_reserve_lines(geli_body *body, const gel_world_def *world);

void geli_plan_lines(geli_body *body);

#endif
