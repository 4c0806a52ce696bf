#include "mesh/process/ear_index.h"

#include "mesh/core/hash_index.h"

enum {
    LEAF_SIZE = 8,
    DEEPEST = 32
};

/* A node and the part of the order that it covers. */
typedef struct branch {
    uint32_t node, start, end;
} branch;

static bool is_leaf(branch at)
{
    return at.end - at.start <= LEAF_SIZE;
}

static branch child(branch at, bool upper)
{
    uint32_t middle = at.start + (at.end - at.start) / 2;
    return upper ? (branch){2 * at.node + 1, middle, at.end} : (branch){2 * at.node, at.start, middle};
}

geli_outline geli_outline_make(geli_job *job, uint32_t most_corners)
{
    geli_outline outline = {.corners = geli_scratch(job, most_corners, sizeof(geli_outline_corner))};
    outline.order = geli_scratch(job, most_corners, sizeof(uint32_t));
    outline.nodes = geli_scratch(job, 4 * ((size_t)most_corners / LEAF_SIZE + 1), sizeof(geli_outline_node));
    return outline;
}

void geli_outline_drop(geli_job *job, const geli_outline *outline)
{
    geli_drop(job, outline->corners);
    geli_drop(job, outline->order);
    geli_drop(job, outline->nodes);
}

/* Quickselect: puts the branch's lower half along the axis before its upper half. */
static void halve(const geli_outline *outline, branch at, int axis)
{
    uint32_t *order = outline->order;
    int64_t low = at.start, high = (int64_t)at.end - 1, middle = child(at, true).start;
    for (uint64_t luck = at.node; low < high;) {
        luck = geli_hash(luck, (uint64_t)high);
        float pivot = outline->corners[order[low + geli_hash_slot(luck, (uint32_t)(high - low + 1))]].at[axis];
        int64_t i = low, j = high;
        while (i <= j) {
            while (outline->corners[order[i]].at[axis] < pivot)
                i++;
            while (outline->corners[order[j]].at[axis] > pivot)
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

static geli_outline_node bound(const geli_outline *outline, branch at)
{
    const float *first = outline->corners[outline->order[at.start]].at;
    geli_outline_node node = {{first[0], first[1]}, {first[0], first[1]}, 0};
    for (uint32_t i = at.start; i < at.end; i++) {
        for (int axis = 0; axis < 2; axis++) {
            float value = outline->corners[outline->order[i]].at[axis];
            node.low[axis] = value < node.low[axis] ? value : node.low[axis];
            node.high[axis] = value > node.high[axis] ? value : node.high[axis];
        }
    }
    return node;
}

void geli_outline_index(geli_outline *outline)
{
    for (uint32_t i = 0; i < outline->count; i++)
        outline->order[i] = i;
    branch stack[DEEPEST];
    stack[0] = (branch){1, 0, outline->count};
    for (int depth = 1; depth;) {
        branch at = stack[--depth];
        geli_outline_node node = outline->nodes[at.node] = bound(outline, at);
        if (is_leaf(at))
            continue;
        halve(outline, at, node.high[1] - node.low[1] > node.high[0] - node.low[0]);
        stack[depth++] = child(at, false);
        stack[depth++] = child(at, true);
    }
    for (uint32_t i = 0; i < outline->count; i++)
        outline->corners[outline->order[i]].rank = i;
}

void geli_outline_set_blocking(geli_outline *outline, uint32_t corner, bool blocks)
{
    if (outline->corners[corner].blocks == blocks)
        return;
    outline->corners[corner].blocks = blocks;
    for (branch at = {1, 0, outline->count};; at = child(at, outline->corners[corner].rank >= child(at, true).start)) {
        outline->nodes[at.node].blocking += blocks ? 1 : UINT32_MAX;
        if (is_leaf(at))
            return;
    }
}

static bool box_is_clear(const geli_outline_node *node, const float *const triangle[3])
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
        if (geli_turn(from, to, innermost) < 0)
            return true;
    }
    return false;
}

/* A keyhole polygon visits some spots twice; the other visit is no obstacle. */
static bool is_in_the_way(const float *spot, const float *const triangle[3])
{
    for (int side = 0; side < 3; side++)
        if (geli_turn(triangle[side], triangle[(side + 1) % 3], spot) < 0 || geli_same_spot(triangle[side], spot))
            return false;
    return true;
}

bool geli_outline_is_blocked(geli_outline *outline, uint32_t corner)
{
    const geli_outline_corner *corners = outline->corners, *tip = &corners[corner];
    const float *const triangle[3] = {corners[tip->previous].at, tip->at, corners[tip->next].at};
    branch stack[DEEPEST];
    stack[0] = (branch){1, 0, outline->count};
    for (int depth = 1; depth && outline->patience-- > 0;) {
        branch at = stack[--depth];
        if (!outline->nodes[at.node].blocking || box_is_clear(&outline->nodes[at.node], triangle))
            continue;
        if (!is_leaf(at)) {
            stack[depth++] = child(at, false);
            stack[depth++] = child(at, true);
            continue;
        }
        for (uint32_t i = at.start; i < at.end; i++)
            if (corners[outline->order[i]].blocks && is_in_the_way(corners[outline->order[i]].at, triangle))
                return true;
    }
    return false;
}
