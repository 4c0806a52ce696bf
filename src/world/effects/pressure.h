/* Gas at a set pressure in a shell, whose edges keep their rest lengths. */
#ifndef GELATIN_WORLD_EFFECTS_PRESSURE_H
#define GELATIN_WORLD_EFFECTS_PRESSURE_H

#include "world/body/body.h"

/* After the inflation is planned, since a volume to reach takes its place. */
void geli_plan_pressure(geli_body *body);

#endif
