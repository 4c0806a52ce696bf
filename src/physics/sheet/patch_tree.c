/* Fits the patches and their tree, and finds which patches may touch. */
#include "base/schedule.h"
#include "physics/sheet/sheets.h"

/* Neighbours whose normals are all within this cosine of their mean cannot touch: Volino and Magnenat-Thalmann
 * (1994). */
#define SMOOTH_COSINE 0.55f

/* In mean edges: how far two patches that are close may move against each other before their contacts are stale. */
#define MAX_SLIDE 1.0f

static inline quad sum_lanes(quad3 a)
{
    return (quad){quad_sum3(a.x) + a.x[3], quad_sum3(a.y) + a.y[3], quad_sum3(a.z) + a.z[3], 0};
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
static inline quad fit_facets(const patch *own, patch_pose *pose)
{
    quad3 sum = quad3_all(vec_all(0));
    for (size_t q = 0; q < PATCH_QUADS; q++) {
        const facet *four = own->facets + 4 * q;
        quad3 a = leaf_corner(four, pose->points, 0), ab = quad3_sub(leaf_corner(four, pose->points, 1), a);
        quad3 ac = quad3_sub(leaf_corner(four, pose->points, 2), a), normal = quad3_cross(ab, ac);
        quad squared = quad3_dot(normal, normal);
        quad_mask has_area = squared > 1e-36f;
        quad scale = quad_select(has_area, 1 / quad_sqrt(squared), quad_all(0));
        store_function(pose->frames.height, q, normal, scale, a);
        store_function(pose->frames.u, q, quad3_cross(ac, normal), scale * scale, a);
        store_function(pose->frames.v, q, quad3_cross(normal, ab), scale * scale, a);
        quad_store(pose->frames.u[3] + 4 * q, quad_select(has_area, quad_load(pose->frames.u[3] + 4 * q), quad_all(-FLT_MAX)));
        sum = quad3_sub_scaled(sum, normal, -scale);
    }
    return sum_lanes(sum);
}

void geli_fit_patch(gel_sheets *sheets, uint32_t index)
{
    patch_bounds *bounds = &sheets->bounds[index];
    patch_pose *pose = &sheets->poses[index];
    const patch *own = bounds->patch;
    const quad *points = sheets->points + sheets->sheets[bounds->sheet].first;
    const quad *moves = sheets->moves + sheets->sheets[bounds->sheet].first;
    quad_box box = {quad_all(FLT_MAX), quad_all(-FLT_MAX)}, speeds = box;
#pragma GCC unroll 16
    for (uint32_t k = 0; k < PATCH_SIZE; k++) {
        quad point = pose->points[k] = points[own->particles[k]], move = moves[own->particles[k]];
        box = (quad_box){quad_min(point, box.low), quad_max(point, box.high)};
        speeds = (quad_box){quad_min(move, speeds.low), quad_max(move, speeds.high)};
    }
    quad normal = fit_facets(own, pose), low = quad_all(FLT_MAX), high = -low;
    bounds->box = box;
    bounds->moves = speeds;
    bounds->axis = normal / max_f(quad_length(normal), 1e-6f);
    for (size_t q = 0; q < PATCH_QUADS; q++) {
        const quad *four = pose->points + 4 * q;
        pose->columns[q] = quad3_gather(four[0], four[1], four[2], four[3]);
        quad heights = quad3_dot(pose->columns[q], quad3_all(quad_xyz(bounds->axis)));
        low = quad_min(heights, low);
        high = quad_max(heights, high);
    }
    bounds->lowest = quad_min_lane(low);
    bounds->highest = -quad_min_lane(-high);
}

/* With half of the range at which contacts are sought. The whole speed counts for one substep, since an obstacle may
 * stop one layer at once. */
static quad_box swept_box(const gel_sheets *sheets, const patch_bounds *bounds, float substeps)
{
    float ahead = HEADROOM * substeps, gap = sheets->sheets[bounds->sheet].collider.gap;
    quad_box box = {bounds->box.low + quad_min(bounds->moves.low - sheets->common_move, quad_all(0)) * ahead,
                    bounds->box.high + quad_max(bounds->moves.high - sheets->common_move, quad_all(0)) * ahead};
    return quad_box_widen(box, substeps > 0 ? ((1 + SLACK) * gap + quad_length(sheets->common_move)) / 2 : JOINED * gap);
}

void geli_fit_patch_tree(gel_sheets *sheets, float substeps)
{
    for (uint32_t node = 0; node < sheets->level_start[1]; node++) {
        quad_box boxes[4];
        for (uint32_t k = 0; k < 4; k++)
            boxes[k] = swept_box(sheets, &sheets->bounds[4 * node + k < sheets->patch_count ? 4 * node + k : 4 * node], substeps);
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
    quad sum = first->axis + second->axis, least = quad_all(FLT_MAX);
    quad3 axis = quad3_all(quad_xyz(sum));
#pragma GCC unroll 4
    for (uint32_t q = 0; q < PATCH_QUADS; q++)
        least = quad_min(quad_min(quad3_dot(frame_normals(&sheets->poses[a].frames, q), axis), quad3_dot(frame_normals(&sheets->poses[b].frames, q), axis)), least);
    return quad_min_lane(least) > SMOOTH_COSINE * quad_length(sum);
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
            uint32_t other = 4 * id + pop_lowest_bit(&lanes);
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
    sheet_chunk *chunk = &sheets->chunks[own / CHUNK];
    float travel = distance + MAX_SLIDE * sheets->sheets[second->sheet].collider.sheet->spacing;
    if (speed * chunk->horizon > travel)
        chunk->horizon = travel / speed;
    if (chunk->partner_count < (own % CHUNK + 1 + CHUNK) * PARTNERS_PER_PATCH / 2)
        sheets->partners[(size_t)(own / CHUNK) * CHUNK * PARTNERS_PER_PATCH + chunk->partner_count++] = other;
}

static void add_clear_partner(gel_sheets *sheets, uint32_t own, uint32_t other)
{
    add_partner(sheets, own, other, false);
}

static void add_tested_partner(gel_sheets *sheets, uint32_t own, uint32_t other)
{
    add_partner(sheets, own, other, true);
}

void geli_list_partners(gel_sheets *sheets, uint32_t chunk, bool find_crossings)
{
    sheet_chunk *own = &sheets->chunks[chunk];
    own->partner_count = own->crossing_count = 0;
    own->horizon = (float)sheets->horizon;
    for (uint32_t i = chunk * CHUNK; i < chunk_end(sheets->patch_count, CHUNK, chunk); i++) {
        patch_pose *pose = &sheets->poses[i];
        pose->first_partner = own->partner_count;
        geli_visit_partners(sheets, i, swept_box(sheets, &sheets->bounds[i], (float)sheets->horizon),
                            find_crossings ? add_tested_partner : add_clear_partner);
        pose->partner_count = own->partner_count - pose->first_partner;
        pose->sharp_edges = 0;
        if (pose->partner_count && sheets->horizon)
            geli_mark_sharp_edges(sheets, i);
    }
}
