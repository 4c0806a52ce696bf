/* The exact test for edges that pass through facets. */
#include "physics/sheet/sheets.h"

/* In gaps. An edge this near to a facet counts as crossing it, so that rounding cannot tip it over. One that was over
 * the facet and within half as much at the round before had crossed already, and is left alone. */
#define TOLERANCE 0.01f

/* In gaps: how far a crossing that was there at rest may move along. Held where it was, it would never be still. */
#define MAX_SLIDE 4.0f

/* As a barycentric weight: how far outside a facet an edge is still given to the exact test. */
#define PRISM_WIDTH 0.02f

enum {
    ALL_VERTICES = (1 << PATCH_SIZE) - 1
};

/* Narrows the part of an edge, from 0 to 1, that lies under a plane. */
static inline bool clip_edge(float start_height, float end_height, float part[2])
{
    if (start_height > 0 && end_height > 0)
        return false;
    if (start_height > 0)
        part[0] = max_f(start_height / (start_height - end_height), part[0]);
    else if (end_height > 0)
        part[1] = min_f(start_height / (start_height - end_height), part[1]);
    return part[0] <= part[1];
}

/* Whether an edge meets a triangle that has been thickened and widened by these margins. */
static bool meets_triangle(const quad points[5], float tolerance, float overhang)
{
    const quad *corners = points + 2;
    quad_box of_edge = {quad_min(points[0], points[1]), quad_max(points[0], points[1])};
    quad_box of_triangle = {quad_min(corners[0], quad_min(corners[1], corners[2])),
                            quad_max(corners[0], quad_max(corners[1], corners[2]))};
    if (!quad_boxes_overlap(quad_box_widen(of_edge, tolerance), of_triangle))
        return false;
    quad normal = quad_cross(corners[1] - corners[0], corners[2] - corners[0]);
    float area = quad_length(normal), part[2] = {0, 1};
    if (!(area > 0))
        return false;
    normal /= area;
    float start = quad_dot(points[0] - corners[0], normal), end = quad_dot(points[1] - corners[0], normal);
    if (!clip_edge(start - tolerance, end - tolerance, part) || !clip_edge(-start - tolerance, -end - tolerance, part))
        return false;
    for (uint32_t k = 0; k < 3; k++) {
        quad outward = quad_cross(corners[(k + 1) % 3] - corners[k], normal);
        float width = overhang * quad_length(outward);
        if (!clip_edge(quad_dot(points[0] - corners[k], outward) - width,
                       quad_dot(points[1] - corners[k], outward) - width, part))
            return false;
    }
    return true;
}

typedef enum crossing_kind {
    CROSSING_NEW,
    CROSSING_SLID, /* new, but between places that lie close at rest, so it may be an old one that has moved along */
    CROSSING_OLD,
    CROSSING_JOINED
} crossing_kind;

/* `shared` is the sheet, if the edge and the facet are of the same. */
static crossing_kind classify_crossing(const gel_sheets *sheets, const crossing *found, const sheet_state *shared,
                                       float gap)
{
    quad before[5], rest[5];
    for (uint32_t k = 0; k < 5; k++) {
        before[k] = sheets->clear[found->points[k]];
        rest[k] = shared ? quad_from(shared->rest[found->points[k] - shared->first]) : before[k];
    }
    if (shared && meets_triangle(rest, JOINED * gap, JOINED * gap))
        return meets_triangle(rest, 0, 0) ? CROSSING_OLD : CROSSING_JOINED;
    if (meets_triangle(before, TOLERANCE / 2 * gap, 0))
        return CROSSING_OLD;
    return shared && meets_triangle(rest, MAX_SLIDE * gap, MAX_SLIDE * gap) ? CROSSING_SLID : CROSSING_NEW;
}

/* The edges with an end among these vertices. */
static inline uint32_t edges_at(const patch *own, uint32_t vertices)
{
    quad_mask edges = {0};
#pragma GCC unroll 4
    for (int q = 0; q < PATCH_QUADS; q++) {
        quad_mask bits = (quad_mask){1, 2, 4, 8} << 4 * q;
        edges |= ((bits & (int32_t)vertices) == bits) & (quad_mask)quad_load(own->edges_at + 4 * q);
    }
    return (uint32_t)(edges[0] | edges[1] | edges[2] | edges[3]);
}

static inline uint32_t ends_of(const patch *own, uint32_t edges)
{
    uint32_t vertices = 0;
#pragma GCC unroll 4
    for (size_t q = 0; q < PATCH_QUADS; q++)
        vertices |= quad_bits(((quad_mask)quad_load(own->edges_at + 4 * q) & (int32_t)edges) != 0) << 4 * q;
    return vertices;
}

static void test_edge(gel_sheets *sheets, uint32_t chunk, const uint32_t pair[2], const patch_edge *edge,
                      const facet *against)
{
    const patch_bounds *own = &sheets->bounds[pair[0]], *other = &sheets->bounds[pair[1]];
    crossing found = {.patches = {pair[0], pair[1]}};
    quad points[5];
    for (uint32_t k = 0; k < 5; k++) {
        const patch_bounds *of = k < 2 ? own : other;
        found.points[k] =
            sheets->sheets[of->sheet].first + of->patch->particles[k < 2 ? edge->ends[k] : against->corners[k - 2]];
        points[k] = sheets->points[found.points[k]];
    }
    float gap = gap_between(sheets, own, other);
    if (!meets_triangle(points, TOLERANCE * gap, TOLERANCE * gap))
        return;
    crossing_kind kind =
        classify_crossing(sheets, &found, own->sheet == other->sheet ? &sheets->sheets[own->sheet] : NULL, gap);
    sheets->fits[pair[0]].old_crossings += kind == CROSSING_OLD;
    if (kind == CROSSING_OLD || kind == CROSSING_JOINED)
        return;
    found.slid = kind == CROSSING_SLID;
    if (sheets->chunks[chunk].crossing_count < CHUNK * CROSSINGS_PER_PATCH)
        chunk_crossings(sheets, chunk)[sheets->chunks[chunk].crossing_count++] = found;
    else
        sheets->fits[pair[0]].suspect = true;
}

/* The edges that may reach another patch's oriented box. */
static inline uint32_t edges_near(const patch *own, const patch_fit *fit, const patch_bounds *other, float margin)
{
    uint32_t edges = UINT32_MAX;
    for (uint32_t axis = 0; edges && axis < 3; axis++) {
        vertex_sides sides = classify_vertices(fit, PATCH_QUADS, other, axis, margin);
        edges &= edges_at(own, ~sides.over) & edges_at(own, ~sides.under);
    }
    return edges;
}

void geli_find_crossings(gel_sheets *sheets, uint32_t chunk, uint32_t of_edges, uint32_t of_facets)
{
    const patch_bounds *own = &sheets->bounds[of_edges], *other = &sheets->bounds[of_facets];
    const patch_fit *fit = &sheets->fits[of_edges], *other_fit = &sheets->fits[of_facets];

    /* Heights from the origin round more coarsely than the exact test's offsets. */
    float margin = 2 * TOLERANCE * gap_between(sheets, own, other) + 1e-6f * quad_length(own->box.low);
    vertex_sides sides = classify_vertices(other_fit, PATCH_QUADS, own, 0, margin);
    uint32_t edges =
        sides.over == ALL_VERTICES || sides.under == ALL_VERTICES ? 0 : edges_near(own->patch, fit, other, margin);
    if (!edges)
        return;
    outcode codes[PATCH_SIZE];
    uint32_t ends = ends_of(own->patch, edges);
    sheets->kernels->outcodes(&(outcode_job){&other_fit->frames, fit->points, ends, margin, PRISM_WIDTH, codes});

    /* An edge cannot cross a facet that it shares a vertex with. */
    uint32_t shared[PATCH_SIZE] = {0};
    for (uint32_t left =
             own->sheet == other->sheet && (own->patch->crowded || match_in_patch(own->patch->neighbours, other->index))
                 ? ends
                 : 0;
         left;) {
        uint32_t vertex = pop_lowest_bit(&left);
        shared[vertex] = facets_with(other->patch, own->patch->particles[vertex]);
    }
    while (edges) {
        const patch_edge *edge = &own->patch->edges[pop_lowest_bit(&edges)];
        uint32_t facets = facets_between(other->patch, codes[edge->ends[0]], codes[edge->ends[1]]) &
                          ~(shared[edge->ends[0]] | shared[edge->ends[1]]);
        while (facets)
            test_edge(sheets, chunk, (const uint32_t[]){of_edges, of_facets}, edge,
                      &other->patch->facets[pop_lowest_bit(&facets)]);
    }
}

bool geli_keep_new_crossings(gel_sheets *sheets)
{
    bool any = false;
    for (uint32_t chunk = 0; chunk < sheets->chunk_count; chunk++) {
        crossing *list = chunk_crossings(sheets, chunk);
        uint32_t kept = 0;
        for (const crossing *found = list; found < list + sheets->chunks[chunk].crossing_count; found++) {
            bool first = sheets->fits[found->patches[0]].old_crossings,
                 second = sheets->fits[found->patches[1]].old_crossings;
            if (found->slid ? first || second : first && second)
                continue;
            sheets->fits[found->patches[0]].sharp_edges =
                (uint32_t)((1ull << sheets->bounds[found->patches[0]].patch->edge_count) - 1);
            list[kept++] = *found;
        }
        sheets->chunks[chunk].crossing_count = kept;
        any |= kept > 0;
    }
    return any;
}
