/* Tearing. At an overstretched edge, one end is split in two: the faces on the edge's side of it go to a new particle.
 */
#ifndef GELATIN_WORLD_EFFECTS_TEAR_H
#define GELATIN_WORLD_EFFECTS_TEAR_H

#include "world/body/body.h"

/* Sets `torn` to a body to take this one's place, or to NULL if nothing tears. */
gel_status geli_tear_body(geli_body *body, uint32_t revision, geli_body **torn, gel_error *error);

#endif
