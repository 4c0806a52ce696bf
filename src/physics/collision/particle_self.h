/* Particle-particle self-collision: which sheets use it, and its search for pairs. */
#ifndef GELATIN_PHYSICS_COLLISION_PARTICLE_SELF_H
#define GELATIN_PHYSICS_COLLISION_PARTICLE_SELF_H

#include "physics/collision/bvh.h"

/* Two particles of a sheet that may come too close. */
typedef struct particle_pair {
    uint32_t first, second;
} particle_pair;

/* The particle diameter for a newly built surface's self-collision, or 0 if that uses its faces. */
float geli_choose_particle_diameter(const surface_view *view);

/* Lists a sheet's particle pairs in `memory`, and returns the bytes needed. */
size_t geli_find_particle_pairs(const surface_view *sheet, float margin, void *memory, size_t capacity,
                                uint32_t *count);

#endif
