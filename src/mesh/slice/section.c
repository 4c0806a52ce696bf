#include "mesh/slice/section.h"

#include "base/vector.h"

#include <stdlib.h>
#include <string.h>

/* Of a loop's length: the most that may be gaps. A half circle, as of a curved leaf, stays open. */
#define MAX_GAPS 0.34

/* A cap that started this far from its rest shape would burst out. */
#define MAX_CHORD_STRAIN 0.1

enum {
    MAX_CAP_POINTS = 3000,
    MAX_BRIDGED_ENDS = 4096 /* bridging is quadratic in them */
};

/* A closed run of links. */
typedef struct loop {
    uint32_t first, count; /* in `order` */
    double area;           /* twice; negative round a hole */
    float right;           /* its greatest x */
    uint32_t outer;        /* the loop that a hole is in, else GEL_NONE */
} loop;

typedef struct capping {
    geli_job *job;
    geli_section *section;
    gel_caps caps;
    uint32_t face_links; /* those after them bridge gaps */
    geli_indices order;  /* links */
    GELI_LIST(loop) loops;
} capping;

static const geli_cap_point *point_at(const capping *work, uint32_t point)
{
    return &work->section->points.items[point];
}

static double distance(const capping *work, uint32_t a, uint32_t b)
{
    double x = point_at(work, a)->values[CAP_X] - point_at(work, b)->values[CAP_X];
    double y = point_at(work, a)->values[CAP_Y] - point_at(work, b)->values[CAP_Y];
    return sqrt(x * x + y * y);
}

static const geli_link *link_of(const capping *work, const loop *each, uint32_t index)
{
    return &work->section->links.items[work->order.items[each->first + index]];
}

/* Each point where more links arrive than leave is linked to the nearest where fewer do. */
static void bridge_gaps(capping *work)
{
    geli_section *section = work->section;
    int32_t *surplus = geli_scratch_zeroed(work->job, section->points.count, sizeof *surplus);
    for (uint32_t i = 0; i < section->links.count; i++) {
        surplus[section->links.items[i].to]++;
        surplus[section->links.items[i].from]--;
    }
    geli_indices starts = {0};
    for (uint32_t point = 0; point < section->points.count; point++)
        for (int32_t k = surplus[point]; k < 0; k++)
            GELI_PUSH(work->job, starts) = point;
    for (uint32_t point = 0; starts.count <= MAX_BRIDGED_ENDS && point < section->points.count; point++) {
        for (int32_t k = surplus[point]; k > 0 && starts.count; k--) {
            uint32_t best = 0;
            for (uint32_t i = 1; i < starts.count; i++)
                best = distance(work, point, starts.items[i]) < distance(work, point, starts.items[best]) ? i : best;
            GELI_PUSH(work->job, section->links) = (geli_link){point, starts.items[best], GEL_NONE, GEL_NONE};
            starts.items[best] = starts.items[--starts.count];
        }
    }
}

static double rest_distance(const capping *work, uint32_t a, uint32_t b)
{
    const float *from = &point_at(work, a)->values[CAP_REST], *to = &point_at(work, b)->values[CAP_REST];
    return vec_distance(vec(from[0], from[1], from[2]), vec(to[0], to[1], to[2]));
}

/* Compares chords across the loop with their rest lengths, at the scale that its own links have. */
static bool has_collapsed(const capping *work, const uint32_t *links, uint32_t count)
{
    const geli_link *all = work->section->links.items;
    double length = 0, rest_length = DBL_MIN, error = 0, chords = 0;
    for (uint32_t i = 0; i < count; i++) {
        length += distance(work, all[links[i]].from, all[links[i]].to);
        rest_length += rest_distance(work, all[links[i]].from, all[links[i]].to);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t from = all[links[i]].from, to = all[links[(i + count / 2) % count]].from;
        double wanted = rest_distance(work, from, to) * length / rest_length;
        error += fabs(distance(work, from, to) - wanted);
        chords += wanted;
    }
    return error > MAX_CHORD_STRAIN * chords;
}

static void add_loop(capping *work, const uint32_t *links, uint32_t count)
{
    loop added = {work->order.count, count, .right = -FLT_MAX, .outer = GEL_NONE};
    double length = 0, gaps = 0;
    const geli_link *all = work->section->links.items;
    for (uint32_t i = 0; i < count; i++) {
        const geli_link *link = &all[links[i]];
        float x = point_at(work, link->from)->values[CAP_X];
        added.area +=
            geli_cap_area(point_at(work, all[links[0]].from), point_at(work, link->from), point_at(work, link->to));
        added.right = x > added.right ? x : added.right;
        length += distance(work, link->from, link->to);
        gaps += links[i] >= work->face_links ? distance(work, link->from, link->to) : 0;
    }
    if (count < 3 || gaps > MAX_GAPS * length || (work->caps == GEL_CAPS_SHAPELY && has_collapsed(work, links, count)))
        return;
    for (uint32_t i = 0; i < count; i++)
        GELI_PUSH(work->job, work->order) = links[i];
    GELI_PUSH(work->job, work->loops) = added;
}

/* Follows links, and takes off a loop whenever the path comes back to one of its own points. */
static void find_loops(capping *work)
{
    const geli_section *section = work->section;
    const geli_link *links = section->links.items;
    uint32_t *leaving = geli_scratch_indices(work->job, section->points.count);
    uint32_t *depths = geli_scratch_indices(work->job, section->points.count);
    uint32_t *next = geli_scratch(work->job, section->links.count, sizeof *next);
    uint32_t *path = geli_scratch(work->job, section->links.count, sizeof *path);
    for (uint32_t i = 0; i < section->links.count; i++) {
        next[i] = leaving[links[i].from];
        leaving[links[i].from] = i;
    }
    for (uint32_t start = 0; start < section->points.count; start++) {
        for (uint32_t at = start, depth = 0; leaving[at] != GEL_NONE || depth > 0;) {
            if (leaving[at] == GEL_NONE) { /* a dead end */
                at = links[path[--depth]].from;
                depths[at] = GEL_NONE;
                continue;
            }
            depths[at] = depth;
            path[depth++] = leaving[at];
            leaving[at] = next[leaving[at]];
            at = links[path[depth - 1]].to;
            uint32_t first = depths[at];
            if (first == GEL_NONE)
                continue;
            add_loop(work, path + first, depth - first);
            while (depth > first)
                depths[links[path[--depth]].from] = GEL_NONE;
        }
    }
}

/* The x at which the side from a to b passes the height of a point, or -infinity if it does not. */
static double crossing_x(const geli_cap_point *a, const geli_cap_point *b, const geli_cap_point *point)
{
    double y = point->values[CAP_Y], from = a->values[CAP_Y], to = b->values[CAP_Y];
    if ((from <= y) == (to <= y))
        return -INFINITY;
    return a->values[CAP_X] + (y - from) / (to - from) * (b->values[CAP_X] - a->values[CAP_X]);
}

static bool encloses(const capping *work, const loop *outer, const geli_cap_point *point)
{
    bool inside = false;
    for (uint32_t i = 0; i < outer->count; i++) {
        const geli_link *link = link_of(work, outer, i);
        inside ^= crossing_x(point_at(work, link->from), point_at(work, link->to), point) > point->values[CAP_X];
    }
    return inside;
}

static int compare_from_the_right(const void *a, const void *b)
{
    const loop *first = a, *second = b;
    if (first->right != second->right)
        return first->right > second->right ? -1 : 1;
    return first->first < second->first ? -1 : 1;
}

/* Each hole goes to the smallest loop round it. */
static void place_holes(capping *work)
{
    loop *loops = work->loops.items;
    qsort(loops, work->loops.count, sizeof *loops, compare_from_the_right);
    for (loop *hole = loops; hole < loops + work->loops.count; hole++)
        for (uint32_t i = 0; hole->area < 0 && loops + i < hole; i++)
            if (loops[i].area > -hole->area && (hole->outer == GEL_NONE || loops[i].area < loops[hole->outer].area) &&
                encloses(work, &loops[i], point_at(work, link_of(work, hole, 0)->from)))
                hole->outer = i;
}

/* Whether the way from a corner of the polygon to a point starts inside it. */
static bool opens_toward(const capping *work, const geli_indices *polygon, uint32_t corner, const geli_cap_point *point)
{
    const geli_cap_point *before = point_at(work, polygon->items[(corner + polygon->count - 1) % polygon->count]);
    const geli_cap_point *at = point_at(work, polygon->items[corner]);
    const geli_cap_point *next = point_at(work, polygon->items[(corner + 1) % polygon->count]);
    bool first = geli_cap_area(before, at, point) > 0, second = geli_cap_area(at, next, point) > 0;
    return geli_cap_area(before, at, next) > 0 ? first && second : first || second;
}

static bool is_hidden(const capping *work, const geli_indices *polygon, const geli_cap_point *from,
                      const geli_cap_point *to)
{
    for (uint32_t i = 0; i < polygon->count; i++) {
        const geli_cap_point *a = point_at(work, polygon->items[i]);
        const geli_cap_point *b = point_at(work, polygon->items[(i + 1) % polygon->count]);
        if (a != to && b != to && geli_cap_area(from, to, a) * geli_cap_area(from, to, b) <= 0 &&
            geli_cap_area(a, b, from) * geli_cap_area(a, b, to) < 0)
            return true;
    }
    return false;
}

/* The nearest corner that a hole's rightmost point can see to its right, where no hole is still to come. */
static uint32_t find_bridge(const capping *work, const geli_indices *polygon, uint32_t tip)
{
    const geli_cap_point *from = point_at(work, tip);
    uint32_t best = 0;
    double least = DBL_MAX;
    for (uint32_t i = 0; i < polygon->count; i++) {
        const geli_cap_point *to = point_at(work, polygon->items[i]);
        double length = distance(work, tip, polygon->items[i]);
        if (length < least && to->values[CAP_X] > from->values[CAP_X] && opens_toward(work, polygon, i, from) &&
            !is_hidden(work, polygon, from, to)) {
            least = length;
            best = i;
        }
    }
    return best;
}

/* Makes a keyhole: the polygon goes out to the hole, round it, and back. */
static void join_hole(const capping *work, const loop *hole, geli_indices *polygon)
{
    uint32_t tip = 0;
    while (tip + 1 < hole->count && point_at(work, link_of(work, hole, tip)->from)->values[CAP_X] != hole->right)
        tip++;
    uint32_t corner = find_bridge(work, polygon, link_of(work, hole, tip)->from);
    GELI_RESERVE(work->job, *polygon, hole->count + 2);
    uint32_t *at = polygon->items + corner;
    memmove(at + hole->count + 2, at, (polygon->count - corner) * sizeof *at);
    for (uint32_t i = 0; i <= hole->count; i++)
        at[1 + i] = link_of(work, hole, (tip + i) % hole->count)->from;
    polygon->count += hole->count + 2;
}

/* The longest link of the finish that has most of the rim, by a weighted majority vote. Also gives their usual length.
 */
static geli_link choose_model(const capping *work, const loop *rim, double *spacing)
{
    uint32_t leader = GEL_NONE;
    double lead = 0, sum = 0, squares = 0, longest = -1;
    for (uint32_t i = 0; i < rim->count; i++) {
        const geli_link *link = link_of(work, rim, i);
        double length = work->order.items[rim->first + i] < work->face_links ? distance(work, link->from, link->to) : 0;
        lead += link->finish == leader ? length : -length;
        leader = lead < 0 ? link->finish : leader;
        lead = fabs(lead);
        sum += length;
        squares += length * length;
    }
    *spacing = squares / sum;
    geli_link model = *link_of(work, rim, 0);
    for (uint32_t i = 0; i < rim->count; i++) {
        const geli_link *link = link_of(work, rim, i);
        double length = distance(work, link->from, link->to);
        if (work->order.items[rim->first + i] < work->face_links && link->finish == leader && length > longest) {
            longest = length;
            model = *link;
        }
    }
    return model;
}

/* A hole that lies in nothing, as where a surface has turned inside out, is still closed. */
static void cap_loop(capping *work, uint32_t index)
{
    geli_section *section = work->section;
    const loop *rim = &work->loops.items[index];
    geli_indices polygon = {0};
    for (uint32_t i = 0; i < rim->count; i++)
        GELI_PUSH(work->job, polygon) = link_of(work, rim, rim->area < 0 ? rim->count - 1 - i : i)->from;
    for (uint32_t i = index + 1; i < work->loops.count; i++)
        if (work->loops.items[i].outer == index)
            join_hole(work, &work->loops.items[i], &polygon);
    double spacing = 0, finest = sqrt(fabs(rim->area) / 2 / (double)MAX_CAP_POINTS);
    geli_link model = choose_model(work, rim, &spacing);
    uint32_t first = section->corners.count;
    geli_fill_cap(work->job, &section->points, &polygon, spacing > finest ? spacing : finest, &section->corners);
    for (uint32_t i = first; rim->area < 0 && i < section->corners.count; i += 3) {
        uint32_t *corners = &section->corners.items[i], second = corners[1];
        corners[1] = corners[2];
        corners[2] = second;
    }
    GELI_PUSH(work->job, section->caps) = (geli_cap){section->corners.count, model};
    geli_scratch_free(work->job, polygon.items);
}

void geli_cap_section(geli_job *job, geli_section *section, gel_caps caps)
{
    capping work = {.job = job, .section = section, .caps = caps, .face_links = section->links.count};
    if (caps == GEL_CAPS_SOLID)
        bridge_gaps(&work);
    find_loops(&work);
    if (work.loops.count == 0)
        return;
    place_holes(&work);
    for (uint32_t i = 0; i < work.loops.count; i++)
        if (work.loops.items[i].outer == GEL_NONE)
            cap_loop(&work, i);
}
