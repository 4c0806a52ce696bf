/* The test for what is inside a surface. */
#ifndef GELATIN_PHYSICS_COLLISION_RAYS_H
#define GELATIN_PHYSICS_COLLISION_RAYS_H

#include "physics/collision/bvh.h"

/* Whether the winding number round a point is from `min` to `max`, by all six rays along the axes. A ray that leaves by
 * a hole gives 0, so the hollow of an open model counts as outside. */
bool geli_winding_in_range(const surface_view *surface, gel_vec3 point, int min, int max);

static inline bool surface_encloses(const surface_view *surface, gel_vec3 point)
{
    return surface->header->solid && geli_winding_in_range(surface, point, 1, INT32_MAX);
}

#endif
