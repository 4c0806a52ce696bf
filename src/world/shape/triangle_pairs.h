/* The distance between two triangles of a tree. */
#ifndef GELATIN_WORLD_SHAPE_TRIANGLE_PAIRS_H
#define GELATIN_WORLD_SHAPE_TRIANGLE_PAIRS_H

#include "base/triangle_tree.h"
#include "world/shape/builder.h"

/* Whether a triangle lies further than `gap` to one side of another's plane. */
bool geli_lies_beyond(const geli_triangle_tree *tree, size_t triangle, size_t plane, float gap);

/* The nearest points of two triangles, or the first pair found that is no further apart than `enough`. */
geli_joint geli_nearest_points(const geli_triangle_tree *tree, size_t first, size_t second, float enough);

#endif
