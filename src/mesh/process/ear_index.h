/* The polygon that ear clipping works on, with a k-d tree of the corners that could lie inside an ear. */
#ifndef GELATIN_MESH_PROCESS_EAR_INDEX_H
#define GELATIN_MESH_PROCESS_EAR_INDEX_H

#include "mesh/core/job.h"

typedef struct geli_ear_corner {
    float at[2];
    uint32_t previous, next;
    uint32_t rank;  /* its position in `order` */
    uint32_t stamp; /* changes whenever its neighbours do */
    bool blocks;    /* not yet clipped, and not convex */
} geli_ear_corner;

typedef struct geli_ear_node {
    float low[2], high[2];
    uint32_t blocking; /* how many of the corners under it block */
} geli_ear_node;

typedef struct geli_ear_index {
    geli_ear_corner *corners; /* anticlockwise */
    uint32_t count;
    uint32_t *order;
    geli_ear_node *nodes; /* the children of node n are 2n and 2n + 1 */
    int64_t visit_budget; /* nodes that may still be visited; a tangled polygon must not take quadratic time */
} geli_ear_index;

/* Twice the area of a triangle, positive if it is anticlockwise. */
static inline double geli_orient2d(const float *a, const float *b, const float *c)
{
    return ((double)b[0] - a[0]) * ((double)c[1] - a[1]) - ((double)b[1] - a[1]) * ((double)c[0] - a[0]);
}

static inline bool geli_same_point(const float *a, const float *b)
{
    return a[0] == b[0] && a[1] == b[1];
}

geli_ear_index geli_ear_index_make(geli_job *job, uint32_t max_corners);
void geli_ear_index_free(geli_job *job, const geli_ear_index *polygon);

/* Builds the tree over corners whose positions are set, none of them blocking. */
void geli_ear_index_build(geli_ear_index *polygon);

void geli_ear_index_set_blocking(geli_ear_index *polygon, uint32_t corner, bool blocks);

/* Whether a blocking corner lies in or on the triangle that this corner makes with its neighbours. */
bool geli_ear_index_is_blocked(geli_ear_index *polygon, uint32_t corner);

#endif
