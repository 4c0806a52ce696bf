/* The jiggle, puff and experiment modes. They strain a solid's cells, and accelerate a shell's particles. On
 * average pins a jiggle is also, or for a shell only, a quiver: see quiver.h. */
#ifndef GELATIN_WORLD_EFFECTS_SHAKE_H
#define GELATIN_WORLD_EFFECTS_SHAKE_H

#include <gelatin/forces.h>

#include "world/body/body.h"

/* Whether a mode is on, or still fading out. */
bool geli_is_shaken(const geli_state *state);

void geli_reserve_shake(geli_body *body);

/* Returns the modes' strengths in this frame. */
gel_modes geli_plan_shake(geli_body *body, const geli_step_context *step);

/* What puff multiplies the body's lengths by. */
float geli_puff_growth(const geli_body *body, const gel_modes *modes);

#endif
