/* Edges against edges, where they are long and sharp enough to cross before any vertex meets a face. */
#include "physics/collision/contact.h"

/* An edge of length L sinks up to L·sharpness/2 into a ridge before its ends meet the ridge's sides, and seldom a
 * quarter of that. Edges are tested where L·sharpness passes this many gaps both ways round, for meetings of no, one
 * and two sheets: a ridge shows through a sheet, and two sheets that cross stay crossed. */
static const float SINK_IN_GAPS[] = {6, 2.5f, 1};

/* The sine of the angle by which a face may rise in front of its edge, and the edge still count as leading. */
#define WING_SLACK 0.2f

enum {
    PATCH_EDGES = 48,
    RIVAL_QUADS = 16
};

typedef struct segment {
    const surface_view *surface;
    const surface_edge *edge;
    gel_vec3 start, along;
} segment;

typedef struct crossing {
    float shares[2]; /* along each segment */
    gel_vec3 normal; /* from the second to the first */
    float distance;
} crossing;

static inline segment segment_of(const surface_view *surface, const quad *points, const surface_edge *edge)
{
    quad start = points[edge->ends[0]];
    return (segment){surface, edge, quad_xyz(start), quad_xyz(points[edge->ends[1]] - start)};
}

/* False unless the nearest points lie within both segments, and within `reach`. The rest is left to the vertices. */
static inline bool find_crossing(const segment *a, const segment *b, float reach, crossing *found)
{
    gel_vec3 normal = vec_cross(a->along, b->along);
    gel_vec3 between = vec_sub(b->start, a->start);
    float area = vec_dot(normal, normal);
    float height = -vec_dot(between, normal);
    gel_vec3 turned = vec_cross(normal, between);
    float on_a = vec_dot(turned, b->along);
    float on_b = vec_dot(turned, a->along);
    bool near = (on_a > 0) & (on_a < area) & (on_b > 0) & (on_b < area) & (height * height < reach * reach * area);
    if (!near || !(area > 1e-4f * vec_dot(a->along, a->along) * vec_dot(b->along, b->along)))
        return false;
    float scale = (height < 0 ? -1.0f : 1.0f) / sqrtf(area);
    *found = (crossing){{on_a / area, on_b / area}, vec_scale(normal, scale), height * scale};
    return true;
}

/* Whether the edge is its surface's foremost part in a direction. */
static bool leads(const segment *line, gel_vec3 direction)
{
    for (uint32_t k = 0; k < 2; k++) {
        if (line->edge->wings[k] == GEL_NONE)
            continue;
        gel_vec3 wing = vec_sub(surface_point(line->surface, line->edge->wings[k]), line->start);
        float rise = vec_dot(wing, direction);
        gel_vec3 across = vec_cross(wing, line->along);
        if (rise > 0 &&
            rise * rise * vec_dot(line->along, line->along) > WING_SLACK * WING_SLACK * vec_dot(across, across))
            return false;
    }
    return true;
}

static bool face_each_other(const segment *a, const segment *b, gel_vec3 normal)
{
    return leads(a, vec_scale(normal, -1)) && leads(b, normal);
}

static bool has_sunk(const segment *line, float share, const surface_view *into)
{
    return surface_encloses(into, vec_add_scaled(line->start, line->along, share));
}

/* Whether a solid's edge has the direction behind it, so that what lies there may be inside. */
static bool turns_its_back(const segment *line, gel_vec3 direction)
{
    if (!line->surface->head->solid || line->edge->wings[0] == GEL_NONE)
        return false;
    gel_vec3 wing = vec_sub(surface_point(line->surface, line->edge->wings[0]), line->start);
    return vec_dot(vec_cross(line->along, wing), direction) < 0;
}

/* Edges of one surface that meet, or lie against each other at rest, are left alone. */
static bool are_kin(const segment *a, const segment *b, const crossing *found, float gap)
{
    const uint32_t *first = a->edge->ends;
    const uint32_t *second = b->edge->ends;
    if (first[0] == second[0] || first[0] == second[1] || first[1] == second[0] || first[1] == second[1])
        return true;
    segment rest_a = segment_of(a->surface, a->surface->rest, a->edge);
    segment rest_b = segment_of(b->surface, b->surface->rest, b->edge);
    crossing at_rest;
    return find_crossing(&rest_a, &rest_b, 1.5f * gap, &at_rest) ||
           vec_distance(vec_add_scaled(rest_a.start, rest_a.along, found->shares[0]),
                        vec_add_scaled(rest_b.start, rest_b.along, found->shares[1])) < 2 * gap;
}

static contact_end edge_end(uint32_t side, const surface_edge *edge, float share)
{
    return (contact_end){side, 2, {edge->ends[0], edge->ends[1]}, {1 - share, share}};
}

static void add_crossing(contact_search *search, uint32_t side, const segment *a, const segment *b, crossing found)
{
    gel_vec3 back = vec_scale(found.normal, -1);
    bool behind_a = turns_its_back(a, back);
    bool behind_b = turns_its_back(b, found.normal);
    if (search->self && (behind_a || behind_b || are_kin(a, b, &found, search->gap)))
        return;
    /* Blunt edges are not tested, so one that all but touches must stand in for a neighbour that leads. Otherwise a
     * loaded contact would come and go from frame to frame. */
    bool touches = !search->sheet_count && found.distance < 1.3f * (search->reach - search->margin);
    bool clear = touches || face_each_other(a, b, found.normal);
    bool may_have_crossed = (behind_a || behind_b) && face_each_other(a, b, back);
    if (!clear && !may_have_crossed)
        return;
    if ((behind_b && has_sunk(a, found.shares[0], b->surface)) ||
        (behind_a && has_sunk(b, found.shares[1], a->surface))) {
        if (!may_have_crossed)
            return;
        found.normal = back;
        found.distance = -found.distance;
    } else if (!clear || found.distance > search->reach || found.distance < 1e-6f * search->size) {
        return; /* edges that lie in one plane say nothing of which should be on top */
    }
    contact_end to = edge_end(side, a->edge, found.shares[0]);
    contact_end from = edge_end(1 - side, b->edge, found.shares[1]);
    geli_add_contact(search, &to, &from, found.normal, found.distance);
}

/* One patch's edges that matter, and a batch of the other surface's to try them against. */
typedef struct edge_search {
    contact_search *search;
    uint32_t side;
    float range, sink;
    uint32_t count, rival_count;
    segment lines[PATCH_EDGES];
    const surface_edge *rivals[4 * RIVAL_QUADS];
    quad3 starts[RIVAL_QUADS], alongs[RIVAL_QUADS];
} edge_search;

static inline bool can_sink(float sink, const surface_edge *edge, edge_extremes other)
{
    return (edge->length * other.sharpness > sink) & (edge->sharpness * other.length > sink);
}

/* The test of find_crossing for four rivals at once. */
static inline uint32_t near_rivals(const edge_search *batch, quad3 start, quad3 along, uint32_t group)
{
    quad3 normal = quad3_cross(along, batch->alongs[group]);
    quad3 between = quad3_sub(batch->starts[group], start);
    quad3 turned = quad3_cross(normal, between);
    quad area = quad3_dot(normal, normal);
    quad height = quad3_dot(between, normal);
    quad on_own = quad3_dot(turned, batch->alongs[group]);
    quad on_rival = quad3_dot(turned, along);
    return quad_bits((quad_min(on_own, on_rival) > 0) & (quad_max(on_own, on_rival) < area) &
                     (height * height < batch->range * batch->range * area));
}

static void try_pair(const edge_search *batch, const segment *line, const surface_edge *rival)
{
    const surface_view *other = &batch->search->sides[1 - batch->side];
    if (!can_sink(batch->sink, line->edge, (edge_extremes){rival->length, rival->sharpness}) ||
        (batch->search->self && rival <= line->edge))
        return;
    segment rival_line = segment_of(other, other->points, rival);
    crossing found;
    if (find_crossing(line, &rival_line, batch->range, &found))
        add_crossing(batch->search, batch->side, line, &rival_line, found);
}

static void try_rivals(edge_search *batch)
{
    for (uint32_t i = batch->rival_count; i % 4; i++) {
        quad3_set_lane(&batch->starts[i / 4], i % 4, vec_all(0));
        quad3_set_lane(&batch->alongs[i / 4], i % 4, vec_all(0));
    }
    for (const segment *line = batch->lines; line < batch->lines + batch->count; line++) {
        quad3 start = quad3_all(line->start);
        quad3 along = quad3_all(line->along);
        for (uint32_t group = 0; 4 * group < batch->rival_count; group++)
            for (uint32_t lanes = near_rivals(batch, start, along, group); lanes;)
                try_pair(batch, line, batch->rivals[4 * group + take_bit(&lanes)]);
    }
    batch->rival_count = 0;
}

static void gather_rivals(edge_search *batch, const tree_starts *starts)
{
    gel_box box = box_empty();
    edge_extremes most = {0, 0};
    for (const segment *line = batch->lines; line < batch->lines + batch->count; line++) {
        box = box_with(box_with(box, line->start), vec_add(line->start, line->along));
        most = extremes_of((edge_extremes){line->edge->length, line->edge->sharpness}, most);
    }
    const surface_view *other = &batch->search->sides[1 - batch->side];
    tree_walk walk;
    walk_begin(&walk, other, starts, box_widen(box, batch->range), PACK_LEVEL);
    for (uint32_t pack = walk_next(&walk); pack != GEL_NONE; pack = walk_next(&walk))
        for (uint32_t i = other->pack_edges[pack]; i < other->pack_edges[pack + 1]; i++) {
            if (!can_sink(batch->sink, &other->edges[i], most))
                continue;
            segment line = segment_of(other, other->points, &other->edges[i]);
            uint32_t place = batch->rival_count++;
            batch->rivals[place] = line.edge;
            quad3_set_lane(&batch->starts[place / 4], place % 4, line.start);
            quad3_set_lane(&batch->alongs[place / 4], place % 4, line.along);
            if (batch->rival_count == 4 * RIVAL_QUADS)
                try_rivals(batch);
        }
    if (batch->rival_count)
        try_rivals(batch);
}

static edge_extremes extremes_under(const surface_view *surface, const tree_starts *starts)
{
    if (starts->names[0] >> LEVEL_SHIFT != PATCH_LEVEL)
        return surface->head->extremes;
    edge_extremes most = {0, 0};
    for (uint32_t i = 0; i < starts->count; i++)
        most = extremes_of(surface->patch_extremes[node_index(starts->names[i])], most);
    return most;
}

void geli_find_edge_contacts(contact_search *search, uint32_t side, uint32_t patch, const tree_starts *starts)
{
    const surface_view *own = &search->sides[side];
    edge_extremes other = extremes_under(&search->sides[1 - side], starts);
    edge_search batch;
    batch.search = search;
    batch.side = side;
    batch.sink = SINK_IN_GAPS[search->sheet_count] *
                 (search->gap + min_f(search->pads[0] + search->pads[1], 2 * search->gap) / 2);
    /* Further than this in one substep, the vertices on either side stop the edge. */
    batch.range = min_f(geli_vertex_range(search), search->gap + 2 * own->head->spacing);
    batch.count = batch.rival_count = 0;
    if (!(own->patch_extremes[patch].length * other.sharpness > batch.sink))
        return;
    for (const surface_edge *edge = patch_edges(own, patch); edge < patch_edges(own, patch + 1); edge++)
        if (can_sink(batch.sink, edge, other))
            batch.lines[batch.count++] = segment_of(own, own->points, edge);
    if (batch.count)
        gather_rivals(&batch, starts);
}
