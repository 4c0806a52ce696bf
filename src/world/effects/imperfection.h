/* An exactly flat sheet that is pushed along itself has no side to buckle to, and would be crushed within its plane.
 * Real cloth is never so flat. So where it is both flat and compressed, it is given a slight unevenness to start from.
 */
#ifndef GELATIN_WORLD_EFFECTS_IMPERFECTION_H
#define GELATIN_WORLD_EFFECTS_IMPERFECTION_H

#include "world/body/body.h"

void geli_seed_buckling(geli_body *body, const geli_step_context *step);

#endif
