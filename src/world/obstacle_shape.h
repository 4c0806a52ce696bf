/* An obstacle's shape, where it was added. It never changes, and snapshots share it. */
#ifndef GELATIN_WORLD_OBSTACLE_SHAPE_H
#define GELATIN_WORLD_OBSTACLE_SHAPE_H

#include <stdatomic.h>

#include <gelatin/collision.h>
#include <gelatin/world.h>

#include "base/rotation.h"

typedef struct geli_obstacle_shape {
    atomic_uint ref_count;
    gel_context context;
    gel_obstacle_kind kind;
    gel_box bounds;
    gel_vec3 origin; /* m: its centre, less the point that it was added by */
    gel_vec3 centre; /* m */

    const gel_mesh *mesh; /* this and the rest are of a mesh */
    float scale;          /* m in a unit of its positions */
    bool z_up;
    gel_surface *surface;
    size_t surface_bytes;
    uint64_t mesh_hash; /* with its positions */
    gel_vec3 positions[];
} geli_obstacle_shape;

gel_status geli_obstacle_shape_create(const gel_context *context, const gel_obstacle_def *def,
                                      geli_obstacle_shape **created, gel_error *error);
void geli_obstacle_shape_release(geli_obstacle_shape *shape);

static inline bool geli_obstacle_is_displaced(const geli_obstacle_shape *shape, const gel_transform *pose)
{
    return !transform_equal(pose, &(gel_transform){shape->centre, NO_ROTATION});
}

/* Exact, except for a mesh that has been turned. */
gel_box geli_obstacle_bounds(const geli_obstacle_shape *shape, const gel_transform *pose);

#endif
