/* A finished shape's reference count, and its coarseness. */
#include "world/shape/shape.h"

#include "base/alloc.h"

geli_shape *geli_shape_retain(geli_shape *shape)
{
    atomic_fetch_add(&shape->ref_count, 1);
    return shape;
}

void geli_shape_release(geli_shape *shape)
{
    while (shape && atomic_fetch_sub(&shape->ref_count, 1) == 1) {
        geli_shape *untorn = shape->untorn;
        gel_context context = shape->arena.context;
        gel_mesh_release(shape->mesh);
        gel_mesh_release(shape->key.source);
        geli_arena_clear(&shape->arena);
        geli_free(&context, shape);
        shape = untorn;
    }
}

float geli_coarseness(const geli_shape *shape)
{
    return sqrtf(shape->area / (float)shape->mesh->particle_count);
}
