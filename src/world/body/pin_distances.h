/* How far each particle of a body's mesh rests from its pins. */
#ifndef GELATIN_WORLD_BODY_PIN_DISTANCES_H
#define GELATIN_WORLD_BODY_PIN_DISTANCES_H

#include "world/body/state.h"

/* Writes a soft minimum of the distances from each point of `rest` to the pinned ones, in body units. It is 0 at a pin,
 * levels off at `range`, and has no ridge halfway between two pins. It is measured through space, so loose parts and
 * the two sides of a thin one agree. False if memory runs out. */
bool geli_find_pin_distances(const geli_state *state, const gel_vec3 *rest, float range, float *distances);

#endif
