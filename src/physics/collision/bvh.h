/* The layout of a gel_surface, and queries on its four-wide bounding volume hierarchy (BVH).
 *
 * A facet is a triangle, a loose segment (a, b, b) or a point (a, a, a). Facets are sorted so that neighbours at rest
 * lie together, and the tree over them is implicit: node i of a level holds the boxes of nodes 4i to 4i + 3 of the
 * level below. A node of level 0 is a leaf, with the boxes of 4 facets; one of level 1 is a patch of 16 facets. */
#ifndef GELATIN_PHYSICS_COLLISION_BVH_H
#define GELATIN_PHYSICS_COLLISION_BVH_H

#include <gelatin/solid_collision.h>

#include "base/schedule.h"
#include "base/sizes.h"
#include "physics/collision/quad3.h"

enum {
    LEAF_LEVEL = 0,
    PATCH_LEVEL = 1,
    PATCH_FACETS = 16,
    MAX_PATCH_CORNERS = 3 * PATCH_FACETS, /* and edges */
    MAX_LEVELS = 14,
    LEVEL_SHIFT = 28, /* a node's id is level << LEVEL_SHIFT | index */
    MAX_STARTS = 16,
    WALK_DEPTH = MAX_STARTS + 4 * MAX_LEVELS
};

typedef struct bvh_node {
    quad3 low, high;
} bvh_node;

typedef struct facet {
    uint32_t corners[3];
} facet;

typedef struct surface_edge {
    uint32_t ends[2];
    uint32_t wings[2]; /* the opposite corners of up to two triangles, or GEL_NONE */
    float length;      /* at rest */
    float sharpness;   /* the tangent of half the dihedral bend, with an allowance for bending */
} surface_edge;

/* The maximum of each over some edges. */
typedef struct edge_extremes {
    float length, sharpness;
} edge_extremes;

/* Each particle is listed once, with the first facet that has it. */
typedef struct surface_vertex {
    uint32_t particle, facet;
} surface_vertex;

/* Its vertices and edges run up to those of the next patch, of which there is one past the last. */
typedef struct surface_patch {
    uint32_t first_vertex, first_edge;
    uint32_t first_corner, corner_quads; /* all its facets' particles, its vertices first, padded to fours */
    uint32_t diagonals[2][2];            /* two pairs of those, which give its normal */
    edge_extremes extremes;
} surface_patch;

/* A patch's edges are listed again from the sharpest down, so that a search can stop at the blunt ones. */
typedef struct ranked_edge {
    edge_extremes extremes;
    uint8_t ends[2]; /* among the patch's corners */
    uint8_t index;   /* among its edges */
} ranked_edge;

/* See slabs.h. The w of `low` and `high` is the height along the normal. */
typedef struct patch_slab {
    quad normal, low, high;
} patch_slab;

struct gel_surface {
    uint32_t particle_count, facet_count, edge_count, level_count;
    uint32_t level_start[MAX_LEVELS + 1];
    bool solid, rigid;
    float size, spacing; /* the longest side and the mean edge, at rest */
    edge_extremes extremes;
    float particle_diameter; /* for particle-particle self-collision; 0 if it uses faces */
    float max_padding;       /* over all particles */
    gel_box bounds;
    bool has_slots; /* other than 0, 1, 2 and so on */
    size_t bytes;
    size_t nodes, points, rest, slots, facets, vertices, edges,
        leaf_edges; /* these and the next are offsets in bytes */
    size_t patches, slabs, corners, ranked_edges;
};

/* The same with pointers, for the length of a call. */
typedef struct surface_view {
    const gel_surface *header;
    bvh_node *nodes;
    quad *points;
    quad *rest;      /* w is the padding: how far the drawn surface may stand out there */
    uint32_t *slots; /* the particle that each point stands for */
    facet *facets;   /* padded to whole leaves with copies of the last */
    surface_vertex *vertices;
    surface_edge *edges;
    uint32_t *leaf_edges;
    surface_patch *patches;
    patch_slab *slabs;
    uint32_t *corners;
    ranked_edge *ranked_edges;
} surface_view;

surface_view geli_surface_view(const gel_surface *surface);

/* Brings the tree and the bounds up to date with the points. */
void geli_surface_refit(gel_surface *surface);

/* Fits the levels of an implicit tree above its first, whose nodes hold `box_count` boxes. */
void geli_fit_levels(bvh_node *nodes, const uint32_t *level_start, uint32_t level_count, uint32_t box_count);

typedef struct sorted_facet {
    float centre[3];
    facet facet;
} sorted_facet;

/* Puts facets in the order of an implicit tree: each aligned run of a power of two lies together. */
void geli_sort_by_place(sorted_facet *facets, uint32_t count);

/* Nodes that a search starts from. */
typedef struct bvh_starts {
    uint32_t count;
    uint32_t ids[MAX_STARTS];
} bvh_starts;

/* A search for the nodes of one level that overlap a box. */
typedef struct bvh_walk {
    const surface_view *surface;
    quad3 low, high;
    uint32_t level, depth;
    uint32_t stack[WALK_DEPTH];
} bvh_walk;

static inline uint32_t node_id(uint32_t level, uint32_t index)
{
    return level << LEVEL_SHIFT | index;
}

static inline uint32_t node_index(uint32_t id)
{
    return id & ((1U << LEVEL_SHIFT) - 1);
}

static inline uint32_t node_child(uint32_t id, uint32_t lane)
{
    return node_id((id >> LEVEL_SHIFT) - 1, 4 * node_index(id) + lane);
}

static inline const bvh_node *node_at(const surface_view *surface, uint32_t id)
{
    return &surface->nodes[surface->header->level_start[id >> LEVEL_SHIFT] + node_index(id)];
}

static inline gel_box node_bounds(const bvh_node *node)
{
    gel_box box = {quad3_lane(&node->low, 0), quad3_lane(&node->high, 0)};
    for (uint32_t lane = 1; lane < 4; lane++)
        box = box_union((gel_box){quad3_lane(&node->low, lane), quad3_lane(&node->high, lane)}, box);
    return box;
}

static inline bvh_starts bvh_root(const surface_view *surface)
{
    return (bvh_starts){1, {node_id(surface->header->level_count - 1, 0)}};
}

static inline void walk_begin(bvh_walk *walk, const surface_view *surface, const bvh_starts *starts, gel_box box,
                              uint32_t level)
{
    walk->surface = surface;
    walk->low = quad3_all(box.low);
    walk->high = quad3_all(box.high);
    walk->level = level;
    walk->depth = starts->count;
    memcpy(walk->stack, starts->ids, sizeof starts->ids);
}

/* Which of a node's four boxes overlap a box, as bits. Unused lanes are NaN, and overlap nothing. */
static inline uint32_t node_overlaps(const bvh_node *node, quad3 low, quad3 high)
{
    return quad_bits((node->low.x <= high.x) & (node->low.y <= high.y) & (node->low.z <= high.z) &
                     (node->high.x >= low.x) & (node->high.y >= low.y) & (node->high.z >= low.z));
}

static inline uint32_t walk_lanes(const bvh_walk *walk, uint32_t id)
{
    return node_overlaps(node_at(walk->surface, id), walk->low, walk->high);
}

/* The index of the next node, or GEL_NONE. */
static inline uint32_t walk_next(bvh_walk *walk)
{
    while (walk->depth) {
        uint32_t id = walk->stack[--walk->depth];
        if (id >> LEVEL_SHIFT == walk->level)
            return node_index(id);
        uint32_t lanes = walk_lanes(walk, id);
        uint32_t depth = walk->depth;
        UNROLLED
        for (uint32_t lane = 0; lane < 4; lane++) {
            walk->stack[depth] = node_child(id, lane);
            depth += lanes >> lane & 1;
        }
        walk->depth = depth;
    }
    return GEL_NONE;
}

static inline edge_extremes max_extremes(edge_extremes a, edge_extremes b)
{
    return (edge_extremes){max_f(a.length, b.length), max_f(a.sharpness, b.sharpness)};
}

static inline uint32_t patch_count(const gel_surface *surface)
{
    return chunk_count(surface->facet_count, PATCH_FACETS);
}

static inline gel_vec3 surface_point(const surface_view *surface, uint32_t particle)
{
    return quad_xyz(surface->points[particle]);
}

/* Twice the area, along the normal. */
static inline gel_vec3 facet_normal(const surface_view *surface, uint32_t index)
{
    const uint32_t *corners = surface->facets[index].corners;
    return triangle_normal(surface_point(surface, corners[0]), surface_point(surface, corners[1]),
                           surface_point(surface, corners[2]));
}

static inline quad3 leaf_corner(const facet *leaf, const quad *points, uint32_t k)
{
    return quad3_gather(points[leaf[0].corners[k]], points[leaf[1].corners[k]], points[leaf[2].corners[k]],
                        points[leaf[3].corners[k]]);
}

/* The closest point on each of a leaf's four facets to a query point. */
typedef struct leaf_nearest {
    quad3 offset; /* from each to the query point */
    quad distance_squared;
    quad u, v;          /* the weights of the second and third corners */
    quad_mask interior; /* on the face, not on an edge or a corner */
} leaf_nearest;

void geli_leaf_nearest(const facet *leaf, const quad *points, gel_vec3 point, leaf_nearest *nearest);

typedef struct facet_hit {
    gel_vec3 offset;
    float distance_squared, u, v;
    uint32_t facet;
    bool interior;
} facet_hit;

enum {
    MAX_LEAVES = 12
};

typedef struct nearest_search {
    gel_vec3 point;
    float range;                 /* the nearest facet is looked for this far */
    float keep_range;            /* and others this far */
    uint32_t self;               /* the surface's own particle at `point`, or GEL_NONE */
    float rest_neighbour_radius; /* facets this near to `self` at rest are skipped */
    uint32_t count;
    uint32_t leaves[MAX_LEAVES];
    float min_squared[MAX_LEAVES];  /* each leaf's minimum squared distance */
    leaf_nearest found[MAX_LEAVES]; /* a rejected facet has an infinite distance */
} nearest_search;

void geli_surface_nearest(const surface_view *surface, const bvh_starts *starts, nearest_search *search);

/* Removes the nearest facet from a finished search. False if none is left. */
bool geli_pop_nearest(nearest_search *search, facet_hit *hit);

#endif
