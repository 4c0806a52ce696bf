/* A polygon in the plane whose corners are being cut off, with a k-d tree of those that could be in an ear's way. */
#ifndef GELATIN_MESH_PROCESS_EAR_INDEX_H
#define GELATIN_MESH_PROCESS_EAR_INDEX_H

#include "mesh/core/job.h"

typedef struct geli_outline_corner {
    float at[2];
    uint32_t previous, next;
    uint32_t rank;  /* where it stands in the tree's order */
    uint32_t stamp; /* changes whenever its neighbours do */
    bool blocks;    /* it is still there, and not convex */
} geli_outline_corner;

typedef struct geli_outline_node {
    float low[2], high[2];
    uint32_t blocking; /* corners under it */
} geli_outline_node;

typedef struct geli_outline {
    geli_outline_corner *corners; /* anticlockwise */
    uint32_t count;
    uint32_t *order;
    geli_outline_node *nodes; /* the children of node n are 2n and 2n + 1 */
    int64_t patience;         /* nodes that may still be visited; a tangled polygon must not take quadratic time */
} geli_outline;

/* Twice the area of a triangle, positive if it is anticlockwise. */
static inline double geli_turn(const float *a, const float *b, const float *c)
{
    return ((double)b[0] - a[0]) * ((double)c[1] - a[1]) - ((double)b[1] - a[1]) * ((double)c[0] - a[0]);
}

static inline bool geli_same_spot(const float *a, const float *b)
{
    return a[0] == b[0] && a[1] == b[1];
}

geli_outline geli_outline_make(geli_job *job, uint32_t most_corners);
void geli_outline_drop(geli_job *job, const geli_outline *outline);

/* Builds the tree over corners whose positions are set, none of them blocking. */
void geli_outline_index(geli_outline *outline);

void geli_outline_set_blocking(geli_outline *outline, uint32_t corner, bool blocks);

/* Whether a blocking corner lies in or on the triangle that this corner makes with its neighbours. */
bool geli_outline_is_blocked(geli_outline *outline, uint32_t corner);

#endif
