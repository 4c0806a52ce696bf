/* Edge-edge contacts, for edges that are long and sharp enough to cross before any vertex reaches a face. */
#include "physics/collision/rays.h"
#include "physics/collision/searches.h"

/* An edge of length L can penetrate a ridge by L·sharpness/2 before its ends reach the ridge's faces, and seldom goes a
 * quarter as deep. A pair is tested if L·sharpness exceeds this many gaps, both ways round. The index is the number of
 * sheets in the meeting: a ridge shows through a sheet, and two sheets that cross stay crossed. */
static const float MIN_DEPTH_IN_GAPS[] = {6, 2.5f, 1};

/* The sine of the angle by which a face may rise in front of its edge, and the edge still count as extremal. */
#define WING_TOLERANCE 0.2f

typedef struct segment {
    const surface_view *surface;
    const surface_edge *edge;
    gel_vec3 start, along;
} segment;

static inline segment segment_of(const surface_view *surface, const quad *points, const surface_edge *edge)
{
    quad start = points[edge->ends[0]];
    return (segment){surface, edge, quad_xyz(start), quad_xyz(points[edge->ends[1]] - start)};
}

/* False unless the nearest points lie within both segments, and within `max_distance`. The rest is left to the
 * vertices. */
static inline bool find_crossing(const segment *a, const segment *b, float max_distance, edge_crossing *found)
{
    gel_vec3 normal = vec_cross(a->along, b->along);
    gel_vec3 between = vec_sub(b->start, a->start);
    float area = vec_dot(normal, normal);
    float height = -vec_dot(between, normal);
    gel_vec3 across = vec_cross(normal, between);
    float on_a = vec_dot(across, b->along);
    float on_b = vec_dot(across, a->along);
    bool near = (on_a > 0) & (on_a < area) & (on_b > 0) & (on_b < area) &
                (height * height < max_distance * max_distance * area);
    if (!near || !(area > 1e-4f * vec_dot(a->along, a->along) * vec_dot(b->along, b->along)))
        return false;
    float scale = (height < 0 ? -1.0f : 1.0f) / sqrtf(area);
    *found = (edge_crossing){{on_a / area, on_b / area}, vec_scale(normal, scale), height * scale};
    return true;
}

/* Whether neither of the edge's faces reaches further than it does in a direction. */
static bool is_extremal(const segment *line, gel_vec3 direction)
{
    for (uint32_t k = 0; k < 2; k++) {
        if (line->edge->wings[k] == GEL_NONE)
            continue;
        gel_vec3 wing = vec_sub(surface_point(line->surface, line->edge->wings[k]), line->start);
        float rise = vec_dot(wing, direction);
        gel_vec3 across = vec_cross(wing, line->along);
        if (rise > 0 &&
            rise * rise * vec_dot(line->along, line->along) > WING_TOLERANCE * WING_TOLERANCE * vec_dot(across, across))
            return false;
    }
    return true;
}

static bool face_each_other(const segment *a, const segment *b, gel_vec3 normal)
{
    return is_extremal(a, vec_scale(normal, -1)) && is_extremal(b, normal);
}

static bool is_inside(const segment *line, float fraction, const surface_view *into)
{
    return surface_encloses(into, vec_add_scaled(line->start, line->along, fraction));
}

/* Whether a solid's surface at this edge faces away from the direction, so that what lies there may be inside. */
static bool faces_away(const segment *line, gel_vec3 direction)
{
    if (!line->surface->header->solid || line->edge->wings[0] == GEL_NONE)
        return false;
    gel_vec3 wing = vec_sub(surface_point(line->surface, line->edge->wings[0]), line->start);
    return vec_dot(vec_cross(line->along, wing), direction) < 0;
}

/* Edges of one surface that share a vertex, or lie next to each other at rest, do not collide. */
static bool are_rest_neighbours(const segment *a, const segment *b, const edge_crossing *found, float gap)
{
    const uint32_t *first = a->edge->ends;
    const uint32_t *second = b->edge->ends;
    if (first[0] == second[0] || first[0] == second[1] || first[1] == second[0] || first[1] == second[1])
        return true;
    segment rest_a = segment_of(a->surface, a->surface->rest, a->edge);
    segment rest_b = segment_of(b->surface, b->surface->rest, b->edge);
    edge_crossing at_rest;
    return find_crossing(&rest_a, &rest_b, 1.5f * gap, &at_rest) ||
           vec_distance(vec_add_scaled(rest_a.start, rest_a.along, found->fractions[0]),
                        vec_add_scaled(rest_b.start, rest_b.along, found->fractions[1])) < 2 * gap;
}

bool geli_own_edges_face(const surface_view *surface, const surface_edge *first, const surface_edge *second,
                         float max_distance, edge_crossing *found)
{
    segment a = segment_of(surface, surface->points, first), b = segment_of(surface, surface->points, second);
    return find_crossing(&a, &b, max_distance, found) && found->distance > 1e-3f * surface->header->spacing &&
           face_each_other(&a, &b, found->normal);
}

static void add_crossing(contact_search *search, uint32_t side, const segment *a, const segment *b, edge_crossing found)
{
    gel_vec3 back = vec_scale(found.normal, -1);
    bool behind_a = faces_away(a, back);
    bool behind_b = faces_away(b, found.normal);
    if (search->self && (behind_a || behind_b || are_rest_neighbours(a, b, &found, search->gap)))
        return;
    /* Blunt edges are not tested, so an edge that nearly touches gets a contact even if it is not extremal. Otherwise a
     * contact under load would come and go from frame to frame. */
    bool touches = !search->sheet_count && found.distance < 1.3f * (search->max_distance - search->margin);
    bool clear = touches || face_each_other(a, b, found.normal);
    bool may_have_crossed = (behind_a || behind_b) && face_each_other(a, b, back);
    if (!clear && !may_have_crossed)
        return;
    if ((behind_b && is_inside(a, found.fractions[0], b->surface)) ||
        (behind_a && is_inside(b, found.fractions[1], a->surface))) {
        if (!may_have_crossed)
            return;
        found.normal = back;
        found.distance = -found.distance;
    } else if (!clear || found.distance > search->max_distance || found.distance < 1e-6f * search->size) {
        return; /* coplanar edges do not say which should be on top */
    }
    contact_feature to = edge_feature(side, a->edge, found.fractions[0]);
    contact_feature from = edge_feature(1 - side, b->edge, found.fractions[1]);
    geli_add_contact(search, &to, &from, found.normal, found.distance);
}

void geli_set_min_edge_depth(contact_search *search)
{
    search->min_edge_depth = (search->drawn ? 1 : MIN_DEPTH_IN_GAPS[search->sheet_count]) *
                             (search->gap + min_f(search->paddings[0] + search->paddings[1], 2 * search->gap) / 2);
}

/* Whether edges that are at most so long and so sharp need testing against each other. */
static inline bool can_penetrate(const contact_search *search, edge_extremes a, edge_extremes b)
{
    return (a.length * b.sharpness > search->min_edge_depth) & (a.sharpness * b.length > search->min_edge_depth);
}

typedef struct edge_list {
    const surface_view *surface;
    const surface_patch *patch;
    uint32_t count;
    const ranked_edge *edges[MAX_PATCH_CORNERS + 3];
} edge_list;

/* Those that reach the other patch's slab, and can penetrate its edges. The list is padded, to be read in fours. */
static inline bool list_edges(const contact_search *search, uint32_t side, placed_patch own, edge_extremes other,
                              edge_list *list)
{
    const ranked_edge *edge = search->sides[side].ranked_edges + own.patch->first_edge,
                      *end = search->sides[side].ranked_edges + own.patch[1].first_edge;
    uint32_t count = 0;
    for (; edge < end && edge->extremes.sharpness * other.length > search->min_edge_depth; edge++) {
        list->edges[count] = edge;
        count += (own.codes->sides[edge->ends[0]] & own.codes->sides[edge->ends[1]]) == 0;
    }
    list->surface = &search->sides[side];
    list->patch = own.patch;
    list->count = count;
    for (uint32_t i = 0; count > 0 && i < 3; i++)
        list->edges[count + i] = list->edges[0];
    return count > 0;
}

static inline quad end_of(const edge_list *list, uint32_t i, uint32_t end)
{
    return list->surface->points[list->surface->corners[list->patch->first_corner + list->edges[i]->ends[end]]];
}

static inline quad3 four_ends(const edge_list *list, uint32_t first, uint32_t end)
{
    return quad3_gather(end_of(list, first, end), end_of(list, first + 1, end), end_of(list, first + 2, end),
                        end_of(list, first + 3, end));
}

static segment segment_in(const edge_list *list, uint32_t i)
{
    const surface_view *surface = list->surface;
    return segment_of(surface, surface->points, &surface->edges[list->patch->first_edge + list->edges[i]->index]);
}

static void test_pair(contact_search *search, uint32_t side, segment a, segment b, float range)
{
    edge_crossing found;
    if (!(search->self && b.edge <= a.edge) && find_crossing(&a, &b, range, &found))
        add_crossing(search, side, &a, &b, found);
}

void geli_find_edge_contacts(contact_search *search, uint32_t side, placed_patch own, placed_patch other)
{
    edge_list lines, candidates;
    if (!can_penetrate(search, own.patch->extremes, other.patch->extremes) ||
        !list_edges(search, side, own, other.patch->extremes, &lines) ||
        !list_edges(search, 1 - side, other, own.patch->extremes, &candidates))
        return;

    /* Further than this in one substep, the vertices on either side stop the edge. */
    float range = min_f(geli_vertex_range(search), search->gap + 2 * lines.surface->header->spacing);
    for (uint32_t first = 0; first < candidates.count; first += 4) {
        quad3 starts = four_ends(&candidates, first, 0),
              directions = quad3_sub(four_ends(&candidates, first, 1), starts);
        uint32_t used = first_lanes(candidates.count - first);
        for (uint32_t i = 0; i < lines.count; i++) {
            quad start = end_of(&lines, i, 0);
            edge_approach four =
                approach_edges(quad_xyz(start), quad_xyz(end_of(&lines, i, 1) - start), starts, directions);
            for (uint32_t lanes = used & quad_bits(pass_within(&four, range, 0)); lanes;) {
                uint32_t k = first + pop_lowest_bit(&lanes);
                if (can_penetrate(search, lines.edges[i]->extremes, candidates.edges[k]->extremes))
                    test_pair(search, side, segment_in(&lines, i), segment_in(&candidates, k), range);
            }
        }
    }
}
