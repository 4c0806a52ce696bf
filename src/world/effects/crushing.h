/* A solid that obstacles leave no room holds far more energy than any real one could, and would fire it all when one of
 * them passed through it or went away. So it is damped until it has had time to swell again. */
#ifndef GELATIN_WORLD_EFFECTS_CRUSHING_H
#define GELATIN_WORLD_EFFECTS_CRUSHING_H

#include "world/body/body.h"

void geli_plan_crushing(geli_body *body);
void geli_review_crushing(geli_body *body, const gel_context *context);

#endif
