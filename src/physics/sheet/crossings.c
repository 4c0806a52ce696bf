/* The exact test for edges that pass through facets. */
#include "physics/sheet/sheets.h"

/* In gaps. An edge this near to a facet counts as crossing it, so that rounding cannot tip it over. One that was within
 * half as much at the round before had crossed already, and is left alone. */
#define TOLERANCE 0.01f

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

/* Whether an edge meets a triangle that has been thickened and widened by the tolerance. */
static bool meets_triangle(const quad points[5], float tolerance)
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
        float width = tolerance * quad_length(outward);
        if (!clip_edge(quad_dot(points[0] - corners[k], outward) - width,
                       quad_dot(points[1] - corners[k], outward) - width, part))
            return false;
    }
    return true;
}

static bool is_new(const gel_sheets *sheets, const crossing *found, const sheet_state *shared, float gap)
{
    quad points[5];
    for (uint32_t k = 0; k < 5; k++)
        points[k] = sheets->clear[found->points[k]];
    if (meets_triangle(points, TOLERANCE / 2 * gap))
        return false;
    for (uint32_t k = 0; shared && k < 5; k++)
        points[k] = quad_from(shared->rest[found->points[k] - shared->first]);
    return !shared || !meets_triangle(points, JOINED * gap);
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

/* The edges that do not lie wholly to one side of a slab. */
static inline uint32_t edges_in_slab(const patch *own, const patch_pose *pose, quad direction, float low, float high)
{
    const uint32_t all = (1u << PATCH_SIZE) - 1;
    vertex_sides sides = classify_vertices(pose, direction, low, high);
    return sides.over == all || sides.under == all ? 0 : edges_at(own, ~sides.over) & edges_at(own, ~sides.under);
}

typedef struct crossing_search {
    gel_sheets *sheets;
    uint32_t chunk, of_edges, of_facets;
    float gap;
} crossing_search;

static void test_edges(const crossing_search *search, uint32_t edges, const facet *against)
{
    gel_sheets *sheets = search->sheets;
    const patch_bounds *own = &sheets->bounds[search->of_edges], *other = &sheets->bounds[search->of_facets];
    patch_pose *pose = &sheets->poses[search->of_edges];
    crossing found;
    quad points[5];
    for (uint32_t k = 0; k < 3; k++) {
        found.points[2 + k] = sheets->sheets[other->sheet].first + other->patch->particles[against->corners[k]];
        points[2 + k] = sheets->poses[search->of_facets].points[against->corners[k]];
    }
    while (edges) {
        const uint8_t *ends = own->patch->edges[pop_lowest_bit(&edges)].ends;
        bool shares = false;
        for (uint32_t k = 0; k < 2; k++) {
            found.points[k] = sheets->sheets[own->sheet].first + own->patch->particles[ends[k]];
            points[k] = pose->points[ends[k]];
            shares |= (found.points[k] == found.points[2]) | (found.points[k] == found.points[3]) |
                      (found.points[k] == found.points[4]);
        }
        if (shares || !meets_triangle(points, TOLERANCE * search->gap) ||
            !is_new(sheets, &found, own->sheet == other->sheet ? &sheets->sheets[own->sheet] : NULL, search->gap))
            continue;
        pose->crossed = true;
        sheet_chunk *chunk = &sheets->chunks[search->chunk];
        if (chunk->crossing_count < CHUNK * CROSSINGS_PER_PATCH)
            sheets->crossings[(size_t)search->chunk * CHUNK * CROSSINGS_PER_PATCH + chunk->crossing_count++] = found;
        else
            pose->suspect = true;
    }
}

void geli_find_crossings(gel_sheets *sheets, uint32_t chunk, uint32_t of_edges, uint32_t of_facets)
{
    const patch_bounds *own = &sheets->bounds[of_edges], *other = &sheets->bounds[of_facets];
    const patch_pose *pose = &sheets->poses[of_edges], *other_pose = &sheets->poses[of_facets];
    crossing_search search = {sheets, chunk, of_edges, of_facets, gap_between(sheets, own, other)};

    /* Heights from the origin round more coarsely than the exact test's offsets. */
    float margin = 2 * TOLERANCE * search.gap + 1e-6f * quad_length(own->box.low);
    uint32_t edges = edges_in_slab(own->patch, pose, other->axis, other->lowest - margin, other->highest + margin);
    uint32_t facets = edges ? facets_in_box(other->patch, other_pose, quad_box_widen(own->box, margin)) : 0;
    while (facets) {
        uint32_t index = pop_lowest_bit(&facets);
        const facet *against = &other->patch->facets[index];
        quad normal = quad_from(quad3_lane(&other_pose->normals[index / 4], index % 4));
        float height = quad_dot(other_pose->points[against->corners[0]], normal);
        uint32_t near = edges & edges_in_slab(own->patch, pose, normal, height - margin, height + margin);
        if (near && against->corners[1] != against->corners[2])
            test_edges(&search, near, against);
    }
}
