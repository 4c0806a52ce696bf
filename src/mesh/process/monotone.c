/* Triangulation in n log n time for any simple polygon: a sweep from the top cuts it into monotone pieces, which a
 * stack then triangulates (de Berg et al., Computational Geometry, chapter 3). Its triangles are thinner than ears, and
 * it may fail where the polygon touches itself, so it is kept for the polygons on which ears are slow. */
#include "mesh/process/monotone.h"

#include "mesh/core/hash_index.h"

#include <stdlib.h>

typedef struct event {
    float at[2];
    uint32_t corner;
} event;

/* A corner, and the side that leaves it. Sides that have the inside on their right are in a treap, left to right. */
typedef struct sweep_vertex {
    uint32_t rank; /* in the sweep */
    uint32_t left, right;
    uint32_t helper; /* the lowest corner so far that is horizontally visible from this side */
    bool is_merge;
} sweep_vertex;

typedef struct diagonal {
    uint32_t low, high;
} diagonal;

typedef struct sweep {
    const geli_ear_corner *corners;
    uint32_t count;
    sweep_vertex *vertices;
    uint32_t root;
    diagonal *diagonals;
    uint32_t diagonal_count;
    uint32_t *stack, *out;
    bool failed;
} sweep;

static int compare_events(const void *first, const void *second)
{
    const event *a = first, *b = second;
    if (a->at[1] != b->at[1])
        return a->at[1] > b->at[1] ? -1 : 1;
    if (a->at[0] != b->at[0])
        return a->at[0] < b->at[0] ? -1 : 1;
    return (a->corner > b->corner) - (a->corner < b->corner);
}

/* Inner diagonals first; those that tie are identical. */
static int compare_diagonals(const void *first, const void *second)
{
    const diagonal *a = first, *b = second;
    if (a->high != b->high)
        return a->high < b->high ? -1 : 1;
    return (a->low < b->low) - (a->low > b->low);
}

static double turn_of(const sweep *self, uint32_t a, uint32_t b, uint32_t c)
{
    return geli_orient2d(self->corners[a].at, self->corners[b].at, self->corners[c].at);
}

static bool is_above(const sweep *self, uint32_t a, uint32_t b)
{
    return self->vertices[a].rank < self->vertices[b].rank;
}

/* Splits the treap into the sides that lie left of the corner, and the rest. */
static void treap_split(sweep *self, uint32_t corner, uint32_t *before, uint32_t *after)
{
    for (uint32_t side = self->root; side != GEL_NONE;) {
        if (turn_of(self, side, (side + 1) % self->count, corner) > 0) {
            *before = side;
            before = &self->vertices[side].right;
            side = *before;
        } else {
            *after = side;
            after = &self->vertices[side].left;
            side = *after;
        }
    }
    *before = *after = GEL_NONE;
}

static uint32_t treap_merge(sweep_vertex *vertices, uint32_t before, uint32_t after)
{
    uint32_t root = GEL_NONE, *link = &root;
    while (before != GEL_NONE && after != GEL_NONE) {
        if (geli_hash(0, before) > geli_hash(0, after)) {
            *link = before;
            link = &vertices[before].right;
            before = *link;
        } else {
            *link = after;
            link = &vertices[after].left;
            after = *link;
        }
    }
    *link = before != GEL_NONE ? before : after;
    return root;
}

static void update_helper(sweep *self, uint32_t side, uint32_t corner, bool must_cut)
{
    uint32_t helper = self->vertices[side].helper;
    if (must_cut || self->vertices[helper].is_merge)
        self->diagonals[self->diagonal_count++] =
            helper < corner ? (diagonal){helper, corner} : (diagonal){corner, helper};
    self->vertices[side].helper = corner;
}

/* False if the sides are not in the order that a simple polygon's would be. */
static bool handle_corner(sweep *self, uint32_t corner)
{
    sweep_vertex *vertices = self->vertices;
    uint32_t previous = (corner + self->count - 1) % self->count, next = (corner + 1) % self->count;
    bool side_ends = is_above(self, previous, corner), side_starts = is_above(self, corner, next);
    bool is_reflex = turn_of(self, previous, corner, next) < 0;
    uint32_t before = GEL_NONE, after = GEL_NONE;
    treap_split(self, corner, &before, &after);
    if (side_ends) {
        uint32_t *link = &after;
        while (*link != GEL_NONE && vertices[*link].left != GEL_NONE)
            link = &vertices[*link].left;
        if (*link != previous)
            return false;
        *link = vertices[previous].right;
        update_helper(self, previous, corner, false);
    }
    if (side_ends == side_starts ? !side_ends : is_reflex) {
        uint32_t nearest = before;
        if (nearest == GEL_NONE)
            return false;
        while (vertices[nearest].right != GEL_NONE)
            nearest = vertices[nearest].right;
        update_helper(self, nearest, corner, side_starts);
    }
    vertices[corner] =
        (sweep_vertex){vertices[corner].rank, GEL_NONE, GEL_NONE, corner, side_ends && !side_starts && is_reflex};
    self->root = treap_merge(vertices, before, side_starts ? treap_merge(vertices, corner, after) : after);
    return true;
}

/* Corners in rising order are wound as the polygon is. Unless forced, only a triangle of some area is added. */
static bool add_triangle(sweep *self, uint32_t a, uint32_t b, uint32_t c, bool is_forced)
{
    bool is_wound = (a < b) + (b < c) + (c < a) == 2;
    uint32_t second = is_wound ? b : c, third = is_wound ? c : b;
    double turn = turn_of(self, a, second, third);
    if (turn <= 0 && !is_forced)
        return false;
    self->failed |= turn < 0;
    *self->out++ = a;
    *self->out++ = second;
    *self->out++ = third;
    return true;
}

static void fill_piece(sweep *self, const uint32_t *piece, uint32_t size)
{
    if (size < 3)
        return;
    uint32_t top = 0, *stack = self->stack, depth = 1;
    for (uint32_t i = 1; i < size; i++)
        top = is_above(self, piece[i], piece[top]) ? i : top;
    stack[0] = piece[top];
    bool was_left = false;
    for (uint32_t left = top + 1, right = top + size - 1; left <= right;) {
        bool is_last = left == right, is_left = is_above(self, piece[left % size], piece[right % size]);
        uint32_t corner = piece[(is_left ? left++ : right--) % size], latest = stack[depth - 1];
        bool crosses = is_last || is_left != was_left;
        while (depth >= 2 && add_triangle(self, stack[depth - 2], stack[depth - 1], corner, crosses))
            depth--;
        if (crosses)
            stack[0] = latest;
        stack[depth++] = corner;
        was_left = is_left;
    }
}

/* Walks round the polygon; each diagonal that ends at a corner closes the monotone piece back to its other end. */
static void fill_pieces(sweep *self, uint32_t *open)
{
    qsort(self->diagonals, self->diagonal_count, sizeof *self->diagonals, compare_diagonals);
    uint32_t depth = 0, next = 0;
    for (uint32_t corner = 0; corner < self->count; corner++) {
        open[depth++] = corner;
        for (; next < self->diagonal_count && self->diagonals[next].high == corner; next++) {
            uint32_t start = depth - 1;
            while (start && open[start] > self->diagonals[next].low)
                start--;
            if (depth - start < 3)
                continue;
            fill_piece(self, open + start, depth - start);
            open[start + 1] = corner;
            depth = start + 2;
        }
    }
    fill_piece(self, open, depth);
}

/* However the polygon is tangled, the triangles fit together. So if none is wound backward they cover it exactly. */
bool geli_triangulate_monotone(geli_job *job, const geli_ear_index *polygon, uint32_t *triangles)
{
    uint32_t count = polygon->count;
    sweep self = {.corners = polygon->corners, .count = count, .root = GEL_NONE, .out = triangles};
    self.vertices = geli_scratch_zeroed(job, count, sizeof *self.vertices);
    self.diagonals = geli_scratch(job, count, 2 * sizeof *self.diagonals);
    self.stack = geli_scratch(job, count, 2 * sizeof *self.stack);
    event *events = geli_scratch(job, count, sizeof *events);
    for (uint32_t i = 0; i < count; i++)
        events[i] = (event){{polygon->corners[i].at[0], polygon->corners[i].at[1]}, i};
    qsort(events, count, sizeof *events, compare_events);
    for (uint32_t i = 0; i < count; i++)
        self.vertices[events[i].corner].rank = i;
    for (uint32_t i = 0; i < count && !self.failed; i++)
        self.failed = !handle_corner(&self, events[i].corner);
    if (!self.failed)
        fill_pieces(&self, self.stack + count);
    geli_scratch_free(job, events);
    geli_scratch_free(job, self.stack);
    geli_scratch_free(job, self.diagonals);
    geli_scratch_free(job, self.vertices);
    return !self.failed;
}
