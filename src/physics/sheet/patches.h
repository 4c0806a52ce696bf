/* The layout of a gel_sheet. A patch is a few connected facets, as in bvh.h, whose vertices fit four vectors. Each
 * vertex and edge is owned by one patch, so that it is tested once. */
#ifndef GELATIN_PHYSICS_SHEET_PATCHES_H
#define GELATIN_PHYSICS_SHEET_PATCHES_H

#include <gelatin/sheet_collision.h>

#include "physics/collision/bvh.h"

enum {
    PATCH_SIZE = 16, /* the most vertices, facets and neighbours */
    PATCH_QUADS = PATCH_SIZE / 4,
    MAX_PATCH_EDGES = 32
};

typedef struct patch_edge {
    uint8_t ends[2];
    uint32_t wings[2]; /* the particles opposite it in its two faces; its first end stands for one that it lacks */
} patch_edge;

/* Corners and ends count within the patch. The arrays of PATCH_SIZE are padded with their first item. */
typedef struct patch {
    uint32_t particles[PATCH_SIZE];  /* those that it owns come first */
    uint32_t neighbours[PATCH_SIZE]; /* itself, and patches that share a vertex with it */
    facet facets[PATCH_SIZE];
    uint16_t facets_at[PATCH_SIZE + 1]; /* of each vertex, as bits, and then none */
    uint32_t edges_at[PATCH_SIZE];      /* likewise, of the edges that it owns */
    uint32_t vertex_count, owned_count, facet_count, edge_count;
    uint8_t lengthwise[2]; /* two vertices, along which a box fits it best at rest */
    bool crowded;          /* it has more neighbours than are listed */
    float longest_edge;    /* m, of its own and its neighbours' */
    patch_edge edges[MAX_PATCH_EDGES];
} patch;

/* The rest positions follow the patches. */
struct gel_sheet {
    uint32_t particle_count, patch_count;
    float spacing; /* m: the mean edge */
    patch patches[];
};

static inline const gel_vec3 *sheet_rest(const gel_sheet *sheet)
{
    return (const gel_vec3 *)(const void *)(sheet->patches + sheet->patch_count);
}

/* Bit k says whether item k equals the value. */
static inline uint32_t match_in_patch(const uint32_t items[PATCH_SIZE], uint32_t value)
{
    uint32_t bits = 0;
#pragma GCC unroll 4
    for (size_t q = 0; q < PATCH_QUADS; q++)
        bits |= quad_bits((quad_mask)quad_load(items + 4 * q) == (int32_t)value) << 4 * q;
    return bits;
}

/* The facets that have a particle as a corner, as bits. */
static inline uint32_t facets_with(const patch *of, uint32_t particle)
{
    return of->facets_at[__builtin_ctz(match_in_patch(of->particles, particle) | 1u << PATCH_SIZE)];
}

#endif
