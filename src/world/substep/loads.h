/* Measures what a stage did to some particles, by their momentum before and after it. */
#ifndef GELATIN_WORLD_SUBSTEP_LOADS_H
#define GELATIN_WORLD_SUBSTEP_LOADS_H

#include <gelatin/kinematic.h>

typedef struct geli_momentum {
    double linear[3]; /* kg m: masses times moves */
    double moment[3]; /* the positions, weighted by the part of that along a normal */
} geli_momentum;

geli_momentum geli_sum_momentum(const gel_particle *particles, uint32_t count, gel_vec3 normal);

/* Adds the change since `before`, as a push along the same normal and its friction. */
void geli_add_load(gel_contact_sums *sums, const geli_momentum *before, const gel_particle *particles, uint32_t count,
                   gel_vec3 normal);

void geli_add_sums(gel_contact_sums *sums, const gel_contact_sums *more, float factor);

#endif
