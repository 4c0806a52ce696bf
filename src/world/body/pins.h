/* Turns pins on the mesh into fixed particles and anchors on the skin. */
#ifndef GELATIN_WORLD_BODY_PINS_H
#define GELATIN_WORLD_BODY_PINS_H

#include "world/body/body.h"

/* Marks the body's pinned particles, of the first `count`. */
void geli_mark_pins(const geli_body *body, bool *selected, uint32_t count);

/* Pins the marked particles where they are now. False, with nothing changed, if memory runs out. */
bool geli_pin_particles(geli_body *body, const bool *selected);

/* Pins a new body by its selection. If it replaces `from`, and either the selection is a list or `keep` is set, it pins
 * the particles that `from` has pinned instead. */
bool geli_restore_pins(geli_body *body, const geli_body *from, bool keep);

void geli_plan_pins(geli_body *body);

#endif
