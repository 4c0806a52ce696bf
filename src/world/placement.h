/* Finds a free place for a new body. */
#ifndef GELATIN_WORLD_PLACEMENT_H
#define GELATIN_WORLD_PLACEMENT_H

#include "world/world_data.h"

/* Where a body of this extent can start, near `base` and clear of the obstacles and of every body but `self`. */
gel_vec3 geli_find_clear_place(const gel_world *world, gel_vec3 base, gel_vec3 extent, gel_body self);

#endif
