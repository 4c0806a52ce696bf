/* Deep penetration. In a shallow overlap each vertex leaves by its nearest exit. In a deep one those exits disagree and
 * would lock the bodies together, so all vertices are given one direction. */
#include "physics/collision/rays.h"
#include "physics/collision/searches.h"

enum {
    PROBES = 6
};

/* An overlap is deep past either of these fractions: of the smaller body's size, or of a body's vertices. */
#define DEEP_DEPTH_FRACTION 0.08f
#define DEEP_VERTEX_FRACTION 0.25f

typedef struct overlap {
    bool deep;
    gel_box bounds;
    gel_vec3 exits[2]; /* the sum of each side's vectors to its nearest exits */
    uint32_t counts[2];
} overlap;

/* Tests a point just inside the vertex's own body, so that identical bodies in the same place count as overlapping. */
static bool is_inside_other(const contact_search *search, uint32_t side, uint32_t index)
{
    const surface_view *own = &search->sides[side];
    const surface_view *other = &search->sides[1 - side];
    surface_vertex vertex = own->vertices[index];
    gel_vec3 point = surface_point(own, vertex.particle);
    if (!other->header->solid || !box_holds(other->header->bounds, point))
        return false;
    if (own->header->solid)
        point = vec_add_scaled(point, vec_unit(facet_normal(own, vertex.facet)), -1e-4f * search->size);
    return surface_encloses(other, point);
}

/* One body may be wholly inside the other, with no vertex near a face. */
static bool any_probe_is_inside(const contact_search *search)
{
    for (uint32_t side = 0; side < 2; side++)
        for (uint64_t probe = 0; probe < PROBES; probe++)
            if (is_inside_other(search, side, (uint32_t)(probe * search->sides[side].header->particle_count / PROBES)))
                return true;
    return false;
}

static bool find_exit(const contact_search *search, uint32_t side, uint32_t index, facet_hit *exit)
{
    if (!is_inside_other(search, side, index))
        return false;
    const surface_view *own = &search->sides[side];
    const surface_view *other = &search->sides[1 - side];
    bvh_starts root = bvh_root(other);
    nearest_search near = {
        .point = surface_point(own, own->vertices[index].particle), .range = INFINITY, .self = GEL_NONE};
    geli_surface_nearest(other, &root, &near);
    return geli_pop_nearest(&near, exit);
}

static void add_exit_contact(contact_search *search, uint32_t side, uint32_t index, const facet_hit *exit,
                             const gel_vec3 *direction)
{
    contact_feature to = vertex_feature(side, search->sides[side].vertices[index].particle);
    contact_feature from = facet_feature(1 - side, &search->sides[1 - side].facets[exit->facet], exit->u, exit->v);
    if (direction)
        geli_add_contact(search, &to, &from, vec_scale(*direction, side == 0 ? 1 : -1), -search->size);
    else
        geli_add_contact(search, &to, &from, vec_scale(vec_unit(exit->offset), -1), -sqrtf(exit->distance_squared));
}

/* Also gives contacts to the vertices that are too deep for the ordinary search. */
static overlap measure_overlap(contact_search *search)
{
    overlap found = {.bounds = box_empty()};
    float range = geli_vertex_range(search);
    for (uint32_t side = 0; side < 2; side++) {
        const surface_view *own = &search->sides[side];
        for (uint32_t i = 0; i < own->header->particle_count; i++) {
            facet_hit exit;
            if (!find_exit(search, side, i, &exit))
                continue;
            found.counts[side]++;
            found.exits[side] = vec_sub(found.exits[side], exit.offset);
            found.bounds = box_with(found.bounds, surface_point(own, own->vertices[i].particle));
            found.deep |= sqrtf(exit.distance_squared) > DEEP_DEPTH_FRACTION * search->size;
            if (exit.distance_squared >= range * range)
                add_exit_contact(search, side, i, &exit, NULL);
        }
        found.deep |= own->header->solid && found.counts[side] > 8 &&
                      (float)found.counts[side] > DEEP_VERTEX_FRACTION * (float)own->header->particle_count;
    }
    return found;
}

/* The direction for the first side to move in: away from the overlap, weighted toward the smaller body. */
static gel_vec3 choose_direction(const contact_search *search, const overlap *found)
{
    gel_vec3 direction = vec_all(0);
    for (uint32_t side = 0; side < 2; side++) {
        const gel_surface *surface = search->sides[side].header;
        float sign = side == 0 ? 1 : -1;
        if (found->counts[side] && !found->counts[1 - side] && vec_length(found->exits[side]) > 0.1f * search->size)
            return vec_scale(vec_unit(found->exits[side]), sign);
        float weight = search->size / max_f(surface->size, search->size);
        direction = vec_add_scaled(direction, vec_sub(box_centre(surface->bounds), box_centre(found->bounds)),
                                   sign * weight * weight);
    }
    if (vec_length(direction) > 0.01f * search->size)
        return vec_unit(direction);
    return search->dynamic[0] && search->dynamic[1] ? vec(-1, 0, 0) : vec(0, search->dynamic[0] ? 1 : -1, 0);
}

/* Keeps only the contacts that hardly penetrate and push along the direction, so that nothing hooks on the way out. */
static void drop_opposing_contacts(contact_search *search, gel_vec3 direction)
{
    if (search->count > search->capacity)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < search->count; i++)
        if (search->contacts[i].separation > -search->gap / 2 && vec_dot(search->contacts[i].normal, direction) > 0.7f)
            search->contacts[kept++] = search->contacts[i];
    search->count = kept;
}

void geli_find_overlap_contacts(contact_search *search)
{
    if (search->max_depth < 0.3f * geli_vertex_range(search) && !any_probe_is_inside(search))
        return;
    overlap found = measure_overlap(search);
    if (!found.deep)
        return;
    search->deep = true;
    gel_vec3 direction = choose_direction(search, &found);
    drop_opposing_contacts(search, direction);
    for (uint32_t side = 0; side < 2; side++)
        for (uint32_t i = 0; i < search->sides[side].header->particle_count; i++) {
            facet_hit exit;
            if (find_exit(search, side, i, &exit))
                add_exit_contact(search, side, i, &exit, &direction);
        }
}
