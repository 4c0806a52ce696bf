/* Finds the holes in a set of triangles. */
#ifndef GELATIN_BASE_RIMS_H
#define GELATIN_BASE_RIMS_H

#include <gelatin/physics.h>

#include "base/arena.h"

typedef struct geli_rim_search {
    const uint32_t *triangles; /* 3 points each */
    uint32_t triangle_count, point_count;
    const bool *open; /* the points that may lie on a rim; NULL for all */
} geli_rim_search;

/* Lists the boundary edges in `arena`, hole by hole. False if memory runs out. */
bool geli_find_rims(geli_arena *arena, geli_arena *scratch, const geli_rim_search *search, const gel_rim **rims,
                    uint32_t *count);

#endif
