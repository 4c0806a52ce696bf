/* Pairs up the patches of two surfaces that lie close, and searches each pair. */
#include "physics/collision/searches.h"

enum {
    MARK_COUNT = 4096
};

/* The first side's search tests each pair both ways, and marks the patches that the second's must visit. Patches whose
 * indices differ by MARK_COUNT share a mark. */
typedef struct side_search {
    contact_search *search;
    const surface_view *own, *other;
    uint32_t side;
    bool is_first;
    float range;
    uint64_t marks[MARK_COUNT / 64];
} side_search;

/* As bits among its corners. */
static uint64_t vertices_of(const surface_patch *patch)
{
    return (1ull << (patch[1].first_vertex - patch->first_vertex)) - 1;
}

/* False if the other patch's corners show that the two are apart. */
static bool search_back(side_search *job, uint32_t patch, uint32_t other_patch, const slab_codes *codes)
{
    patch_corners corners;
    slab_codes other_codes;
    gather_corners(job->other, other_patch, &corners);
    if (!classify_corners(&corners, &job->own->slabs[patch], job->range, &other_codes))
        return false;
    const surface_patch *other = &job->other->patches[other_patch];
    job->marks[other_patch % MARK_COUNT / 64] |= (uint64_t)((other_codes.inside & vertices_of(other)) != 0)
                                                 << other_patch % 64;
    geli_find_edge_contacts(job->search, job->side, (placed_patch){&job->own->patches[patch], codes},
                            (placed_patch){other, &other_codes});
    return true;
}

static void search_patch(side_search *job, uint32_t patch, const bvh_starts *starts)
{
    const patch_slab *slab = &job->own->slabs[patch];
    uint64_t owned = vertices_of(&job->own->patches[patch]);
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
        if (!classify_corners(&corners, &job->other->slabs[other], job->range, &codes) ||
            (job->is_first && !search_back(job, patch, other, &codes)))
            continue;
        near.all_vertices |= codes.inside & owned;
        if ((codes.inside & owned) && near.count++ < MAX_STARTS) {
            near.patches[near.count - 1] = other;
            near.vertices[near.count - 1] = codes.inside;
        }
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

/* Which of a node's four children may have anything to find, as bits. */
static uint32_t children_to_search(const side_search *job, uint32_t id)
{
    gel_box near = box_widen(job->other->header->bounds, job->range);
    uint32_t lanes = node_overlaps(node_at(job->own, id), quad3_all(near.low), quad3_all(near.high));
    if (job->is_first || id >> LEVEL_SHIFT > PATCH_LEVEL + 1)
        return lanes;
    uint32_t first = 4 * node_index(id) % MARK_COUNT;
    return lanes & (uint32_t)(job->marks[first / 64] >> first % 64);
}

/* Both trees are descended together, so that a patch starts from the few nodes near its parent. */
static void search_node(side_search *job, uint32_t id, const bvh_starts *starts)
{
    if (id >> LEVEL_SHIFT == PATCH_LEVEL) {
        search_patch(job, node_index(id), starts);
        return;
    }
    const bvh_node *node = node_at(job->own, id);
    for (uint32_t lanes = children_to_search(job, id); lanes;) {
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

static void search_side(side_search *job, uint32_t side, bool is_first)
{
    job->own = &job->search->sides[side];
    job->other = &job->search->sides[1 - side];
    job->side = side;
    job->is_first = is_first;
    bvh_starts root = bvh_root(job->other);
    search_node(job, bvh_root(job->own).ids[0], &root);
}

void geli_search_patches(contact_search *search)
{
    side_search job = {.search = search, .range = geli_vertex_range(search)};
    uint32_t finer = search->sides[1].header->spacing < search->sides[0].header->spacing;
    geli_set_min_edge_depth(search);
    search_side(&job, finer, true);
    if (!search->self)
        search_side(&job, 1 - finer, false);
}
