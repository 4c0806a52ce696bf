/* What is slow to work out for a model, and so is taken from any body of the world that has it already. */
#ifndef GELATIN_WORLD_SHAPE_CACHE_H
#define GELATIN_WORLD_SHAPE_CACHE_H

#include "world/world_data.h"

bool geli_same_shape_key(const geli_shape_key *a, const geli_shape_key *b);

/* The caller releases the shape. */
gel_status geli_find_shape(gel_world *world, geli_shape_key key, geli_shape **shape, gel_error *error);

/* Sets the state's standing stiffness for its definition. `shape` is one of its model's. */
gel_status geli_find_standing_stiffness(gel_world *world, geli_state *state, geli_shape *shape, gel_error *error);

#endif
