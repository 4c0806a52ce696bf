/* A patch's slab: its box, cut by two planes across its mean normal. Between surfaces that lie close and at a slant,
 * boxes alone overlap several times as often. */
#ifndef GELATIN_PHYSICS_COLLISION_SLABS_H
#define GELATIN_PHYSICS_COLLISION_SLABS_H

#include "physics/collision/bvh.h"

/* A patch's corners as they now lie, four at a time. */
typedef struct patch_corners {
    uint32_t quad_count;
    quad3 points[MAX_PATCH_CORNERS / 4];
} patch_corners;

/* Cohen-Sutherland outcodes: for each corner, a bit for each of a slab's eight sides that it lies beyond. */
typedef struct slab_codes {
    uint64_t inside; /* the corners with none, as bits */
    uint32_t sides[MAX_PATCH_CORNERS];
} slab_codes;

static inline quad3 four_corners(const surface_view *surface, const surface_patch *patch, size_t index)
{
    const uint32_t *four = surface->corners + patch->first_corner + 4 * index;
    return quad3_gather(surface->points[four[0]], surface->points[four[1]], surface->points[four[2]],
                        surface->points[four[3]]);
}

static inline void gather_corners(const surface_view *surface, uint32_t patch, patch_corners *corners)
{
    corners->quad_count = surface->patches[patch].corner_quads;
    for (size_t i = 0; i < corners->quad_count; i++)
        corners->points[i] = four_corners(surface, &surface->patches[patch], i);
}

static inline quad_mask sides_along(quad values, float low, float high, int32_t axis)
{
    int32_t below = 1 << 2 * axis, above = 2 * below;
    return ((values < low) & (quad_mask){below, below, below, below}) |
           ((values > high) & (quad_mask){above, above, above, above});
}

/* Against a slab that is widened by `range`. False if all the corners lie beyond one side. */
static inline bool classify_corners(const patch_corners *corners, const patch_slab *slab, float range,
                                    slab_codes *codes)
{
    quad low = slab->low - range, high = slab->high + range;
    quad3 normal = quad3_all(quad_xyz(slab->normal));
    quad_mask shared = {-1, -1, -1, -1};
    codes->inside = 0;
    for (size_t i = 0; i < corners->quad_count; i++) {
        quad3 four = corners->points[i];
        quad_mask sides = sides_along(four.x, low[0], high[0], 0) | sides_along(four.y, low[1], high[1], 1) |
                          sides_along(four.z, low[2], high[2], 2) |
                          sides_along(quad3_dot(four, normal), low[3], high[3], 3);
        memcpy(codes->sides + 4 * i, &sides, sizeof sides);
        codes->inside |= (uint64_t)quad_bits(sides == 0) << 4 * i;
        shared &= sides;
    }
    return (shared[0] & shared[1] & shared[2] & shared[3]) == 0;
}

/* Lists each patch's corners, once the vertices are listed; and its ranked edges, once the edges are measured. */
void geli_list_corners(const surface_view *surface);
void geli_rank_edges(const surface_view *surface);

void geli_fit_slabs(const surface_view *surface);

#endif
