/* Pairs up the patches of two surfaces that lie close, and searches each pair. */
#include "physics/collision/searches.h"
#include "physics/collision/slabs.h"

typedef struct side_search {
    contact_search *search;
    const surface_view *own, *other;
    uint32_t side;
    bool with_edges;
    float range;
} side_search;

static void search_edges(const side_search *job, uint32_t patch, uint32_t other_patch, const slab_codes *codes)
{
    patch_edges own = {patch, edges_in_slab(job->own, patch, codes)};
    if (!own.edges)
        return;
    patch_corners corners;
    slab_codes other_codes;
    gather_corners(job->other, other_patch, &corners);
    if (classify_corners(&corners, &job->own->slabs[patch], job->range, &other_codes))
        geli_find_edge_contacts(job->search, job->side, own,
                                (patch_edges){other_patch, edges_in_slab(job->other, other_patch, &other_codes)});
}

static void search_patch(const side_search *job, uint32_t patch, const bvh_starts *starts)
{
    const patch_slab *slab = &job->own->slabs[patch];
    const surface_patch *own = &job->own->patches[patch];
    uint64_t owned = (1ull << (own[1].first_vertex - own->first_vertex)) - 1;
    patch_corners corners;
    near_patches near;
    corners.quad_count = near.count = 0;
    near.all_vertices = 0;
    bvh_walk walk;
    walk_begin(&walk, job->other, starts, box_widen((gel_box){quad_xyz(slab->low), quad_xyz(slab->high)}, job->range),
               PATCH_LEVEL);
    for (uint32_t other = walk_next(&walk); other != GEL_NONE; other = walk_next(&walk)) {
        if (!corners.quad_count)
            gather_corners(job->own, patch, &corners);
        slab_codes codes;
        if (!classify_corners(&corners, &job->other->slabs[other], job->range, &codes))
            continue;
        near.all_vertices |= codes.inside & owned;
        if ((codes.inside & owned) && near.count++ < MAX_STARTS) {
            near.patches[near.count - 1] = other;
            near.vertices[near.count - 1] = codes.inside;
        }
        if (job->with_edges && geli_edges_may_meet(job->search, own->extremes, job->other->patches[other].extremes))
            search_edges(job, patch, other, &codes);
    }
    if (near.count)
        geli_find_vertex_contacts(job->search, job->side, patch, &near);
}

/* The children of `starts` that overlap a box, down to the parents of patches. If they are too many, it stays as it is.
 */
static void narrow_starts(const surface_view *surface, const bvh_starts *starts, gel_box box, bvh_starts *narrowed)
{
    quad3 low = quad3_all(box.low), high = quad3_all(box.high);
    narrowed->count = 0;
    for (const uint32_t *id = starts->ids; id < starts->ids + starts->count; id++) {
        if (narrowed->count + 4 > MAX_STARTS) {
            *narrowed = *starts;
            return;
        }
        uint32_t lanes = node_overlaps(node_at(surface, *id), low, high);
        if (*id >> LEVEL_SHIFT <= PATCH_LEVEL + 1) {
            narrowed->ids[narrowed->count] = *id;
            narrowed->count += lanes != 0;
            continue;
        }
        UNROLLED
        for (uint32_t lane = 0; lane < 4; lane++) {
            narrowed->ids[narrowed->count] = node_child(*id, lane);
            narrowed->count += lanes >> lane & 1;
        }
    }
}

/* Both trees are descended together, so that a patch starts from the few nodes near its parent. */
static void search_node(const side_search *job, uint32_t id, const bvh_starts *starts)
{
    if (id >> LEVEL_SHIFT == PATCH_LEVEL) {
        search_patch(job, node_index(id), starts);
        return;
    }
    const bvh_node *node = node_at(job->own, id);
    gel_box near = box_widen(job->other->header->bounds, job->range);
    for (uint32_t lanes = node_overlaps(node, quad3_all(near.low), quad3_all(near.high)); lanes;) {
        uint32_t lane = pop_lowest_bit(&lanes);
        bvh_starts narrowed = *starts;
        if (id >> LEVEL_SHIFT > PATCH_LEVEL + 1)
            narrow_starts(job->other, starts,
                          box_widen((gel_box){quad3_lane(&node->low, lane), quad3_lane(&node->high, lane)}, job->range),
                          &narrowed);
        if (narrowed.count)
            search_node(job, node_child(id, lane), &narrowed);
    }
}

void geli_search_side(contact_search *search, uint32_t side, bool with_edges)
{
    side_search job = {search, &search->sides[side], &search->sides[1 - side],
                       side,   with_edges,           geli_vertex_range(search)};
    bvh_starts root = bvh_root(job.other);
    search_node(&job, bvh_root(job.own).ids[0], &root);
}
