/* Finds the contacts of sheets: each vertex's with the facets nearest to it, and those of sharp edges with each other. */
#include "base/schedule.h"
#include "physics/sheet/sheets.h"

/* Two places on one sheet keep at most this fraction of their distance at rest, so that a small face's neighbours, and
 * layers that start close, are not forced apart. */
#define REST_FRACTION 0.7f

/* An edge is sharp if the longest edge near it could sink this many gaps into it before a vertex touched. */
#define SHARP_DEPTH 0.6f

/* The sine of the angle by which a face may rise in front of its edge, and the edge still meet what is there. */
#define WING_TOLERANCE 0.25f

/* In gaps: how far beside a facet a vertex still meets it, which closes the wedge over a blunt ridge. */
#define FACET_OVERHANG 0.55f

/* The cosines within which a vertex's contact stands for another: one over its facet, and one beside it. */
#define SAME_PLANE 0.99f
#define SAME_SIDE 0.5f

enum {
    MAX_CANDIDATES = 15 /* of each kind, for one vertex */
};

/* The facets that a vertex lies over, or beside: a partner's index times PATCH_SIZE, plus the facet's. */
typedef struct candidate_list {
    uint32_t count, items[MAX_CANDIDATES];
} candidate_list;

typedef struct patch_search {
    gel_sheets *sheets;
    uint32_t index;
    const patch_bounds *bounds;
    const patch_pose *pose;
    sheet_contact *next, *end;
    float margin; /* m past the gap */
    candidate_list over[PATCH_SIZE], beside[PATCH_SIZE];
} patch_search;

/* Completes a contact whose particles, weights and normal are set. */
static inline void add_contact(patch_search *search, const patch_bounds *other, sheet_contact added,
                               float distance, bool sideways)
{
    float gap = gap_between(search->sheets, search->bounds, other);
    added.gap = gap;
    if (search->bounds->sheet == other->sheet) {
        quad at_rest = quad_all(0);
        for (uint32_t k = 0; k < 4; k++)
            at_rest += quad_from(search->sheets->sheets[other->sheet].rest[added.particles[k]]) * added.weights[k];
        float limit = REST_FRACTION * quad_length(at_rest);
        /* What lies sideways, about as far as at rest, is the same layer. */
        if (limit < JOINED * gap || (sideways && distance > max_f(limit, 1.3f * min_f(gap, limit))))
            return;
        added.gap = min_f(gap, limit);
    }
    if (search->next == search->end || !(distance > 0 && distance < added.gap + search->margin))
        return;
    added.anchor = vec_scale(added.normal, distance);
    added.first_sheet = search->bounds->sheet & 0x7FFF;
    added.second_sheet = other->sheet & 0x7FFF;
    *search->next++ = added;
}

/* ---- Vertices ---- */

static inline void add_candidates(candidate_list *list, uint32_t partner, uint32_t facets)
{
    while (facets && list->count < MAX_CANDIDATES)
        list->items[list->count++] = partner * PATCH_SIZE + pop_lowest_bit(&facets);
}

static void search_vertices(patch_search *search, uint32_t partner, float range)
{
    const patch *own = search->bounds->patch;
    const patch_bounds *other = &search->sheets->bounds[partner];
    vertex_sides sides = classify_vertices(search->pose, other->axis, other->lowest - range, other->highest + range);
    quad_box box = quad_box_widen(other->box, range);
    quad3 low = quad3_all(quad_xyz(box.low)), high = quad3_all(quad_xyz(box.high));
    uint32_t vertices = 0;
    for (uint32_t q = 0; 4 * q < own->owned_count; q++)
        vertices |= node_overlaps(&(bvh_node){search->pose->columns[q], search->pose->columns[q]}, low, high) << 4 * q;
    vertices &= ~(sides.over | sides.under) & ((1u << own->owned_count) - 1);
    if (!vertices)
        return;
    const gel_sheet_collider *collider = &search->sheets->sheets[other->sheet].collider;
    outcode codes[PATCH_SIZE];
    search->sheets->kernels->outcodes(&(outcode_job){&search->sheets->poses[partner].frames, search->pose->points, vertices, range,
                                                     FACET_OVERHANG * collider->gap / collider->sheet->spacing, codes});
    while (vertices) {
        uint32_t vertex = pop_lowest_bit(&vertices), facets = facets_between(other->patch, codes[vertex], codes[vertex]);
        if (other->sheet == search->bounds->sheet)
            facets &= ~facets_with(other->patch, own->particles[vertex]);
        if (!facets)
            continue;
        add_candidates(&search->over[vertex], partner, facets & ~codes[vertex].outside);
        add_candidates(&search->beside[vertex], partner, facets & codes[vertex].outside);
    }
}

static inline quad function_at(const float function[4][FRAME_COUNT], uint32_t facet)
{
    return (quad){function[0][facet], function[1][facet], function[2][facet], 0};
}

/* Adds a vertex's contact with a facet's plane, unless one of its contacts from `first` on stands for it. */
static inline void add_vertex_contact(patch_search *search, uint32_t vertex, uint32_t candidate, const sheet_contact *first, float cosine)
{
    const patch_bounds *other = &search->sheets->bounds[candidate / PATCH_SIZE];
    const patch_pose *pose = &search->sheets->poses[candidate / PATCH_SIZE];
    uint32_t index = candidate % PATCH_SIZE;
    const uint32_t *corners = other->patch->facets[index].corners, *particles = other->patch->particles;
    quad offset = search->pose->points[vertex] - pose->points[corners[0]], normal = function_at(pose->frames.height, index);
    float height = quad_dot(offset, normal);
    normal *= copysignf(1, height);
    for (const sheet_contact *known = first; known < search->next; known++)
        if (quad_dot(quad_load(&known->normal), normal) > cosine && quad_dot(quad_load(&known->anchor), quad_load(&known->normal)) < fabsf(height) + 0.5f * known->gap)
            return;
    float u = quad_dot(offset, function_at(pose->frames.u, index)), v = quad_dot(offset, function_at(pose->frames.v, index));
    sheet_contact added = {
        .particles = {search->bounds->patch->particles[vertex], particles[corners[0]], particles[corners[1]], particles[corners[2]]},
        .weights = {1, u + v - 1, -u, -v}, .normal = quad_xyz(normal)};
    add_contact(search, other, added, fabsf(height), false);
}

static void add_vertex_contacts(patch_search *search, uint32_t vertex)
{
    const sheet_contact *first = search->next;
    for (uint32_t i = 0; i < search->over[vertex].count; i++)
        add_vertex_contact(search, vertex, search->over[vertex].items[i], first, SAME_PLANE);
    for (uint32_t i = 0; i < search->beside[vertex].count; i++)
        add_vertex_contact(search, vertex, search->beside[vertex].items[i], first, SAME_SIDE);
}

/* ---- Edges ---- */

static inline quad3 edge_ends(const patch_edge *const four[4], const quad *points, uint32_t end)
{
    return quad3_gather(points[four[0]->ends[end]], points[four[1]->ends[end]], points[four[2]->ends[end]],
                        points[four[3]->ends[end]]);
}

static inline quad3 edge_wings(const patch_edge *four, const quad *points, uint32_t side)
{
    return quad3_gather(points[four[0].wings[side]], points[four[1].wings[side]], points[four[2].wings[side]],
                        points[four[3].wings[side]]);
}

/* An edge of length L sinks L tan(θ/2) / 2 into a ridge that turns by θ. */
void geli_mark_sharp_edges(gel_sheets *sheets, uint32_t index)
{
    const patch *own = sheets->bounds[index].patch;
    const sheet_state *sheet = &sheets->sheets[sheets->bounds[index].sheet];
    patch_pose *pose = &sheets->poses[index];
    float tangent = 2 * SHARP_DEPTH * sheet->collider.gap / max_f(own->longest_edge, sheet->collider.sheet->spacing);
    float cosine = (1 - tangent * tangent) / (1 + tangent * tangent);
    uint32_t sharp = 0;
    for (uint32_t first = 0; first < own->edge_count; first += 4) {
        const patch_edge *edges = own->edges + first, *const four[4] = {edges, edges + 1, edges + 2, edges + 3};
        quad3 start = edge_ends(four, pose->points, 0), along = quad3_sub(edge_ends(four, pose->points, 1), start);
        quad3 left = quad3_cross(along, quad3_sub(edge_wings(edges, sheets->points + sheet->first, 0), start));
        quad3 right = quad3_cross(quad3_sub(edge_wings(edges, sheets->points + sheet->first, 1), start), along);
        sharp |= quad_bits(quad3_dot(left, right) <= cosine * quad_sqrt(quad3_dot(left, left) * quad3_dot(right, right))) << first;
    }
    pose->sharp_edges = (pose->crossed ? UINT32_MAX : sharp) & (uint32_t)((1ull << own->edge_count) - 1);
}

/* Whether neither of the edge's faces reaches further than it does in a direction. */
static bool is_extremal(const gel_sheets *sheets, uint32_t index, const patch_edge *edge, quad direction)
{
    const quad *points = sheets->points + sheets->sheets[sheets->bounds[index].sheet].first;
    quad start = sheets->poses[index].points[edge->ends[0]], along = sheets->poses[index].points[edge->ends[1]] - start;
    for (uint32_t k = 0; k < 2; k++) {
        quad wing = points[edge->wings[k]] - start, across = quad_cross(wing, along);
        float rise = quad_dot(wing, direction);
        if (rise > 0 && rise * rise * quad_dot(along, along) > WING_TOLERANCE * WING_TOLERANCE * quad_dot(across, across) + 1e-30f)
            return false;
    }
    return true;
}

static void add_edge_contact(patch_search *search, const patch_edge *own, uint32_t partner, const patch_edge *theirs,
                             const float fractions[2])
{
    const patch_bounds *other = &search->sheets->bounds[partner];
    const uint32_t *first = search->bounds->patch->particles, *second = other->patch->particles;
    sheet_contact added = {.particles = {first[own->ends[0]], first[own->ends[1]], second[theirs->ends[0]], second[theirs->ends[1]]},
                           .weights = {1 - fractions[0], fractions[0], -(1 - fractions[1]), -fractions[1]}};
    const uint32_t *at = added.particles;
    if (search->bounds->sheet == other->sheet && (at[0] == at[2] || at[0] == at[3] || at[1] == at[2] || at[1] == at[3]))
        return;
    const quad *a = search->pose->points, *b = search->sheets->poses[partner].points;
    quad offset = (a[own->ends[0]] - b[theirs->ends[0]]) + (a[own->ends[1]] - a[own->ends[0]]) * fractions[0] -
                  (b[theirs->ends[1]] - b[theirs->ends[0]]) * fractions[1];
    float distance = quad_length(offset);
    quad normal = offset * (1 / distance);
    added.normal = quad_xyz(normal);
    added.of_edges = true;
    bool at_end = fractions[0] * (1 - fractions[0]) * fractions[1] * (1 - fractions[1]) == 0;
    if (is_extremal(search->sheets, search->index, own, -normal) && is_extremal(search->sheets, partner, theirs, normal))
        add_contact(search, other, added, distance, at_end);
}

/* The sharp edges of a patch whose boxes overlap a box. Returns how many, and pads the list to a multiple of 4. */
static inline uint32_t list_sharp_edges(const gel_sheets *sheets, uint32_t index, quad_box box, const patch_edge **list)
{
    const patch_pose *pose = &sheets->poses[index];
    uint32_t count = 0;
    for (uint32_t sharp = pose->sharp_edges; sharp;) {
        list[count] = &sheets->bounds[index].patch->edges[pop_lowest_bit(&sharp)];
        quad a = pose->points[list[count]->ends[0]], b = pose->points[list[count]->ends[1]];
        count += quad_boxes_overlap((quad_box){quad_min(a, b), quad_max(a, b)}, box);
    }
    for (uint32_t i = count; i % 4; i++)
        list[i] = list[0];
    return count;
}

/* Only where the nearest points lie within both edges; the rest is left to the vertices. */
static void search_edges(patch_search *search, uint32_t partner, float range)
{
    const gel_sheets *sheets = search->sheets;
    const patch_edge *own[MAX_PATCH_EDGES + 1], *theirs[MAX_PATCH_EDGES + 1];
    uint32_t own_count = list_sharp_edges(sheets, search->index, quad_box_widen(sheets->bounds[partner].box, range), own);
    uint32_t count = own_count ? list_sharp_edges(sheets, partner, quad_box_widen(search->bounds->box, range), theirs) : 0;
    for (uint32_t first = 0; first < count; first += 4) {
        quad3 starts = edge_ends(theirs + first, sheets->poses[partner].points, 0);
        quad3 directions = quad3_sub(edge_ends(theirs + first, sheets->poses[partner].points, 1), starts);
        quad least_area = 1e-3f * quad3_dot(directions, directions);
        uint32_t used = count - first < 4 ? (1u << (count - first)) - 1 : 15;
        for (const patch_edge **edge = own; edge < own + own_count; edge++) {
            quad start = search->pose->points[(*edge)->ends[0]], along = search->pose->points[(*edge)->ends[1]] - start;
            quad3 normal = quad3_cross(quad3_all(quad_xyz(along)), directions);
            quad3 between = quad3_sub(starts, quad3_all(quad_xyz(start))), across = quad3_cross(normal, between);
            quad area = quad3_dot(normal, normal), height = quad3_dot(between, normal);
            quad on_own = quad3_dot(across, directions), on_theirs = quad3_dot(across, quad3_all(quad_xyz(along)));
            uint32_t lanes = used & quad_bits((quad_min(on_own, on_theirs) > 0.001f * area) & (quad_max(on_own, on_theirs) < 0.999f * area) &
                                              (height * height < range * range * area) & (area > least_area * quad_dot(along, along)));
            while (lanes) {
                uint32_t lane = pop_lowest_bit(&lanes);
                if (partner != search->index || theirs[first + lane] > *edge)
                    add_edge_contact(search, *edge, partner, theirs[first + lane],
                                     (const float[]){on_own[lane] / area[lane], on_theirs[lane] / area[lane]});
            }
        }
    }
}

/* ---- Patches ---- */

/* A blow is passed on, so a patch looks as far toward all of its partners as it must toward the fastest. */
static float choose_margin(const patch_search *search, const uint32_t *partners)
{
    const gel_sheets *sheets = search->sheets;
    float travel = quad_length(search->bounds->moves.low), gap = sheets->sheets[search->bounds->sheet].collider.gap;
    for (const uint32_t *partner = partners; partner < partners + search->pose->partner_count; partner++) {
        const patch_bounds *other = &sheets->bounds[*partner];
        float reach = HEADROOM * relative_speed(search->bounds, other) * (float)sheets->horizon;
        if (reach > travel && quad_boxes_overlap(quad_box_widen(search->bounds->box, gap + reach), other->box))
            travel = reach;
    }
    return SLACK * gap + travel;
}

static void search_patch(patch_search *search, const uint32_t *partners)
{
    search->margin = choose_margin(search, partners);
    for (uint32_t vertex = 0; vertex < PATCH_SIZE; vertex++)
        search->over[vertex].count = search->beside[vertex].count = 0;
    const uint32_t *end = partners + search->pose->partner_count;
    for (const uint32_t *partner = partners; partner < end; partner++)
        search_vertices(search, *partner, gap_between(search->sheets, search->bounds, &search->sheets->bounds[*partner]) + search->margin);
    for (uint32_t vertex = 0; vertex < search->bounds->patch->owned_count; vertex++)
        add_vertex_contacts(search, vertex);
    for (const uint32_t *partner = partners; search->pose->sharp_edges && partner < end; partner++)
        if (*partner >= search->index && search->sheets->poses[*partner].sharp_edges)
            search_edges(search, *partner, gap_between(search->sheets, search->bounds, &search->sheets->bounds[*partner]) + search->margin);
}

extern long dbg[16] __attribute__((weak));
void geli_find_sheet_contacts(gel_sheets *sheets, uint32_t chunk)
{
    sheet_contact *first = sheets->contacts + (size_t)chunk * CHUNK * CONTACTS_PER_PATCH;
    patch_search search;
    search.sheets = sheets;
    search.next = first;
    for (search.index = chunk * CHUNK; search.index < chunk_end(sheets->patch_count, CHUNK, chunk); search.index++) {
        search.bounds = &sheets->bounds[search.index];
        search.pose = &sheets->poses[search.index];
        search.end = first + (search.index % CHUNK + 1 + CHUNK) * CONTACTS_PER_PATCH / 2;
        if (search.pose->partner_count)
            search_patch(&search, sheets->partners + (size_t)chunk * CHUNK * PARTNERS_PER_PATCH + search.pose->first_partner);
    }
    sheets->chunks[chunk].contact_count = (uint32_t)(search.next - first);
    if (dbg) dbg[6]+=search.next-first, dbg[7]+=sheets->chunks[chunk].partner_count;
}
