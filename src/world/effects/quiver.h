/* Jiggle on average pins: waves that displace the surface between the pins, further the wider the gaps are.
 *
 * A force cannot do this. A shell's edges keep their lengths, so it could only crease, and a solid's lattice is coarser
 * than the gaps. So the displacement is prescribed. A shell's particles carry it, and its constraints are solved
 * relative to it; a solid's embedded vertices carry it. Either way the shape under it is left as it was. */
#ifndef GELATIN_WORLD_EFFECTS_QUIVER_H
#define GELATIN_WORLD_EFFECTS_QUIVER_H

#include <gelatin/forces.h>

#include "world/body/body.h"

/* Whether jiggle, when it is on, makes this body quiver. */
bool geli_can_quiver(const geli_body *body);

bool geli_reserve_quiver(geli_body *body);
void geli_plan_quiver(geli_body *body, const geli_step_context *step, const gel_modes *modes);

/* These go before and after a substep's constraints. Contacts follow, and meet the quivering surface. */
void geli_remove_quiver(geli_body *body, uint32_t substep);
void geli_restore_quiver(geli_body *body, uint32_t substep);

#endif
