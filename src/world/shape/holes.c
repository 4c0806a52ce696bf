/* Finds the holes in a set of triangles, and the volume that they enclose once those are capped. */
#include "base/union_find.h"
#include "world/shape/builder.h"

static double cone_volume(gel_vec3 apex, gel_vec3 a, gel_vec3 b, gel_vec3 c)
{
    return vec_dot(vec_sub(a, apex), triangle_normal(a, b, c)) / 6.0;
}

float geli_capped_volume(const geli_capped_surface *capped, const gel_vec3 *points)
{
    double volume = 0;
    for (size_t t = 0; t < capped->triangle_count; t++) {
        const uint32_t *corners = &capped->triangles[3 * t];
        volume += cone_volume(points[0], points[corners[0]], points[corners[1]], points[corners[2]]);
    }
    const gel_rim *rims = capped->rims;
    for (uint32_t first = 0, end = 0; first < capped->rim_count; first = end) {
        gel_vec3 start = points[rims[first].from], sum = vec_all(0);
        for (; end < capped->rim_count && rims[end].hole == rims[first].hole; end++)
            sum = vec_add(sum, vec_sub(points[rims[end].from], start));
        gel_vec3 centre = vec_add_scaled(start, sum, 1 / (float)(end - first));
        for (uint32_t i = first; i < end; i++)
            volume += cone_volume(points[0], centre, points[rims[i].to], points[rims[i].from]);
    }
    return (float)volume;
}

/* Half-edges in opposite directions cancel, and those left over form the rims. The first pass counts them, and the
 * second collects those that are left. */
static bool collect_rims(geli_arena *scratch, const geli_capped_surface *capped, const bool *open, geli_list *rims)
{
    geli_table balances = {0};
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (size_t corner = 0; corner < 3 * (size_t)capped->triangle_count; corner++) {
            uint32_t from = capped->triangles[corner],
                     to = capped->triangles[corner % 3 == 2 ? corner - 2 : corner + 1];
            if (from == to || (open && !(open[from] && open[to])))
                continue;
            const uint32_t balanced = UINT32_MAX / 2;
            uint32_t *balance =
                geli_table_at(scratch, &balances, from < to ? from : to, from < to ? to : from, balanced);
            if (!balance)
                return false;
            uint32_t step = from < to ? 1 : UINT32_MAX;
            if (pass == 0) {
                *balance += step;
            } else if (from < to ? *balance > balanced : *balance < balanced) {
                *balance -= step;
                geli_append(scratch, rims, &(gel_rim){from, to, 0}, sizeof(gel_rim));
            }
        }
    }
    return !scratch->failed;
}

static bool sort_into_holes(const geli_builder *builder, const geli_list *found, uint32_t point_count,
                            geli_capped_surface *capped)
{
    const gel_rim *unsorted = found->items;
    uint32_t *parents = geli_arena_alloc(builder->scratch, point_count, sizeof *parents);
    uint32_t *holes = geli_arena_alloc(builder->scratch, found->count, sizeof *holes);
    gel_rim *rims = geli_arena_alloc(builder->arena, found->count, sizeof *rims);
    if (!geli_has_memory(builder))
        return false;
    sets_start(parents, point_count);
    for (uint32_t i = 0; i < found->count; i++)
        sets_join(parents, unsorted[i].from, unsorted[i].to);
    for (uint32_t i = 0; i < found->count; i++)
        holes[i] = sets_root(parents, unsorted[i].from);
    const uint32_t *order = geli_sort_by_key(builder->scratch, holes, found->count, point_count);
    if (!order)
        return false;
    for (uint32_t i = 0; i < found->count; i++)
        rims[i] = (gel_rim){unsorted[order[i]].from, unsorted[order[i]].to, holes[order[i]]};
    capped->rims = rims;
    capped->rim_count = found->count;
    return true;
}

bool geli_cap_surface(const geli_builder *builder, geli_capped_surface *capped, const gel_vec3 *points,
                      uint32_t point_count, const bool *open)
{
    geli_list found = {0};
    if (!builder->mesh->closed && !collect_rims(builder->scratch, capped, open, &found))
        return false;
    if (found.count && !sort_into_holes(builder, &found, point_count, capped))
        return false;
    capped->volume = geli_capped_volume(capped, points);
    return true;
}
