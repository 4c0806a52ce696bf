/* The inside of a gel_surface, and the searches of its tree.
 *
 * A facet is a triangle, or a loose segment (a, b, b) or point (a, a, a). Facets are sorted so that neighbours at rest
 * lie together, and the tree over them is implicit: node i of a level holds the boxes of nodes 4i to 4i + 3 of the
 * level below. A node of level 0 is a pack, whose boxes are facets'; one of level 1 is a patch of 16 facets. */
#ifndef GELATIN_PHYSICS_COLLISION_BVH_H
#define GELATIN_PHYSICS_COLLISION_BVH_H

#include <gelatin/collision.h>

#include "physics/collision/quad3.h"

enum {
    PACK_LEVEL = 0,
    PATCH_LEVEL = 1,
    MAX_LEVELS = 14,
    LEVEL_SHIFT = 28, /* a node's name is its level above its index */
    MAX_STARTS = 16,
    WALK_DEPTH = MAX_STARTS + 4 * MAX_LEVELS
};

typedef struct tree_node {
    quad3 low, high;
} tree_node;

typedef struct facet {
    uint32_t corners[3];
} facet;

typedef struct surface_edge {
    uint32_t ends[2];
    uint32_t wings[2]; /* the far corners of up to two triangles, or GEL_NONE */
    float length;      /* at rest */
    float sharpness;   /* how far the sides may fall away: the tangent of half the bend */
} surface_edge;

/* The most of each among some edges. */
typedef struct edge_extremes {
    float length, sharpness;
} edge_extremes;

/* Each particle is listed once, with the first facet that has it. */
typedef struct surface_vertex {
    uint32_t particle, facet;
} surface_vertex;

struct gel_surface {
    uint32_t particle_count, facet_count, edge_count, level_count;
    uint32_t level_start[MAX_LEVELS + 1];
    bool solid, rigid;
    float size, spacing; /* the longest side and the mean edge, at rest */
    edge_extremes extremes;
    float bead;     /* a fine, even sheet's particles are kept this far apart; else 0 */
    float most_pad; /* over all particles */
    gel_box bounds;
    size_t nodes, points, rest, facets, vertices, patch_vertices, edges, pack_edges,
        patch_extremes; /* offsets in bytes */
};

/* The same with pointers, for the length of a call. */
typedef struct surface_view {
    const gel_surface *head;
    tree_node *nodes;
    quad *points;
    quad *rest;    /* the spare lane is the padding: how far the true surface may stand out round there */
    facet *facets; /* padded to whole packs with copies of the last */
    surface_vertex *vertices;
    uint32_t *patch_vertices; /* where each patch's vertices start, and the end */
    surface_edge *edges;
    uint32_t *pack_edges;
    edge_extremes *patch_extremes;
} surface_view;

surface_view geli_surface_open(const gel_surface *surface);

/* Brings the tree and the bounds up to date with the points. */
void geli_surface_refit(gel_surface *surface);

/* The width of a newly built surface's beads, or 0 if it meets itself by its faces. */
float geli_choose_bead(const surface_view *view);

/* Nodes that a search starts from. */
typedef struct tree_starts {
    uint32_t count;
    uint32_t names[MAX_STARTS];
} tree_starts;

/* A search for the nodes of one level that overlap a box. */
typedef struct tree_walk {
    const surface_view *surface;
    quad3 low, high;
    uint32_t level, depth;
    uint32_t stack[WALK_DEPTH];
} tree_walk;

static inline uint32_t node_name(uint32_t level, uint32_t index)
{
    return level << LEVEL_SHIFT | index;
}

static inline uint32_t node_index(uint32_t name)
{
    return name & ((1U << LEVEL_SHIFT) - 1);
}

static inline uint32_t node_child(uint32_t name, uint32_t lane)
{
    return node_name((name >> LEVEL_SHIFT) - 1, 4 * node_index(name) + lane);
}

static inline const tree_node *node_at(const surface_view *surface, uint32_t name)
{
    return &surface->nodes[surface->head->level_start[name >> LEVEL_SHIFT] + node_index(name)];
}

static inline gel_box node_bounds(const tree_node *node)
{
    gel_box box = {quad3_lane(&node->low, 0), quad3_lane(&node->high, 0)};
    for (uint32_t lane = 1; lane < 4; lane++)
        box = box_union((gel_box){quad3_lane(&node->low, lane), quad3_lane(&node->high, lane)}, box);
    return box;
}

static inline tree_starts tree_root(const surface_view *surface)
{
    return (tree_starts){1, {node_name(surface->head->level_count - 1, 0)}};
}

static inline void walk_begin(tree_walk *walk, const surface_view *surface, const tree_starts *starts, gel_box box,
                              uint32_t level)
{
    walk->surface = surface;
    walk->low = quad3_all(box.low);
    walk->high = quad3_all(box.high);
    walk->level = level;
    walk->depth = starts->count;
    memcpy(walk->stack, starts->names, sizeof starts->names);
}

/* Which of a node's four boxes overlap the walk's. Unused lanes are NaN, and overlap nothing. */
static inline uint32_t walk_lanes(const tree_walk *walk, uint32_t name)
{
    const tree_node *node = node_at(walk->surface, name);
    return quad_bits((node->low.x <= walk->high.x) & (node->low.y <= walk->high.y) & (node->low.z <= walk->high.z) &
                     (node->high.x >= walk->low.x) & (node->high.y >= walk->low.y) & (node->high.z >= walk->low.z));
}

/* The index of the next node, or GEL_NONE. */
static inline uint32_t walk_next(tree_walk *walk)
{
    while (walk->depth) {
        uint32_t name = walk->stack[--walk->depth];
        if (name >> LEVEL_SHIFT == walk->level)
            return node_index(name);
        uint32_t lanes = walk_lanes(walk, name);
        for (uint32_t lane = 0; lane < 4; lane++) {
            walk->stack[walk->depth] = node_child(name, lane);
            walk->depth += lanes >> lane & 1;
        }
    }
    return GEL_NONE;
}

static inline edge_extremes extremes_of(edge_extremes a, edge_extremes b)
{
    return (edge_extremes){max_f(a.length, b.length), max_f(a.sharpness, b.sharpness)};
}

/* Where a patch's edges start, or for the one past the last, where all end. */
static inline const surface_edge *patch_edges(const surface_view *surface, uint32_t patch)
{
    uint32_t packs = surface->head->level_start[1];
    return &surface->edges[surface->pack_edges[4 * patch < packs ? 4 * patch : packs]];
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

/* The points of a pack's four facets that are nearest to some point. */
typedef struct pack_nearest {
    quad3 away; /* from each to that point */
    quad distance_squared;
    quad u, v;        /* the weights of the second and third corners */
    quad_mask within; /* on the face, not its rim */
} pack_nearest;

void geli_pack_nearest(const facet *pack, const quad *points, gel_vec3 point, pack_nearest *nearest);

typedef struct facet_hit {
    gel_vec3 away;
    float distance_squared, u, v;
    uint32_t facet;
    bool within;
} facet_hit;

enum {
    MAX_PACKS = 12
};

typedef struct nearest_search {
    gel_vec3 point;
    float range;   /* the nearest facet is looked for this far */
    float keep;    /* and others this far */
    uint32_t self; /* the surface's own particle at `point`, or GEL_NONE */
    float kin;     /* facets this near to `self` at rest are passed over */
    uint32_t count;
    uint32_t packs[MAX_PACKS];
    float least[MAX_PACKS];        /* each pack's least squared distance */
    pack_nearest found[MAX_PACKS]; /* a facet that is out of the running is infinitely far */
} nearest_search;

void geli_surface_nearest(const surface_view *surface, const tree_starts *starts, nearest_search *search);

/* Takes the nearest facet that is left in a finished search. */
bool geli_take_nearest(nearest_search *search, facet_hit *hit);

/* The patches that overlap a box, or the root if they are many. */
void geli_surface_starts(const surface_view *surface, gel_box box, tree_starts *starts);

/* Whether the surface winds round a point between `least` and `most` times, by all six rays along the axes. A ray that
 * leaves by a hole says 0, so the hollow of an open model counts as outside. */
bool geli_surface_winds(const surface_view *surface, gel_vec3 point, int least, int most);

static inline bool surface_encloses(const surface_view *surface, gel_vec3 point)
{
    return surface->head->solid && geli_surface_winds(surface, point, 1, INT32_MAX);
}

#endif
