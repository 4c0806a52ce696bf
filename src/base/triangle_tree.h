/* A bounding volume hierarchy over triangles that stand still, and the nearest point on them. */
#ifndef GELATIN_BASE_TRIANGLE_TREE_H
#define GELATIN_BASE_TRIANGLE_TREE_H

#include "base/containers.h"
#include "base/vector.h"

enum {
    MAX_TREE_DEPTH = 64
};

typedef struct geli_tree_node {
    gel_box box;
    uint32_t first, end; /* in the tree's triangles */
    uint32_t child;      /* the first of two, which come after it; 0 in a leaf */
} geli_tree_node;

typedef struct geli_triangle_tree {
    const gel_vec3 *points;
    const uint32_t *triangles; /* building puts a sorted copy in their place */
    const uint32_t *order;     /* where each of those was among the ones given */
    const geli_tree_node *nodes;
    uint32_t triangle_count, node_count;
} geli_triangle_tree;

/* Set the points and at least one triangle first. They should lie within a cube of side `extent` about zero. */
bool geli_build_triangle_tree(geli_arena *arena, float extent, geli_triangle_tree *tree);

static inline gel_box geli_triangle_box(const geli_triangle_tree *tree, size_t triangle)
{
    const uint32_t *corners = &tree->triangles[3 * triangle];
    gel_box box = {tree->points[corners[0]], tree->points[corners[0]]};
    return box_with(box_with(box, tree->points[corners[1]]), tree->points[corners[2]]);
}

static inline float geli_box_gap_squared(gel_box a, gel_box b)
{
    gel_vec3 gap = vec_max(vec_max(vec_sub(a.low, b.high), vec_sub(b.low, a.high)), vec_all(0));
    return vec_dot(gap, gap);
}

/* The point of the triangles that is nearest to another. */
typedef struct geli_foot {
    uint32_t triangle; /* among the ones given; GEL_NONE if none is in reach */
    gel_vec3 weights, point;
    float distance_squared;
} geli_foot;

/* Triangles that face away from `facing` are passed over; it may be zero. */
geli_foot geli_find_foot(const geli_triangle_tree *tree, gel_vec3 point, float reach, gel_vec3 facing);

#endif
