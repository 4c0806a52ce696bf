/* Sleep. Bodies that touch form an island, which falls asleep and wakes as one. */
#ifndef GELATIN_WORLD_SLEEP_ISLANDS_H
#define GELATIN_WORLD_SLEEP_ISLANDS_H

#include "world/world_data.h"

void geli_wake_all(gel_world *world);

/* Wakes the bodies that may touch this box. */
void geli_wake_within(gel_world *world, gel_box box);

/* Wakes each island in which a body's sleep timer has been set to 0. */
void geli_wake_islands(gel_world *world);

/* The same, and puts to sleep each island whose bodies have all been at rest long enough. `touching` holds pairs of
 * body indices. */
void geli_update_sleep_islands(gel_world *world, const uint32_t *touching, uint32_t pair_count);

#endif
