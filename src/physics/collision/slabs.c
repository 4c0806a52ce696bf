/* Builds and fits the slabs of a surface's patches. */
#include "physics/collision/slabs.h"

/* `count` if it is not there. */
static uint8_t place_in(const uint32_t *list, uint32_t count, uint32_t particle)
{
    uint8_t place = 0;
    while (place < count && list[place] != particle)
        place++;
    return place;
}

/* The corners that lie lowest and highest along a direction. */
static void find_extremes(const surface_view *surface, const uint32_t *corners, uint32_t count, quad direction,
                          uint32_t ends[2])
{
    float low = FLT_MAX, high = -FLT_MAX;
    ends[0] = ends[1] = corners[0];
    for (uint32_t i = 0; i < count; i++) {
        float height = quad_dot(surface->points[corners[i]], direction);
        ends[0] = height < low ? corners[i] : ends[0];
        ends[1] = height > high ? corners[i] : ends[1];
        low = min_f(height, low);
        high = max_f(height, high);
    }
}

/* One roughly along the patch, and one across that. */
static void choose_diagonals(const surface_view *surface, surface_patch *patch, uint32_t count, gel_vec3 normal)
{
    const uint32_t *corners = surface->corners + patch->first_corner;
    quad along = {0};
    for (uint32_t i = 1; i < count; i++) {
        quad offset = surface->points[corners[i]] - surface->points[corners[0]];
        along = quad_dot(offset, offset) > quad_dot(along, along) ? offset : along;
    }
    find_extremes(surface, corners, count, along, patch->diagonals[0]);
    along = surface->points[patch->diagonals[0][1]] - surface->points[patch->diagonals[0][0]];
    find_extremes(surface, corners, count, quad_cross(quad_from(normal), along), patch->diagonals[1]);
}

void geli_list_corners(const surface_view *surface)
{
    for (uint32_t index = 0, first = 0; index < patch_count(surface->header); index++) {
        surface_patch *patch = &surface->patches[index];
        uint32_t *corners = surface->corners + first, count = 0;
        for (uint32_t i = patch->first_vertex; i < patch[1].first_vertex; i++)
            corners[count++] = surface->vertices[i].particle;
        gel_vec3 normal = vec_all(0);
        for (uint32_t i = index * PATCH_FACETS; i < chunk_end(surface->header->facet_count, PATCH_FACETS, index); i++) {
            normal = vec_add(normal, facet_normal(surface, i));
            for (uint32_t k = 0; k < 3; k++)
                if (place_in(corners, count, surface->facets[i].corners[k]) == count)
                    corners[count++] = surface->facets[i].corners[k];
        }
        patch->first_corner = first;
        patch->corner_quads = chunk_count(count, 4);
        choose_diagonals(surface, patch, count, normal);
        for (; count % 4; count++)
            corners[count] = corners[0];
        first += count;
    }
}

void geli_rank_edges(const surface_view *surface)
{
    for (surface_patch *patch = surface->patches; patch < surface->patches + patch_count(surface->header); patch++) {
        ranked_edge *ranked = surface->ranked_edges + patch->first_edge;
        patch->extremes = (edge_extremes){0, 0};
        for (uint32_t i = 0; i < patch[1].first_edge - patch->first_edge; i++) {
            const surface_edge *edge = &surface->edges[patch->first_edge + i];
            ranked_edge next = {{edge->length, edge->sharpness}, .index = (uint8_t)i};
            for (uint32_t k = 0; k < 2; k++)
                next.ends[k] = place_in(surface->corners + patch->first_corner, 4 * patch->corner_quads, edge->ends[k]);
            uint32_t at = i;
            for (; at > 0 && ranked[at - 1].extremes.sharpness < edge->sharpness; at--)
                ranked[at] = ranked[at - 1];
            ranked[at] = next;
            patch->extremes = max_extremes(next.extremes, patch->extremes);
        }
    }
}

static inline quad diagonal_of(const surface_view *surface, const surface_patch *patch, uint32_t k)
{
    return surface->points[patch->diagonals[k][1]] - surface->points[patch->diagonals[k][0]];
}

/* The normals come first, in a loop of their own, so that nothing waits for their square roots. */
void geli_fit_slabs(const surface_view *surface)
{
    uint32_t count = patch_count(surface->header);
    for (uint32_t i = 0; i < count; i++) {
        const surface_patch *patch = &surface->patches[i];
        quad normal = quad_cross(diagonal_of(surface, patch, 0), diagonal_of(surface, patch, 1));
        surface->slabs[i].normal = normal / max_f(sqrtf(quad_dot(normal, normal)), 1e-18f);
    }
    for (uint32_t i = 0; i < count; i++) {
        patch_slab *slab = &surface->slabs[i];
        quad3 normal = quad3_all(quad_xyz(slab->normal)), low = quad3_all(vec_all(FLT_MAX)),
              high = quad3_all(vec_all(-FLT_MAX));
        quad lowest = low.x, highest = high.x;
        for (size_t k = 0; k < surface->patches[i].corner_quads; k++) {
            quad3 four = four_corners(surface, &surface->patches[i], k);
            quad heights = quad3_dot(four, normal);
            low = quad3_min(four, low);
            high = quad3_max(four, high);
            lowest = quad_min(heights, lowest);
            highest = quad_max(heights, highest);
        }
        slab->low = reduce_lanes(low.x, low.y, low.z, lowest, true);
        slab->high = reduce_lanes(high.x, high.y, high.z, highest, false);
    }
}
