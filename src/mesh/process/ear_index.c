#include "mesh/process/ear_index.h"

#include "mesh/core/hash_index.h"

enum {
    LEAF_SIZE = 8,
    MAX_DEPTH = 32
};

/* A node and the part of the order that it covers. */
typedef struct subtree {
    uint32_t node, start, end;
} subtree;

static bool is_leaf(subtree at)
{
    return at.end - at.start <= LEAF_SIZE;
}

static subtree child(subtree at, bool upper)
{
    uint32_t middle = at.start + (at.end - at.start) / 2;
    return upper ? (subtree){2 * at.node + 1, middle, at.end} : (subtree){2 * at.node, at.start, middle};
}

geli_ear_index geli_ear_index_make(geli_job *job, uint32_t max_corners)
{
    geli_ear_index polygon = {.corners = geli_scratch(job, max_corners, sizeof(geli_ear_corner))};
    polygon.order = geli_scratch(job, max_corners, sizeof(uint32_t));
    polygon.nodes = geli_scratch(job, 4 * ((size_t)max_corners / LEAF_SIZE + 1), sizeof(geli_ear_node));
    return polygon;
}

void geli_ear_index_free(geli_job *job, const geli_ear_index *polygon)
{
    geli_scratch_free(job, polygon->corners);
    geli_scratch_free(job, polygon->order);
    geli_scratch_free(job, polygon->nodes);
}

/* Quickselect: puts the subtree's lower half along the axis before its upper half. */
static void partition_at_median(const geli_ear_index *polygon, subtree at, int axis)
{
    uint32_t *order = polygon->order;
    int64_t low = at.start, high = (int64_t)at.end - 1, middle = child(at, true).start;
    for (uint64_t random_state = at.node; low < high;) {
        random_state = geli_hash(random_state, (uint64_t)high);
        float pivot = polygon->corners[order[low + geli_hash_slot(random_state, (uint32_t)(high - low + 1))]].at[axis];
        int64_t i = low, j = high;
        while (i <= j) {
            while (polygon->corners[order[i]].at[axis] < pivot)
                i++;
            while (polygon->corners[order[j]].at[axis] > pivot)
                j--;
            if (i <= j) {
                uint32_t corner = order[i];
                order[i++] = order[j];
                order[j--] = corner;
            }
        }
        high = middle < i ? j : high;
        low = middle > j ? i : low;
    }
}

static geli_ear_node bound(const geli_ear_index *polygon, subtree at)
{
    const float *first = polygon->corners[polygon->order[at.start]].at;
    geli_ear_node node = {{first[0], first[1]}, {first[0], first[1]}, 0};
    for (uint32_t i = at.start; i < at.end; i++) {
        for (int axis = 0; axis < 2; axis++) {
            float value = polygon->corners[polygon->order[i]].at[axis];
            node.low[axis] = value < node.low[axis] ? value : node.low[axis];
            node.high[axis] = value > node.high[axis] ? value : node.high[axis];
        }
    }
    return node;
}

void geli_ear_index_build(geli_ear_index *polygon)
{
    for (uint32_t i = 0; i < polygon->count; i++)
        polygon->order[i] = i;
    subtree stack[MAX_DEPTH];
    stack[0] = (subtree){1, 0, polygon->count};
    for (int depth = 1; depth;) {
        subtree at = stack[--depth];
        geli_ear_node node = polygon->nodes[at.node] = bound(polygon, at);
        if (is_leaf(at))
            continue;
        partition_at_median(polygon, at, node.high[1] - node.low[1] > node.high[0] - node.low[0]);
        stack[depth++] = child(at, false);
        stack[depth++] = child(at, true);
    }
    for (uint32_t i = 0; i < polygon->count; i++)
        polygon->corners[polygon->order[i]].rank = i;
}

void geli_ear_index_set_blocking(geli_ear_index *polygon, uint32_t corner, bool blocks)
{
    if (polygon->corners[corner].blocks == blocks)
        return;
    polygon->corners[corner].blocks = blocks;
    for (subtree at = {1, 0, polygon->count};; at = child(at, polygon->corners[corner].rank >= child(at, true).start)) {
        polygon->nodes[at.node].blocking += blocks ? 1 : UINT32_MAX;
        if (is_leaf(at))
            return;
    }
}

static bool box_is_clear(const geli_ear_node *node, const float *const triangle[3])
{
    for (int axis = 0; axis < 2; axis++) {
        float a = triangle[0][axis], b = triangle[1][axis], c = triangle[2][axis];
        float low = node->low[axis], high = node->high[axis];
        if ((a < low && b < low && c < low) || (a > high && b > high && c > high))
            return true;
    }
    for (int side = 0; side < 3; side++) {
        const float *from = triangle[side], *to = triangle[(side + 1) % 3];
        float innermost[2] = {to[1] > from[1] ? node->low[0] : node->high[0],
                              to[0] > from[0] ? node->high[1] : node->low[1]};
        if (geli_orient2d(from, to, innermost) < 0)
            return true;
    }
    return false;
}

/* A keyhole polygon visits some points twice; a corner at one of the triangle's own points does not block it. */
static bool blocks_triangle(const float *point, const float *const triangle[3])
{
    for (int side = 0; side < 3; side++)
        if (geli_orient2d(triangle[side], triangle[(side + 1) % 3], point) < 0 ||
            geli_same_point(triangle[side], point))
            return false;
    return true;
}

bool geli_ear_index_is_blocked(geli_ear_index *polygon, uint32_t corner)
{
    const geli_ear_corner *corners = polygon->corners, *tip = &corners[corner];
    const float *const triangle[3] = {corners[tip->previous].at, tip->at, corners[tip->next].at};
    subtree stack[MAX_DEPTH];
    stack[0] = (subtree){1, 0, polygon->count};
    for (int depth = 1; depth && polygon->visit_budget-- > 0;) {
        subtree at = stack[--depth];
        if (!polygon->nodes[at.node].blocking || box_is_clear(&polygon->nodes[at.node], triangle))
            continue;
        if (!is_leaf(at)) {
            stack[depth++] = child(at, false);
            stack[depth++] = child(at, true);
            continue;
        }
        for (uint32_t i = at.start; i < at.end; i++)
            if (corners[polygon->order[i]].blocks && blocks_triangle(corners[polygon->order[i]].at, triangle))
                return true;
    }
    return false;
}
