/* Self-collision of a solid's even skin. */
#include "base/sizes.h"
#include "physics/collision/clusters.h"
#include "physics/collision/rays.h"
#include "physics/collision/searches.h"

/* These are in mean edges. */
#define SLACK 0.25f       /* a pair this near gets a contact even if it is not closing */
#define WALL_RANGE 2.0f   /* a vertex this near behind a facet at rest is in the same wall, or buried in it */
#define MAX_PADDING 0.15f /* of each side */
#define DETOUR_DEPTH 0.3f /* how far behind a facet's plane a vertex rests if it must go round to meet its front */
#define PIERCE_DEPTH 0.2f /* an edge that stands this far out on both sides of a facet pierces it */

/* A vertex that rises from a facet by less than this is beside it. */
#define GRAZING_SINE 0.5f

/* The safety factor on a pair's closing speed. */
#define HEADROOM 2.0f

/* An edge pair is tested if each one's length times the other's sharpness is over this many mean edges. */
#define MIN_EDGE_DEPTH 0.4f

enum {
    MIN_POINTS = 12,
    CONTACTS_PER_POINT = 2,
    MIN_PIERCINGS = 3 /* the fewest edges that a limb has round it */
};

/* The items at point i are list[start[i]] to list[start[i + 1] - 1]. */
typedef struct incidence {
    uint32_t *start, *list;
} incidence;

/* The nearest facets that a vertex is in front of and behind. */
typedef struct vertex_hits {
    facet_hit sides[2];
    float rest_distances[2];
} vertex_hits;

struct gel_solid_self {
    gel_surface *surface;
    cluster_tree *clusters;
    incidence facets, sharp_edges;
    quad *moves, *ahead; /* of each point: over the time that is searched, and its place halfway through that */
    vertex_hits *hits;
    uint32_t *hit_index;  /* of each point, into hits; GEL_NONE between searches */
    uint32_t *hit_points; /* the inverse */
    bool *detours;        /* of each contact */
    contact_header *header;
};

static size_t contact_capacity(const gel_surface *surface)
{
    return CONTACTS_PER_POINT * (size_t)surface->particle_count;
}

static size_t lay_out(const gel_surface *surface, char *base, gel_solid_self *self)
{
    size_t end = 0, points = surface->particle_count;
    carve(base, &end, 1, sizeof *self);
    self->surface = carve(base, &end, surface->bytes, 1);
    self->clusters = carve(base, &end, geli_clusters_size(surface), 1);
    self->facets.start = carve(base, &end, points + 2, sizeof(uint32_t));
    self->facets.list = carve(base, &end, 3 * (size_t)surface->facet_count, sizeof(uint32_t));
    self->sharp_edges.start = carve(base, &end, points + 2, sizeof(uint32_t));
    self->sharp_edges.list = carve(base, &end, 2 * (size_t)surface->edge_count, sizeof(uint32_t));
    self->moves = carve(base, &end, points, sizeof *self->moves);
    self->ahead = carve(base, &end, points, sizeof *self->ahead);
    self->hits = carve(base, &end, points, sizeof *self->hits);
    self->hit_index = carve(base, &end, points, sizeof *self->hit_index);
    self->hit_points = carve(base, &end, points, sizeof *self->hit_points);
    self->detours = carve(base, &end, contact_capacity(surface), sizeof *self->detours);
    self->header = carve(base, &end, size_with(sizeof(contact_header), contact_capacity(surface), sizeof(contact)), 1);
    return end;
}

size_t gel_solid_self_size(const gel_surface *surface)
{
    gel_solid_self self;
    return surface->particle_count < MIN_POINTS ? 0 : lay_out(surface, NULL, &self);
}

/* A counting sort: the first pass counts each point's items, and the second places them. */
static void add_incident(incidence *into, uint32_t pass, uint32_t point, uint32_t item)
{
    if (pass == 0)
        into->start[point + 2]++;
    else
        into->list[into->start[point + 1]++] = item;
}

static void list_incident(gel_solid_self *self, const surface_view *view)
{
    const gel_surface *surface = view->header;
    memset(self->facets.start, 0, ((size_t)surface->particle_count + 2) * sizeof(uint32_t));
    memset(self->sharp_edges.start, 0, ((size_t)surface->particle_count + 2) * sizeof(uint32_t));
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < 3 * surface->facet_count; i++)
            add_incident(&self->facets, pass, view->facets[i / 3].corners[i % 3], i / 3);
        for (uint32_t i = 0; i < 2 * surface->edge_count; i++)
            if (view->edges[i / 2].sharpness > MIN_EDGE_DEPTH)
                add_incident(&self->sharp_edges, pass, view->edges[i / 2].ends[i % 2], i / 2);
        for (uint32_t i = 0; pass == 0 && i < surface->particle_count; i++) {
            self->facets.start[i + 2] += self->facets.start[i + 1];
            self->sharp_edges.start[i + 2] += self->sharp_edges.start[i + 1];
        }
    }
}

gel_solid_self *gel_solid_self_build(void *memory, const gel_surface *surface)
{
    gel_solid_self *self = memory;
    lay_out(surface, memory, self);
    memcpy(self->surface, surface, surface->bytes);
    surface_view view = geli_surface_view(self->surface);
    for (uint32_t i = 0; i < surface->particle_count; i++)
        view.points[i] = quad_drop_w(view.rest[i]);
    geli_clusters_build(self->clusters, self->surface);
    list_incident(self, &view);
    memset(self->hit_index, 0xFF, surface->particle_count * sizeof *self->hit_index);
    return self;
}

typedef struct self_search {
    gel_solid_self *self;
    const surface_view *view;
    contact_search contacts;
    float gap, spacing;
    bool tree_is_fitted; /* the surface's own, which only rays need */
    uint32_t hit_count, detour_count, piercing_count;
} self_search;

static bool winding_in_range(self_search *search, gel_vec3 point, int min, int max)
{
    if (!search->tree_is_fitted)
        geli_surface_refit(search->self->surface);
    search->tree_is_fitted = true;
    return geli_winding_in_range(search->view, point, min, max);
}

static quad feature_sum(const quad *values, const contact_feature *feature)
{
    quad sum = quad_all(0);
    for (uint32_t k = 0; k < feature->count; k++)
        sum += values[feature->particles[k]] * feature->weights[k];
    return sum;
}

/* Two features, `distance` apart along the normal from the second to the first. */
typedef struct feature_pair {
    contact_feature to, from;
    gel_vec3 normal;
    float distance, rest_distance;
    bool detour; /* pushing them apart keeps them from where they rest */
} feature_pair;

/* Features that are close at rest keep only part of that distance, so that the rest shape is free of contact. */
static float gap_between(const self_search *search, const feature_pair *pair)
{
    float paddings = min_f(feature_sum(search->view->rest, &pair->to)[3], MAX_PADDING * search->spacing) +
                     min_f(feature_sum(search->view->rest, &pair->from)[3], MAX_PADDING * search->spacing);
    return min_f(search->gap + paddings, 0.4f * pair->rest_distance);
}

static bool may_close(const self_search *search, const feature_pair *pair)
{
    quad move = feature_sum(search->self->moves, &pair->from) - feature_sum(search->self->moves, &pair->to);
    float closing = max_f(quad_dot(move, quad_from(pair->normal)), 0);
    return pair->distance - gap_between(search, pair) <
           min_f(SLACK * search->spacing, 0.4f * pair->rest_distance) + HEADROOM * closing;
}

static void add_contact(self_search *search, const feature_pair *pair)
{
    contact_search *contacts = &search->contacts;
    if (contacts->count == contacts->capacity)
        return;
    search->self->detours[contacts->count] = pair->detour;
    search->detour_count += pair->detour;
    contacts->gap = gap_between(search, pair);
    geli_add_contact(contacts, &pair->to, &pair->from, pair->normal, pair->distance);
}

/* ---- Vertices against facets ---- */

static void keep_hit(self_search *search, uint32_t point, bool behind, facet_hit hit, float rest_distance)
{
    gel_solid_self *self = search->self;
    if (self->hit_index[point] == GEL_NONE) {
        self->hit_points[search->hit_count] = point;
        self->hit_index[point] = search->hit_count++;
        self->hits[self->hit_index[point]] =
            (vertex_hits){.sides = {{.distance_squared = INFINITY}, {.distance_squared = INFINITY}}};
    }
    vertex_hits *hits = &self->hits[self->hit_index[point]];
    if (hit.distance_squared < hits->sides[behind].distance_squared) {
        hits->sides[behind] = hit;
        hits->rest_distances[behind] = rest_distance;
    }
}

/* The sine of the angle at which each offset rises from its facet, squared and with its sign. */
static inline quad rise_of(const facet leaf[4], const quad *points, const leaf_nearest *near)
{
    quad3 a = leaf_corner(leaf, points, 0);
    quad3 normal = quad3_cross(quad3_sub(leaf_corner(leaf, points, 1), a), quad3_sub(leaf_corner(leaf, points, 2), a));
    quad height = quad3_dot(normal, near->offset);
    return height * quad_max(height, -height) / (quad3_dot(normal, normal) * near->distance_squared + FLT_MIN);
}

/* Facets that touch the vertex at rest, or have it close behind them there, never collide with it. Nor can it cross
 * one that it rests close beside, where the least bend would put it behind. */
static void test_facets(self_search *search, uint32_t point, const uint32_t *indices, uint32_t count, float range)
{
    const surface_view *view = search->view;
    facet leaf[4];
    for (uint32_t k = 0; k < 4; k++)
        leaf[k] = view->facets[indices[k < count ? k : 0]];
    leaf_nearest now, rest;
    geli_leaf_nearest(leaf, view->points, surface_point(view, point), &now);
    uint32_t lanes = quad_bits(now.distance_squared < range * range) & ((1U << count) - 1);
    if (!lanes)
        return;
    geli_leaf_nearest(leaf, view->rest, quad_xyz(view->rest[point]), &rest);
    quad exempt_range = quad_all(search->gap);
    quad_mask behind = {0};
    if (view->header->solid) {
        behind = rise_of(leaf, view->points, &now) < 0;
        quad least_rise = quad_select(behind, quad_all(GRAZING_SINE * GRAZING_SINE), quad_all(0));
        exempt_range = quad_select(rise_of(leaf, view->rest, &rest) < least_rise,
                                   quad_all(WALL_RANGE * search->spacing), exempt_range);
    }
    for (lanes &= quad_bits(rest.distance_squared > exempt_range * exempt_range); lanes;) {
        uint32_t k = pop_lowest_bit(&lanes);
        facet_hit hit = {quad3_lane(&now.offset, k), now.distance_squared[k], now.u[k], now.v[k], indices[k],
                         now.interior[k] != 0};
        keep_hit(search, point, behind[k] != 0, hit, sqrtf(rest.distance_squared[k]));
    }
}

static void test_fan(self_search *search, uint32_t point, uint32_t hub, float range)
{
    const incidence *fans = &search->self->facets;
    for (uint32_t i = fans->start[hub], end = fans->start[hub + 1]; i < end; i += 4)
        test_facets(search, point, &fans->list[i], end - i < 4 ? end - i : 4, range);
}

static feature_pair vertex_pair(const self_search *search, uint32_t point, const vertex_hits *hits, bool crossed)
{
    const surface_view *view = search->view;
    const facet_hit *hit = &hits->sides[crossed];
    const uint32_t *corners = view->facets[hit->facet].corners;
    float distance = sqrtf(hit->distance_squared) * (crossed ? -1.0f : 1.0f);
    gel_vec3 normal = vec_unit(facet_normal(view, hit->facet));
    if (fabsf(distance) > 1e-3f * search->spacing)
        normal = vec_scale(hit->offset, 1 / distance);
    quad base = view->rest[corners[0]];
    gel_vec3 rest_normal = vec_unit(quad_xyz(quad_cross(view->rest[corners[1]] - base, view->rest[corners[2]] - base)));
    bool detour = !view->header->solid || vec_is_zero(rest_normal) ||
                  vec_dot(quad_xyz(view->rest[point] - base), rest_normal) < -DETOUR_DEPTH * search->spacing;
    return (feature_pair){vertex_feature(0, point),
                          facet_feature(1, &view->facets[hit->facet], hit->u, hit->v),
                          normal,
                          distance,
                          hits->rest_distances[crossed],
                          detour};
}

/* The winding number just outside the vertex tells the cases apart: 0 in the open, 1 or more where it has entered the
 * body, and negative where the body is turned inside out, which must be left to recover. */
static void add_vertex_contact(self_search *search, uint32_t point, const vertex_hits *hits)
{
    float front = hits->sides[0].distance_squared, back = hits->sides[1].distance_squared;
    gel_vec3 outside = vec_add_scaled(surface_point(search->view, point),
                                      vec_unit(geli_clusters_normal(search->self->clusters, point)),
                                      min_f(0.5f * sqrtf(min_f(front, back)), 0.05f * search->spacing));
    if (back < 0.99f * front && winding_in_range(search, outside, 1, INT32_MAX)) {
        feature_pair pair = vertex_pair(search, point, hits, true);
        add_contact(search, &pair);
    } else if (front < INFINITY) {
        feature_pair pair = vertex_pair(search, point, hits, false);
        if (may_close(search, &pair) &&
            !(search->view->header->solid && winding_in_range(search, outside, INT32_MIN, -1)))
            add_contact(search, &pair);
    }
}

/* ---- Edges against edges ---- */

/* Only where `ends` are the two edges' nearest ends, so that a pair of edges gets one contact. */
static void test_edge_pair(self_search *search, const surface_edge *const edges[2], const uint32_t ends[2], float range)
{
    edge_crossing found;
    if (!geli_own_edges_face(search->view, edges[0], edges[1], range, &found))
        return;
    for (uint32_t k = 0; k < 2; k++)
        if (edges[k]->ends[found.fractions[k] > 0.5f] != ends[k])
            return;
    feature_pair pair = {edge_feature(0, edges[0], found.fractions[0]),
                         edge_feature(1, edges[1], found.fractions[1]),
                         found.normal,
                         found.distance,
                         0,
                         true};
    const surface_view *view = search->view;
    pair.rest_distance = vec_length(quad_xyz(feature_sum(view->rest, &pair.to) - feature_sum(view->rest, &pair.from)));
    gel_vec3 between = quad_xyz((feature_sum(view->points, &pair.to) + feature_sum(view->points, &pair.from)) * 0.5f);
    if (pair.rest_distance > 0.5f * search->spacing && may_close(search, &pair) &&
        !(view->header->solid && winding_in_range(search, between, INT32_MIN, -1)))
        add_contact(search, &pair);
}

static void test_edges(self_search *search, uint32_t a, uint32_t b, float range)
{
    const incidence *sharp = &search->self->sharp_edges;
    const surface_edge *edges = search->view->edges;
    for (uint32_t i = sharp->start[a]; i < sharp->start[a + 1]; i++)
        for (uint32_t j = sharp->start[b]; j < sharp->start[b + 1]; j++)
            test_edge_pair(search, (const surface_edge *[]){&edges[sharp->list[i]], &edges[sharp->list[j]]},
                           (uint32_t[]){a, b}, range);
}

/* A pair that has crossed is followed for as deep as its vertices count as near. */
static void test_vertex_pair(void *data, uint32_t a, uint32_t b)
{
    self_search *search = data;
    const gel_solid_self *self = search->self;
    gel_vec3 between = quad_xyz(search->view->points[b] - search->view->points[a]);
    bool facing = vec_dot(between, geli_clusters_normal(self->clusters, a)) > 0 &&
                  vec_dot(between, geli_clusters_normal(self->clusters, b)) < 0;
    float range = search->gap + (SLACK + 2 * MAX_PADDING) * search->spacing +
                  HEADROOM * vec_length(quad_xyz(self->moves[a] - self->moves[b]));
    test_fan(search, a, b, facing ? range : INFINITY);
    test_fan(search, b, a, facing ? range : INFINITY);
    test_edges(search, a, b, range);
}

/* ---- Tangles ---- */

/* Whether the edge from `near` to `far` pierces a facet, closer to `near` and to the facet's corner `hub` than to the
 * other ends and corners, so that a piercing is counted at one pair of vertices. */
static bool pierces(const self_search *search, uint32_t near, uint32_t far, uint32_t index, uint32_t hub)
{
    const surface_view *view = search->view;
    const uint32_t *corners = view->facets[index].corners;
    gel_vec3 normal = vec_unit(facet_normal(view, index)), base = surface_point(view, hub);
    float start = vec_dot(vec_sub(surface_point(view, near), base), normal);
    float end = vec_dot(vec_sub(surface_point(view, far), base), normal);
    if (!(start * end < 0 && fabsf(start) > PIERCE_DEPTH * search->spacing && fabsf(start) <= fabsf(end)))
        return false;
    gel_vec3 at = vec_mix(surface_point(view, near), surface_point(view, far), start / (start - end));
    float hub_weight = 0, max_weight = 0;
    for (uint32_t k = 0; k < 3; k++) {
        float weight = vec_dot(normal, triangle_normal(at, surface_point(view, corners[(k + 1) % 3]),
                                                       surface_point(view, corners[(k + 2) % 3])));
        if (weight < 0)
            return false;
        max_weight = max_f(weight, max_weight);
        hub_weight = corners[k] == hub ? weight : hub_weight;
    }
    return hub_weight == max_weight;
}

static void count_piercings_from(self_search *search, uint32_t point, uint32_t hub)
{
    const incidence *fans = &search->self->facets;
    for (uint32_t i = fans->start[point]; i < fans->start[point + 1]; i++) {
        const uint32_t *corners = search->view->facets[fans->list[i]].corners;
        uint32_t next = corners[0] == point ? corners[1] : corners[1] == point ? corners[2] : corners[0];
        for (uint32_t j = fans->start[hub]; j < fans->start[hub + 1]; j++)
            search->piercing_count += pierces(search, point, next, fans->list[j], hub);
    }
}

static void count_piercings(void *data, uint32_t a, uint32_t b)
{
    self_search *search = data;
    if (search->piercing_count >= MIN_PIERCINGS)
        return;
    count_piercings_from(search, a, b);
    count_piercings_from(search, b, a);
}

/* A limb that has gone right through another meets the far side as if it had come round, and that contact would hold it
 * like a rivet. So while anything is pierced, only the contacts that push toward the rest shape are kept. */
static void release_tangle(self_search *search)
{
    geli_clusters_pairs(search->self->clusters, PAIRS_STRANGERS, count_piercings, search);
    if (search->piercing_count < MIN_PIERCINGS)
        return;
    contact_search *found = &search->contacts;
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++)
        if (!search->self->detours[i])
            found->contacts[kept++] = found->contacts[i];
    found->count = kept;
}

/* ---- The search ---- */

static void load_points(gel_solid_self *self, const surface_view *view, const gel_particle *particles, float substeps)
{
    quad *restrict points = view->points, *restrict moves = self->moves, *restrict ahead = self->ahead;
    for (uint32_t i = 0, count = view->header->particle_count; i < count; i++) {
        const gel_particle *particle = &particles[view->slots[i]];
        quad place = quad_drop_w(quad_place(particle)), move = quad_move(particle) * substeps;
        points[i] = place;
        moves[i] = move;
        ahead[i] = place + move * 0.5f;
    }
}

gel_meeting gel_solid_self_find(gel_solid_self *self, const gel_collider *collider, uint32_t substeps, bool forced)
{
    const gel_surface *surface = self->surface;
    surface_view view = geli_surface_view(surface);
    self_search search = {.self = self,
                          .view = &view,
                          .contacts = {.sides = {view, view},
                                       .dynamic = {true, true},
                                       .self = true,
                                       .margin = FLT_MAX,
                                       .contacts = (void *)(self->header + 1),
                                       .capacity = contact_capacity(surface)},
                          .gap = 2 * collider->radius,
                          .spacing = surface->spacing};
    load_points(self, &view, collider->particles, (float)substeps);
    geli_clusters_fit(self->clusters, &view, self->ahead);
    geli_clusters_pairs(self->clusters, PAIRS_OPPOSING, test_vertex_pair, &search);
    for (uint32_t i = 0; i < search.hit_count; i++) {
        add_vertex_contact(&search, self->hit_points[i], &self->hits[i]);
        self->hit_index[self->hit_points[i]] = GEL_NONE;
    }
    if (search.detour_count && !forced)
        release_tangle(&search);
    float thickness = search.gap + min_f(surface->max_padding, MAX_PADDING * surface->spacing);
    *self->header = (contact_header){.gap = search.gap,
                                     .thickness = thickness,
                                     .depenetration_speed = DEPENETRATION_SPEED * sqrtf(surface->size),
                                     .max_penetration = FLT_MAX,
                                     .linear_slop = thickness,
                                     .max_distance = FLT_MAX};
    return (gel_meeting){.contact_count = (uint32_t)search.contacts.count, .memory = self->header};
}
