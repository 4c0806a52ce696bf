/* The springs that hold a body to its clip. */
#ifndef GELATIN_WORLD_EFFECTS_FOLLOWING_H
#define GELATIN_WORLD_EFFECTS_FOLLOWING_H

#include "world/body/body.h"

/* Before its substeps are counted. */
void geli_expect_clip(geli_body *body);
void geli_plan_following(geli_body *body);

#endif
