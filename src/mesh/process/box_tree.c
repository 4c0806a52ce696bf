#include "mesh/process/box_tree.h"

#include "base/vector.h"

#include <stdlib.h>

enum {
    MORTON_BITS = 10, /* an axis */
    MAX_DEPTH = 34
};

/* Puts two zeros after each of ten bits. */
static uint32_t spread_bits(uint32_t bits)
{
    bits = (bits | bits << 16) & 0x030000ffu;
    bits = (bits | bits << 8) & 0x0300f00fu;
    bits = (bits | bits << 4) & 0x030c30c3u;
    return (bits | bits << 2) & 0x09249249u;
}

static uint32_t morton_code(gel_box box, gel_vec3 low, double scale)
{
    return spread_bits((uint32_t)((((double)box.low.x + box.high.x) / 2 - low.x) * scale)) |
           spread_bits((uint32_t)((((double)box.low.y + box.high.y) / 2 - low.y) * scale)) << 1 |
           spread_bits((uint32_t)((((double)box.low.z + box.high.z) / 2 - low.z) * scale)) << 2;
}

static int compare_keys(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* Each key is a box's Morton code, then its index. */
static uint64_t *sorted_keys(geli_job *job, const gel_box *boxes, uint32_t count)
{
    gel_box all = box_empty();
    for (uint32_t i = 0; i < count; i++)
        all = box_union(all, boxes[i]);
    double size = (double)all.high.x - all.low.x;
    size = (double)all.high.y - all.low.y > size ? (double)all.high.y - all.low.y : size;
    size = (double)all.high.z - all.low.z > size ? (double)all.high.z - all.low.z : size;
    double scale = size > 0 ? ((1 << MORTON_BITS) - 1) / size : 0;
    uint64_t *keys = geli_scratch(job, count, sizeof *keys);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = (uint64_t)morton_code(boxes[i], all.low, scale) << 32 | i;
    qsort(keys, count, sizeof *keys, compare_keys);
    return keys;
}

geli_box_tree geli_box_tree_make(geli_job *job, const gel_box *boxes, uint32_t count)
{
    uint64_t *keys = sorted_keys(job, boxes, count);
    geli_box_tree tree = {count, geli_scratch(job, count, 2 * sizeof(gel_box)), geli_scratch_indices(job, count)};
    size_t leftmost = 1; /* the leaves run from this node to the last, and go on from the level above */
    while (leftmost < count)
        leftmost *= 2;
    for (size_t i = 0; i < count; i++) {
        size_t leaf = (leftmost + i) % count;
        tree.items[leaf] = (uint32_t)keys[i];
        tree.nodes[count + leaf] = boxes[(uint32_t)keys[i]];
    }
    for (size_t node = count - 1; node >= 1; node--)
        tree.nodes[node] = box_union(tree.nodes[2 * node], tree.nodes[2 * node + 1]);
    geli_scratch_free(job, keys);
    return tree;
}

static bool holds(const gel_box *outer, const gel_box *inner)
{
    return outer->low.x <= inner->low.x && outer->low.y <= inner->low.y && outer->low.z <= inner->low.z &&
           outer->high.x >= inner->high.x && outer->high.y >= inner->high.y && outer->high.z >= inner->high.z;
}

uint32_t geli_box_tree_find(geli_job *job, const geli_box_tree *tree, gel_box box, geli_indices *found)
{
    uint32_t stack[MAX_DEPTH] = {1}, depth = 1, visited = 0;
    for (found->count = 0; depth; visited++) {
        uint32_t node = stack[--depth];
        if (!holds(&tree->nodes[node], &box))
            continue;
        if (node >= tree->count) {
            GELI_PUSH(job, *found) = tree->items[node - tree->count];
        } else {
            stack[depth++] = 2 * node;
            stack[depth++] = 2 * node + 1;
        }
    }
    return visited;
}
