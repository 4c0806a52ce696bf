/* Long-range attachments. The pins are cut into two halves, and each particle is tethered to the nearest pin of each,
 * measured along the cloth. With one tether, the middle of a sheet that hangs by two corners would be pulled apart. */
#ifndef GELATIN_WORLD_EFFECTS_TETHERS_H
#define GELATIN_WORLD_EFFECTS_TETHERS_H

#include "world/body/body.h"

/* Builds them if they are needed and out of date. False if memory runs out. */
bool geli_reserve_tethers(geli_body *body);

/* Call it before inflation is planned, so that both it and geli_reserve_tethers see the same level. */
void geli_plan_tethers(geli_body *body);

#endif
