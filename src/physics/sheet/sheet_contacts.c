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

enum {
    MAX_CANDIDATES = 24, /* for one vertex */
    MAX_PLANES = 4
};

/* A point on a facet that a vertex may touch. */
typedef struct candidate {
    quad offset; /* to the vertex */
    float distance_squared, u, v;
    uint32_t partner;
    uint16_t facet;
    bool interior;
} candidate;

typedef struct patch_search {
    gel_sheets *sheets;
    uint32_t index;
    const patch_bounds *bounds;
    const patch_pose *pose;
    sheet_contact *next, *end;
    float margin; /* m past the gap */
    uint32_t counts[PATCH_SIZE];
    candidate candidates[PATCH_SIZE][MAX_CANDIDATES + 1];
} patch_search;

/* Completes a contact whose particles and weights are set. `offset` is their weighted sum. */
static inline bool add_contact(patch_search *search, const patch_bounds *other, sheet_contact added, quad offset,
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
            return false;
        added.gap = min_f(gap, limit);
    }
    if (search->next == search->end || !(distance > 0 && distance < added.gap + search->margin))
        return false;
    added.normal = quad_xyz(offset * (1 / distance));
    added.anchor = quad_xyz(offset);
    added.first_sheet = (uint16_t)search->bounds->sheet;
    added.second_sheet = other->sheet & 0x7FFF;
    *search->next++ = added;
    return true;
}

/* ---- Vertices ---- */

/* Of one patch's facets: those that the vertex lies over, and the nearest. */
static inline void list_candidates(patch_search *search, uint32_t vertex, uint32_t partner, uint32_t facets, float range)
{
    const patch *other = search->sheets->bounds[partner].patch;
    const quad *points = search->sheets->poses[partner].points;
    candidate *list = search->candidates[vertex], nearest = {.distance_squared = range * range, .interior = true};
    uint32_t count = search->counts[vertex];
    for (uint32_t first = 0; facets; first += 4, facets >>= 4) {
        if (!(facets & 15))
            continue;
        leaf_nearest near;
        geli_leaf_nearest(other->facets + first, points, quad_xyz(search->pose->points[vertex]), &near);
        uint32_t interior = quad_bits(near.interior);
        uint32_t lanes = facets & quad_bits((near.distance_squared < nearest.distance_squared) |
                                            (near.interior & (near.distance_squared < range * range)));
        while (lanes) {
            uint32_t lane = pop_lowest_bit(&lanes);
            list[count] = (candidate){quad_from(quad3_lane(&near.offset, lane)), near.distance_squared[lane], near.u[lane], near.v[lane],
                                      partner, (uint16_t)(first + lane), interior >> lane & 1};
            if (list[count].distance_squared < nearest.distance_squared)
                nearest = list[count];
            count += list[count].interior && count < MAX_CANDIDATES;
        }
    }
    list[count] = nearest;
    search->counts[vertex] = count + (!nearest.interior && count < MAX_CANDIDATES);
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
    while (vertices) {
        uint32_t vertex = pop_lowest_bit(&vertices);
        quad point = search->pose->points[vertex];
        uint32_t facets = facets_in_box(other->patch, &search->sheets->poses[partner], quad_box_widen((quad_box){point, point}, range));
        uint32_t shared = other->sheet == search->bounds->sheet ? match_in_patch(other->patch->particles, own->particles[vertex]) : 0;
        if (shared)
            facets &= ~(uint32_t)other->patch->facets_at[__builtin_ctz(shared)];
        if (facets)
            list_candidates(search, vertex, partner, facets, range);
    }
}

/* Drops the candidates that a contact plane makes redundant. An edge or a corner survives only if it stands nearly as
 * high as the vertex, or every ripple would stop what slides on it. */
static inline uint32_t cull_behind(candidate *list, uint32_t count, quad normal, float distance)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        float height = quad_dot(normal, list[i].offset);
        bool parallel = (height > 0) & (height * height > 0.98f * list[i].distance_squared);
        bool hidden = parallel | (height > (list[i].interior ? distance : 0.25f * distance));
        list[kept] = list[i];
        kept += !hidden;
    }
    return kept;
}

static void add_vertex_contacts(patch_search *search, uint32_t vertex)
{
    candidate *list = search->candidates[vertex];
    for (uint32_t count = search->counts[vertex], planes = 0; count && planes < MAX_PLANES;) {
        uint32_t best = 0;
        for (uint32_t i = 1; i < count; i++)
            best = list[i].distance_squared < list[best].distance_squared ? i : best;
        candidate taken = list[best];
        list[best] = list[--count];
        const patch_bounds *other = &search->sheets->bounds[taken.partner];
        const uint32_t *corners = other->patch->facets[taken.facet].corners, *particles = other->patch->particles;
        sheet_contact added = {
            .particles = {search->bounds->patch->particles[vertex], particles[corners[0]], particles[corners[1]], particles[corners[2]]},
            .weights = {1, -fabsf(1 - taken.u - taken.v), -fabsf(taken.u), -fabsf(taken.v)}};
        float distance = sqrtf(taken.distance_squared);
        if (!add_contact(search, other, added, taken.offset, distance, !taken.interior))
            continue;
        count = cull_behind(list, count, taken.offset * (1 / distance), distance);
        planes++;
    }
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
    if (is_extremal(search->sheets, search->index, own, -normal) && is_extremal(search->sheets, partner, theirs, normal))
        add_contact(search, other, added, offset, distance, false);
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
    memset(search->counts, 0, sizeof search->counts);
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
