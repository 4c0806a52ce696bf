/* The stress and compression inside a world's solids. base.h has the common rules. */
#ifndef GELATIN_STRESS_H
#define GELATIN_STRESS_H

#include "core.h"
#include "world.h"

/* A point of a solid's material, which stands for a share of one cell. */
typedef struct gel_material_point {
    gel_vec3 position;    /* m */
    gel_vec3 rest;        /* where it lies in the start pose, from the middle of the bounds, in longest sides */
    float volume;         /* m³ that it stands for now */
    float volume_ratio;   /* its cell's volume, over that which the cell would take if left alone */
    gel_symmetric stress; /* Cauchy's, along the scene's axes, in Pa; tension is positive */
} gel_material_point;

/* Writes eight points for each cell of a body's core, up to `capacity`, and returns how many there are. A body with no
 * core has none, and nor has a bad handle. */
GEL_API uint32_t gel_body_material_points(gel_world *world, gel_body body, gel_material_point *points,
                                          uint32_t capacity);

#endif
