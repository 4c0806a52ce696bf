/* The triangles are sorted along a Morton curve, and each node is split where its codes first differ. */
#include "base/triangle_tree.h"

enum {
    LEAF_TRIANGLES = 4,
    HALF_CODE_BITS = 15
};

/* Ten bits of a coordinate, with two zeros after each. */
static uint32_t spread_bits(float coordinate)
{
    uint32_t bits = (uint32_t)clamp((coordinate + 0.5f) * 1024, 0, 1023);
    bits = (bits | bits << 16) & 0x030000FFu;
    bits = (bits | bits << 8) & 0x0300F00Fu;
    bits = (bits | bits << 4) & 0x030C30C3u;
    return (bits | bits << 2) & 0x09249249u;
}

/* Sorts the tree's triangles, by each half of their codes in turn. Returns the codes. */
static const uint32_t *sort_triangles(geli_arena *arena, float extent, geli_triangle_tree *tree)
{
    uint32_t count = tree->triangle_count;
    uint32_t *codes = geli_arena_alloc(arena, count, sizeof *codes),
             *keys = geli_arena_alloc(arena, count, sizeof *keys);
    uint32_t *sorted = geli_arena_alloc(arena, count, 3 * sizeof *sorted);
    if (arena->failed)
        return NULL;
    for (uint32_t t = 0; t < count; t++) {
        gel_vec3 centre = vec_scale(box_centre(geli_triangle_box(tree, t)), 1 / extent);
        codes[t] = spread_bits(centre.x) | spread_bits(centre.y) << 1 | spread_bits(centre.z) << 2;
        keys[t] = codes[t] % (1u << HALF_CODE_BITS);
    }
    const uint32_t *by_low = geli_sort_by_key(arena, keys, count, 1u << HALF_CODE_BITS);
    for (uint32_t i = 0; by_low && i < count; i++)
        keys[i] = codes[by_low[i]] >> HALF_CODE_BITS;
    uint32_t *by_high = geli_sort_by_key(arena, keys, count, 1u << HALF_CODE_BITS);
    if (!by_low || !by_high)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        size_t t = by_high[i] = by_low[by_high[i]];
        keys[i] = codes[t];
        for (uint32_t k = 0; k < 3; k++)
            sorted[3 * i + k] = tree->triangles[3 * t + k];
    }
    tree->triangles = sorted;
    geli_arena_free(arena, codes);
    geli_arena_free(arena, by_low);
    tree->order = by_high;
    return keys;
}

static uint32_t find_split(const uint32_t *codes, uint32_t first, uint32_t end)
{
    if (codes[first] == codes[end - 1])
        return first + (end - first) / 2;
    uint32_t bit = 1u << (31 - __builtin_clz(codes[first] ^ codes[end - 1]));
    for (end--; first + 1 < end;) {
        uint32_t middle = first + (end - first) / 2;
        *(codes[middle] & bit ? &end : &first) = middle;
    }
    return end;
}

bool geli_build_triangle_tree(geli_arena *arena, float extent, geli_triangle_tree *tree)
{
    const uint32_t *codes = sort_triangles(arena, extent, tree);
    geli_list list = {0};
    if (!codes || !geli_append(arena, &list, &(geli_tree_node){.end = tree->triangle_count}, sizeof(geli_tree_node)))
        return false;
    /* Depth first, so that a node lies near its children in memory. */
    uint32_t stack[MAX_TREE_DEPTH] = {0};
    for (uint32_t depth = 1; depth > 0;) {
        geli_tree_node *node = (geli_tree_node *)list.items + stack[--depth];
        if (node->end - node->first <= LEAF_TRIANGLES)
            continue;
        uint32_t split = find_split(codes, node->first, node->end);
        const geli_tree_node halves[2] = {{.first = node->first, .end = split}, {.first = split, .end = node->end}};
        node->child = list.count;
        stack[depth++] = list.count + 1;
        stack[depth++] = list.count;
        if (!geli_append(arena, &list, &halves[0], sizeof *halves) ||
            !geli_append(arena, &list, &halves[1], sizeof *halves))
            return false;
    }
    geli_tree_node *nodes = list.items;
    for (uint32_t i = list.count; i-- > 0;) {
        geli_tree_node *node = &nodes[i];
        node->box = node->child ? box_union(nodes[node->child].box, nodes[node->child + 1].box) : box_empty();
        for (uint32_t t = node->first; !node->child && t < node->end; t++)
            node->box = box_union(node->box, geli_triangle_box(tree, t));
    }
    tree->nodes = nodes;
    tree->node_count = list.count;
    geli_arena_free(arena, codes);
    return true;
}

/* The weights of the triangle's nearest point. */
static gel_vec3 nearest_weights(const gel_vec3 corners[3], gel_vec3 normal, gel_vec3 point)
{
    float weights[3], squared = vec_dot(normal, normal), least = FLT_MAX;
    for (uint32_t k = 0; k < 3; k++)
        weights[k] = vec_dot(triangle_normal(corners[(k + 1) % 3], corners[(k + 2) % 3], point), normal);
    if (squared > FLT_MIN && weights[0] >= 0 && weights[1] >= 0 && weights[2] >= 0)
        return vec(weights[0] / squared, weights[1] / squared, weights[2] / squared);
    for (uint32_t k = 0; k < 3; k++) {
        gel_vec3 side = vec_sub(corners[(k + 1) % 3], corners[k]);
        float along = saturate(vec_dot(vec_sub(point, corners[k]), side) / max_f(vec_dot(side, side), FLT_MIN));
        float distance = vec_distance_squared(point, vec_add_scaled(corners[k], side, along));
        if (distance < least) {
            least = distance;
            weights[k] = 1 - along;
            weights[(k + 1) % 3] = along;
            weights[(k + 2) % 3] = 0;
        }
    }
    return vec(weights[0], weights[1], weights[2]);
}

static void try_triangle(const geli_triangle_tree *tree, size_t triangle, gel_vec3 point, gel_vec3 facing,
                         geli_foot *best)
{
    const uint32_t *at = &tree->triangles[3 * triangle];
    const gel_vec3 corners[3] = {tree->points[at[0]], tree->points[at[1]], tree->points[at[2]]};
    gel_vec3 normal = triangle_normal(corners[0], corners[1], corners[2]);
    if (vec_dot(normal, facing) < 0)
        return;
    gel_vec3 weights = nearest_weights(corners, normal, point);
    gel_vec3 foot =
        vec_add_scaled(vec_add_scaled(vec_scale(corners[0], weights.x), corners[1], weights.y), corners[2], weights.z);
    float distance_squared = vec_distance_squared(foot, point);
    if (distance_squared < best->distance_squared)
        *best = (geli_foot){tree->order[triangle], weights, foot, distance_squared};
}

geli_foot geli_find_foot(const geli_triangle_tree *tree, gel_vec3 point, float reach, gel_vec3 facing)
{
    geli_foot best = {.triangle = GEL_NONE, .distance_squared = reach * reach};
    gel_box here = {point, point};
    uint32_t stack[MAX_TREE_DEPTH] = {0};
    for (uint32_t depth = 1; depth > 0;) {
        const geli_tree_node *node = &tree->nodes[stack[--depth]];
        if (geli_box_gap_squared(node->box, here) >= best.distance_squared)
            continue;
        for (uint32_t t = node->first; !node->child && t < node->end; t++)
            try_triangle(tree, t, point, facing, &best);
        if (!node->child)
            continue;
        bool second_is_nearer = geli_box_gap_squared(tree->nodes[node->child + 1].box, here) <
                                geli_box_gap_squared(tree->nodes[node->child].box, here);
        stack[depth++] = node->child + !second_is_nearer;
        stack[depth++] = node->child + second_is_nearer;
    }
    return best;
}
