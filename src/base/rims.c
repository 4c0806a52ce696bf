#include "base/rims.h"

#include "base/containers.h"
#include "base/union_find.h"

/* Half-edges in opposite directions cancel, and those left over form the rims. The first pass counts them, and the
 * second collects those that are left. */
static bool collect_rims(geli_arena *scratch, const geli_rim_search *search, geli_list *rims)
{
    geli_table balances = {0};
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (size_t corner = 0; corner < 3 * (size_t)search->triangle_count; corner++) {
            uint32_t from = search->triangles[corner],
                     to = search->triangles[corner % 3 == 2 ? corner - 2 : corner + 1];
            if (from == to || (search->open && !(search->open[from] && search->open[to])))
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

static const gel_rim *sort_into_holes(geli_arena *arena, geli_arena *scratch, const geli_list *found,
                                      uint32_t point_count)
{
    const gel_rim *unsorted = found->items;
    uint32_t *parents = geli_arena_alloc(scratch, point_count, sizeof *parents);
    uint32_t *holes = geli_arena_alloc(scratch, found->count, sizeof *holes);
    gel_rim *rims = geli_arena_alloc(arena, found->count, sizeof *rims);
    if (!parents || !holes || !rims)
        return NULL;
    sets_start(parents, point_count);
    for (uint32_t i = 0; i < found->count; i++)
        sets_join(parents, unsorted[i].from, unsorted[i].to);
    for (uint32_t i = 0; i < found->count; i++)
        holes[i] = sets_root(parents, unsorted[i].from);
    const uint32_t *order = geli_sort_by_key(scratch, holes, found->count, point_count);
    for (uint32_t i = 0; order && i < found->count; i++)
        rims[i] = (gel_rim){unsorted[order[i]].from, unsorted[order[i]].to, holes[order[i]]};
    return order ? rims : NULL;
}

bool geli_find_rims(geli_arena *arena, geli_arena *scratch, const geli_rim_search *search, const gel_rim **rims,
                    uint32_t *count)
{
    geli_list found = {0};
    if (!collect_rims(scratch, search, &found))
        return false;
    *rims = found.count ? sort_into_holes(arena, scratch, &found, search->point_count) : NULL;
    *count = *rims ? found.count : 0;
    return *count == found.count;
}
