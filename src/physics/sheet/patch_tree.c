/* Fits the patches and their tree, and finds which patches may touch. */
#include "base/schedule.h"
#include "physics/sheet/sheets.h"

/* Neighbours whose normals are all within this cosine of their mean cannot touch: Volino and Magnenat-Thalmann
 * (1994). */
#define SMOOTH_COSINE 0.55f

/* In mean edges: how far two patches that are close may move against each other before their contacts are stale. */
#define MAX_SLIDE 2.5f

static inline quad sum_lanes(quad3 a)
{
    return (quad){quad_sum4(a.x), quad_sum4(a.y), quad_sum4(a.z), 0};
}

static inline void store_function(float function[4][FRAME_COUNT], size_t q, quad3 direction, quad scale, quad3 zero_at)
{
    quad3 gradient = {direction.x * scale, direction.y * scale, direction.z * scale};
    quad_store(function[0] + 4 * q, gradient.x);
    quad_store(function[1] + 4 * q, gradient.y);
    quad_store(function[2] + 4 * q, gradient.z);
    quad_store(function[3] + 4 * q, -quad3_dot(gradient, zero_at));
}

/* Returns the sum of the unit normals. Every point lies outside a facet with no area. */
static inline quad fit_facets(const patch *own, patch_fit *fit)
{
    quad3 sum = quad3_all(vec_all(0));
    for (size_t q = 0; q < PATCH_QUADS; q++) {
        const facet *four = own->facets + 4 * q;
        quad3 a = leaf_corner(four, fit->points, 0), ab = quad3_sub(leaf_corner(four, fit->points, 1), a);
        quad3 ac = quad3_sub(leaf_corner(four, fit->points, 2), a), normal = quad3_cross(ab, ac);
        quad squared = quad3_dot(normal, normal);
        quad_mask has_area = squared > 1e-36f;
        quad scale = quad_select(has_area, 1 / quad_sqrt(squared), quad_all(0));
        store_function(fit->frames.height, q, normal, scale, a);
        store_function(fit->frames.u, q, quad3_cross(ac, normal), scale * scale, a);
        store_function(fit->frames.v, q, quad3_cross(normal, ab), scale * scale, a);
        quad_store(fit->frames.u[3] + 4 * q,
                   quad_select(has_area, quad_load(fit->frames.u[3] + 4 * q), quad_all(-FLT_MAX)));
        sum = quad3_sub_scaled(sum, normal, -scale);
    }
    return sum_lanes(sum);
}

/* Of the angles between a direction and a patch's normals, times the direction's length. */
static inline float least_cosine(const patch_fit *fit, quad direction)
{
    quad least = quad_all(FLT_MAX);
#pragma GCC unroll 4
    for (size_t q = 0; q < PATCH_QUADS; q++)
        least = quad_min(quad3_dot(frame_normals(&fit->frames, q), quad3_all(quad_xyz(direction))), least);
    return quad_min_lane(least);
}

static inline quad unit_or_zero(quad a)
{
    return a / max_f(quad_length(a), 1e-18f);
}

static inline void fit_oriented_box(patch_bounds *bounds, const patch_fit *fit, quad normal)
{
    const uint8_t *ends = bounds->patch->lengthwise;
    bounds->axes[0] = unit_or_zero(normal);
    bounds->axes[1] = unit_or_zero(quad_cross(bounds->axes[0], fit->points[ends[1]] - fit->points[ends[0]]));
    bounds->axes[2] = quad_cross(bounds->axes[0], bounds->axes[1]);
    for (uint32_t axis = 0; axis < 3; axis++) {
        quad low = quad_all(FLT_MAX), high = -low;
#pragma GCC unroll 4
        for (size_t q = 0; q < PATCH_QUADS; q++) {
            quad heights = quad3_dot(fit->columns[q], quad3_all(quad_xyz(bounds->axes[axis])));
            low = quad_min(heights, low);
            high = quad_max(heights, high);
        }
        bounds->low[axis] = quad_min_lane(low);
        bounds->high[axis] = -quad_min_lane(-high);
    }
    float cosine = max_f(least_cosine(fit, bounds->axes[0]), 0);
    bounds->tilt = sqrtf(max_f(1 - cosine * cosine, 0));
}

void geli_fit_patch(gel_sheets *sheets, uint32_t index)
{
    patch_bounds *bounds = &sheets->bounds[index];
    patch_fit *fit = &sheets->fits[index];
    const patch *own = bounds->patch;
    const quad *points = sheets->points + sheets->sheets[bounds->sheet].first;
    const quad *moves = sheets->moves + sheets->sheets[bounds->sheet].first;
    quad_box box = {quad_all(FLT_MAX), quad_all(-FLT_MAX)}, speeds = box;
#pragma GCC unroll 16
    for (uint32_t k = 0; k < PATCH_SIZE; k++) {
        quad point = fit->points[k] = points[own->particles[k]], move = moves[own->particles[k]];
        box = (quad_box){quad_min(point, box.low), quad_max(point, box.high)};
        speeds = (quad_box){quad_min(move, speeds.low), quad_max(move, speeds.high)};
    }
    bounds->box = box;
    bounds->moves = speeds;
    for (size_t q = 0; q < PATCH_QUADS; q++) {
        const quad *four = fit->points + 4 * q;
        fit->columns[q] = quad3_gather(four[0], four[1], four[2], four[3]);
    }
    fit_oriented_box(bounds, fit, fit_facets(own, fit));
}

/* With half of the range at which contacts are sought. The whole speed counts for one substep, since an obstacle may
 * stop one layer at once. */
static quad_box swept_box(const gel_sheets *sheets, const patch_bounds *bounds, float substeps)
{
    float ahead = HEADROOM * substeps, gap = sheets->sheets[bounds->sheet].collider.gap;
    quad_box box = {bounds->box.low + quad_min(bounds->moves.low - sheets->common_move, quad_all(0)) * ahead,
                    bounds->box.high + quad_max(bounds->moves.high - sheets->common_move, quad_all(0)) * ahead};
    return quad_box_widen(box,
                          substeps > 0 ? ((1 + SLACK) * gap + quad_length(sheets->common_move)) / 2 : JOINED * gap);
}

static inline uint32_t patch_in_tree(const gel_sheets *sheets, uint32_t place)
{
    return sheets->order[place].facet.corners[0];
}

void geli_fit_patch_tree(gel_sheets *sheets, float substeps)
{
    for (uint32_t node = 0; node < sheets->level_start[1]; node++) {
        quad_box boxes[4];
        for (uint32_t k = 0; k < 4; k++)
            boxes[k] = swept_box(
                sheets,
                &sheets->bounds[patch_in_tree(sheets, 4 * node + k < sheets->patch_count ? 4 * node + k : 4 * node)],
                substeps);
        sheets->nodes[node] = (bvh_node){quad3_gather(boxes[0].low, boxes[1].low, boxes[2].low, boxes[3].low),
                                         quad3_gather(boxes[0].high, boxes[1].high, boxes[2].high, boxes[3].high)};
    }
    geli_fit_levels(sheets->nodes, sheets->level_start, sheets->level_count, sheets->patch_count);
}

bool geli_lie_smoothly(const gel_sheets *sheets, uint32_t a, uint32_t b)
{
    const patch_bounds *first = &sheets->bounds[a], *second = &sheets->bounds[b];
    if (first->sheet != second->sheet || !match_in_patch(first->patch->neighbours, second->index))
        return false;
    quad sum = first->axes[0] + second->axes[0];
    return min_f(least_cosine(&sheets->fits[a], sum), least_cosine(&sheets->fits[b], sum)) >
           SMOOTH_COSINE * quad_length(sum);
}

static inline bool may_collide(const gel_sheets *sheets, uint32_t first, uint32_t second)
{
    const gel_sheet_collider *a = &sheets->sheets[first].collider, *b = &sheets->sheets[second].collider;
    return !(a->fixed && b->fixed) && (a == b ? a->meets_itself : a->meets_others && b->meets_others);
}

void geli_visit_partners(gel_sheets *sheets, uint32_t own, quad_box box, partner_fn *visit)
{
    quad3 low = quad3_all(quad_xyz(box.low)), high = quad3_all(quad_xyz(box.high));
    uint32_t stack[WALK_DEPTH], depth = 1;
    stack[0] = node_id(sheets->level_count - 1, 0);
    while (depth) {
        uint32_t id = stack[--depth], level = id >> LEVEL_SHIFT;
        uint32_t lanes = node_overlaps(&sheets->nodes[sheets->level_start[level] + node_index(id)], low, high);
        if (level > 0) {
#pragma GCC unroll 4
            for (uint32_t lane = 0; lane < 4; lane++) {
                stack[depth] = node_child(id, lane);
                depth += lanes >> lane & 1;
            }
            continue;
        }
        while (lanes) {
            uint32_t other = patch_in_tree(sheets, 4 * id + pop_lowest_bit(&lanes));
            if (may_collide(sheets, sheets->bounds[own].sheet, sheets->bounds[other].sheet))
                visit(sheets, own, other);
        }
    }
}

/* No more than the distance between two patches. */
static inline float least_distance(const gel_sheets *sheets, uint32_t a, uint32_t b)
{
    const patch_bounds *first = &sheets->bounds[a], *second = &sheets->bounds[b];
    quad apart = quad_max(quad_max(first->box.low - second->box.high, second->box.low - first->box.high), quad_all(0));
    return quad_length(apart);
}

static inline void add_partner(gel_sheets *sheets, uint32_t own, uint32_t other, bool find_crossings)
{
    const patch_bounds *first = &sheets->bounds[own], *second = &sheets->bounds[other];
    float gap = gap_between(sheets, first, second), distance = least_distance(sheets, own, other);
    float speed = HEADROOM * relative_speed(first, second);
    float reach = (1 + SLACK) * gap + max_f(speed * (float)sheets->horizon, quad_length(first->moves.low));
    if (!(distance < (sheets->horizon ? reach : JOINED * gap)) || geli_lie_smoothly(sheets, own, other))
        return;
    if (find_crossings && distance < JOINED * gap)
        geli_find_crossings(sheets, own / CHUNK, own, other);
    if (!sheets->horizon)
        return;
    sheet_chunk *chunk = &sheets->chunks[own / CHUNK];
    float travel = distance + MAX_SLIDE * sheets->sheets[second->sheet].collider.sheet->spacing;
    if (speed * chunk->horizon > travel)
        chunk->horizon = travel / speed;
    if (chunk->partner_count < room_so_far(own, PARTNERS_PER_PATCH))
        chunk_partners(sheets, own / CHUNK)[chunk->partner_count++] = other;
}

static void add_clear_partner(gel_sheets *sheets, uint32_t own, uint32_t other)
{
    add_partner(sheets, own, other, false);
}

static void add_tested_partner(gel_sheets *sheets, uint32_t own, uint32_t other)
{
    add_partner(sheets, own, other, true);
}

/* The tree's order changes from frame to frame. If the contacts' did, so would what a sweep leaves unsolved, and a heap
 * would never rest. */
static void sort_partners(uint32_t *partners, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        uint32_t next = partners[i], at = i;
        for (; at > 0 && partners[at - 1] > next; at--)
            partners[at] = partners[at - 1];
        partners[at] = next;
    }
}

void geli_list_partners(gel_sheets *sheets, uint32_t chunk, bool find_crossings)
{
    sheet_chunk *own = &sheets->chunks[chunk];
    own->partner_count = own->crossing_count = 0;
    own->horizon = (float)sheets->horizon;
    for (uint32_t i = chunk * CHUNK; i < chunk_end(sheets->patch_count, CHUNK, chunk); i++) {
        patch_fit *fit = &sheets->fits[i];
        fit->first_partner = own->partner_count;
        geli_visit_partners(sheets, i, swept_box(sheets, &sheets->bounds[i], (float)sheets->horizon),
                            find_crossings ? add_tested_partner : add_clear_partner);
        fit->partner_count = own->partner_count - fit->first_partner;
        sort_partners(chunk_partners(sheets, chunk) + fit->first_partner, fit->partner_count);
        fit->sharp_edges = fit->creases = 0;
        if (fit->partner_count)
            geli_mark_sharp_edges(sheets, i);
    }
}
