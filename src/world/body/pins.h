/* Turns pins on the mesh into fixed particles and anchors on the skin, and moves them. */
#ifndef GELATIN_WORLD_BODY_PINS_H
#define GELATIN_WORLD_BODY_PINS_H

#include "world/body/body.h"

/* A pin map has a number for each particle of the mesh: one more than its pin set, or 0. This makes that of the body's
 * pins, for `count` particles, or gives NULL if memory runs out. Free it with the body's context. */
uint8_t *geli_pin_map(const geli_body *body, uint32_t count);

/* Pins the map's particles where they are now. False, with nothing changed, if memory runs out. */
bool geli_pin_particles(geli_body *body, const uint8_t *map);

/* Pins the same particles again, after a set has been attached or let go. False likewise. */
bool geli_pin_again(geli_body *body);

/* Pins a new body by its selections. If it replaces `from`, a set takes the particles that it had there instead, if it
 * is a list or `keep` is set. */
bool geli_restore_pins(geli_body *body, const geli_body *from, bool keep);

/* The mix of skin particles that stands for a particle of the mesh, held where it is. */
gel_anchor geli_anchor_for(const geli_state *state, uint32_t particle);

/* A frame's three calls. The first may be repeated. */
void geli_begin_pins(geli_body *body);
void geli_plan_pins(geli_body *body);
void geli_end_pins(geli_body *body);

#endif
