/* Bonds keep a model's separate components arranged as they were modelled through an impact, and break under a lasting
 * load: a stack of coins lands as one, and a part that hangs or is pulled comes away. */
#ifndef GELATIN_WORLD_EFFECTS_BONDS_H
#define GELATIN_WORLD_EFFECTS_BONDS_H

#include "world/body/body.h"

void geli_plan_bonds(geli_body *body);
void geli_wear_bonds(geli_body *body);

#endif
