/* Pin sets that are attached to other bodies: the ties that hold them, and the links that make the two step together.
 */
#ifndef GELATIN_WORLD_ATTACHED_PINS_H
#define GELATIN_WORLD_ATTACHED_PINS_H

#include "world/world_data.h"

/* Before a step: makes ties that are missing or out of date, lets go of bodies that have gone, and lists the world's
 * links. False if memory runs out. */
bool geli_update_attachments(gel_world *world);

/* Solves the ties of an island's bodies, which are all in the same substep. */
void geli_solve_attachments(const gel_world *world, geli_body *const *bodies, uint32_t count);

#endif
