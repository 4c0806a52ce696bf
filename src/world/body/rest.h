/* Whether a body is at rest. */
#ifndef GELATIN_WORLD_BODY_REST_H
#define GELATIN_WORLD_BODY_REST_H

#include "world/body/body.h"

void geli_reserve_rest(geli_body *body);

/* At the end of a frame: counts it as one more at rest, or starts again. */
void geli_update_sleep_timer(geli_body *body);

#endif
