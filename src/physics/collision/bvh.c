/* Finds the facets of a surface that are nearest to a point. */
#include "physics/collision/bvh.h"

surface_view geli_surface_view(const gel_surface *surface)
{
    char *base = (char *)surface;
    return (surface_view){.header = surface,
                          .nodes = (void *)(base + surface->nodes),
                          .points = (void *)(base + surface->points),
                          .rest = (void *)(base + surface->rest),
                          .slots = (void *)(base + surface->slots),
                          .facets = (void *)(base + surface->facets),
                          .vertices = (void *)(base + surface->vertices),
                          .edges = (void *)(base + surface->edges),
                          .leaf_edges = (void *)(base + surface->leaf_edges),
                          .patches = (void *)(base + surface->patches),
                          .slabs = (void *)(base + surface->slabs),
                          .corners = (void *)(base + surface->corners),
                          .ranked_edges = (void *)(base + surface->ranked_edges)};
}

/* Clamped to 0 to 1, and 0 for 0 / 0. */
static inline quad clamped_ratio(quad part, quad whole)
{
    return quad_min(quad_max(part / whole, quad_all(0)), quad_all(1));
}

static inline quad length_squared(quad3 a)
{
    return quad3_dot(a, a);
}

/* Without branches: the nearest point of the three edges, unless the query point projects onto the face. */
void geli_leaf_nearest(const facet *leaf, const quad *points, gel_vec3 point, leaf_nearest *nearest)
{
    const quad zero = quad_all(0);
    quad3 a = leaf_corner(leaf, points, 0);
    quad3 ab = quad3_sub(leaf_corner(leaf, points, 1), a);
    quad3 ac = quad3_sub(leaf_corner(leaf, points, 2), a);
    quad3 ap = quad3_sub(quad3_all(point), a);
    quad3 bc = quad3_sub(ac, ab);
    quad3 bp = quad3_sub(ap, ab);
    quad bb = length_squared(ab);
    quad cc = length_squared(ac);
    quad across = quad3_dot(ab, ac);
    quad pb = quad3_dot(ap, ab);
    quad pc = quad3_dot(ap, ac);

    quad on_ab = clamped_ratio(pb, bb);
    quad on_ac = clamped_ratio(pc, cc);
    quad on_bc = clamped_ratio(quad3_dot(bp, bc), length_squared(bc));
    quad to_ab = length_squared(quad3_sub_scaled(ap, ab, on_ab));
    quad to_ac = length_squared(quad3_sub_scaled(ap, ac, on_ac));
    quad to_bc = length_squared(quad3_sub_scaled(bp, bc, on_bc));
    quad_mask ac_wins = to_ac < to_ab;
    quad_mask bc_wins = to_bc < quad_min(to_ac, to_ab);
    quad u = quad_select(bc_wins, 1 - on_bc, quad_select(ac_wins, zero, on_ab));
    quad v = quad_select(bc_wins, on_bc, quad_select(ac_wins, on_ac, zero));

    quad area = bb * cc - across * across;
    quad face_u = (cc * pb - across * pc) / area;
    quad face_v = (bb * pc - across * pb) / area;
    nearest->interior = (area > 1e-5f * bb * cc) & (face_u >= 0) & (face_v >= 0) & (face_u + face_v <= 1);
    nearest->u = quad_select(nearest->interior, face_u, u);
    nearest->v = quad_select(nearest->interior, face_v, v);
    nearest->offset = quad3_sub_scaled(quad3_sub_scaled(ap, ab, nearest->u), ac, nearest->v);
    nearest->distance_squared = length_squared(nearest->offset);
}

gel_binding gel_bind_point(gel_vec3 point, const uint32_t particles[4], const gel_vec3 *rest)
{
    static const facet triangles[4] = {{{0, 1, 2}}, {{0, 1, 3}}, {{0, 2, 3}}, {{1, 2, 3}}};
    quad corners[4];
    for (uint32_t k = 0; k < 4; k++)
        corners[k] = quad_from(rest[particles[k]]);
    leaf_nearest near;
    geli_leaf_nearest(triangles, corners, point, &near);
    uint32_t best = 0;
    for (uint32_t k = 1; k < 4; k++)
        best = near.distance_squared[k] < 0.99f * near.distance_squared[best] ? k : best;
    const uint32_t *chosen = triangles[best].corners;
    return (gel_binding){{particles[chosen[0]], particles[chosen[1]], particles[chosen[2]]},
                         {1 - near.u[best] - near.v[best], near.u[best], near.v[best]}};
}

/* NaN for unused lanes. */
static inline quad node_distances_squared(const bvh_node *node, quad3 point)
{
    quad3 outside = quad3_max(quad3_sub(node->low, point), quad3_sub(point, node->high));
    return length_squared(quad3_max(quad3_all(vec_all(0)), outside));
}

/* Masks out the facets that have the query's own particle as a corner, or lie next to it at rest. */
static quad_mask without_rest_neighbours(const surface_view *surface, const facet *leaf, const nearest_search *search,
                                         quad_mask near)
{
    for (uint32_t lane = 0; lane < 4; lane++) {
        const uint32_t *corners = leaf[lane].corners;
        near[lane] &= ((corners[0] == search->self) | (corners[1] == search->self) | (corners[2] == search->self)) - 1;
    }
    if (!quad_bits(near))
        return near;
    leaf_nearest at_rest;
    geli_leaf_nearest(leaf, surface->rest, quad_xyz(surface->rest[search->self]), &at_rest);
    return near & (at_rest.distance_squared > search->rest_neighbour_radius * search->rest_neighbour_radius);
}

/* Frees a slot in a full search, and returns the squared distance of the leaf that it dropped. */
static float drop_furthest(nearest_search *search)
{
    uint32_t worst = 0;
    for (uint32_t i = 1; i < MAX_LEAVES; i++)
        worst = search->min_squared[i] > search->min_squared[worst] ? i : worst;
    float limit = search->min_squared[worst];
    search->count--;
    search->leaves[worst] = search->leaves[search->count];
    search->min_squared[worst] = search->min_squared[search->count];
    search->found[worst] = search->found[search->count];
    return limit;
}

/* Returns the squared distance that a facet must now be within. */
static float search_leaf(const surface_view *surface, uint32_t leaf, quad_mask near, nearest_search *search,
                         float limit)
{
    const facet *facets = &surface->facets[4 * (size_t)leaf];
    leaf_nearest *found = &search->found[search->count];
    geli_leaf_nearest(facets, surface->points, search->point, found);
    near &= found->distance_squared < limit;
    if (search->self != GEL_NONE)
        near = without_rest_neighbours(surface, facets, search, near);
    found->distance_squared = quad_select(near, found->distance_squared, quad_all(INFINITY));
    float min_squared = quad_min_lane(found->distance_squared);
    search->leaves[search->count] = leaf;
    search->min_squared[search->count] = min_squared;
    search->count += min_squared < INFINITY;
    limit = min_f(max_f(min_squared, search->keep_range * search->keep_range), limit);
    return search->count == MAX_LEAVES ? min_f(drop_furthest(search), limit) : limit;
}

/* From a few patches: two passes with no branch on their results, since mispredictions are a search's main cost. */
static void search_patches(const surface_view *surface, const bvh_starts *starts, nearest_search *search)
{
    uint32_t leaves[4 * MAX_STARTS + 1];
    quad_mask near[4 * MAX_STARTS];
    quad3 point = quad3_all(search->point);
    float limit = search->range * search->range;
    const bvh_node *patches = surface->nodes + surface->header->level_start[PATCH_LEVEL];
    uint32_t count = 0;
    for (uint32_t i = 0; i < starts->count; i++) {
        uint32_t patch = node_index(starts->ids[i]);
        uint32_t lanes = quad_bits(node_distances_squared(&patches[patch], point) < limit);
#pragma GCC unroll 4
        for (uint32_t lane = 0; lane < 4; lane++) {
            leaves[count] = 4 * patch + lane;
            count += lanes >> lane & 1;
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        near[kept] = node_distances_squared(&surface->nodes[leaves[i]], point) < limit;
        leaves[kept] = leaves[i];
        kept += quad_bits(near[kept]) != 0;
    }
    for (uint32_t i = 0; i < kept; i++)
        limit = search_leaf(surface, leaves[i], near[i], search, limit);
}

/* From the root: the nearest child goes first, so that the limit shrinks early. */
static void search_tree(const surface_view *surface, uint32_t root, nearest_search *search)
{
    uint32_t stack[WALK_DEPTH];
    uint32_t depth = 0;
    quad3 point = quad3_all(search->point);
    float limit = search->range * search->range;
    for (stack[depth++] = root; depth;) {
        uint32_t id = stack[--depth];
        quad distances = node_distances_squared(node_at(surface, id), point);
        uint32_t lanes = quad_bits(distances < limit);
        if (!lanes)
            continue;
        if (id >> LEVEL_SHIFT == LEAF_LEVEL) {
            limit = search_leaf(surface, node_index(id), distances < limit, search, limit);
            continue;
        }
        uint32_t best = pop_lowest_bit(&lanes);
        while (lanes) {
            uint32_t lane = pop_lowest_bit(&lanes);
            bool nearer = distances[lane] < distances[best];
            stack[depth++] = node_child(id, nearer ? best : lane);
            best = nearer ? lane : best;
        }
        stack[depth++] = node_child(id, best);
    }
}

void geli_surface_nearest(const surface_view *surface, const bvh_starts *starts, nearest_search *search)
{
    search->count = 0;
    if (starts->ids[0] >> LEVEL_SHIFT == PATCH_LEVEL)
        search_patches(surface, starts, search);
    else
        search_tree(surface, starts->ids[0], search);
}

bool geli_pop_nearest(nearest_search *search, facet_hit *hit)
{
    float min_squared = INFINITY;
    uint32_t best = 0;
    for (uint32_t i = 0; i < search->count; i++) {
        float distance = quad_min_lane(search->found[i].distance_squared);
        best = distance < min_squared ? i : best;
        min_squared = min_f(distance, min_squared);
    }
    if (min_squared == INFINITY)
        return false;
    leaf_nearest *found = &search->found[best];
    quad_mask taken = found->distance_squared == min_squared;
    uint32_t lanes = quad_bits(taken);
    uint32_t lane = pop_lowest_bit(&lanes);
    *hit = (facet_hit){
        quad3_lane(&found->offset, lane), min_squared, found->u[lane], found->v[lane], 4 * search->leaves[best] + lane,
        found->interior[lane] != 0};
    taken = (quad_mask){0, 1, 2, 3} == (int32_t)lane;
    found->distance_squared = quad_select(taken, quad_all(INFINITY), found->distance_squared);
    return true;
}
