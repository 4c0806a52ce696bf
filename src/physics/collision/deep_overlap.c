/* Bodies that lie deep in each other. A slight overlap is undone by the nearest way out for each vertex. In a deep one
 * those ways disagree and would lock the two together, so all are given one direction. */
#include "physics/collision/contact.h"

enum {
    PROBES = 6
};

/* Past either of these shares, of the smaller body's size or of a body's vertices, the two are tangled. */
#define TANGLED_DEPTH 0.08f
#define TANGLED_VERTICES 0.25f

typedef struct overlap {
    bool tangled;
    gel_box bounds;
    gel_vec3 exits[2]; /* the sum of each side's nearest ways out */
    uint32_t counts[2];
} overlap;

/* Tests a hair inside the vertex's own body, so that twins in the same place count as overlapping. */
static bool is_buried(const contact_search *search, uint32_t side, uint32_t index)
{
    const surface_view *own = &search->sides[side];
    const surface_view *other = &search->sides[1 - side];
    surface_vertex vertex = own->vertices[index];
    gel_vec3 point = surface_point(own, vertex.particle);
    if (!other->head->solid || !box_overlaps(other->head->bounds, (gel_box){point, point}))
        return false;
    if (own->head->solid)
        point = vec_add_scaled(point, vec_unit(facet_normal(own, vertex.facet)), -1e-4f * search->size);
    return surface_encloses(other, point);
}

/* One body may be wholly inside the other, with no vertex near a face. */
static bool probes_are_buried(const contact_search *search)
{
    for (uint32_t side = 0; side < 2; side++)
        for (uint64_t probe = 0; probe < PROBES; probe++)
            if (is_buried(search, side, (uint32_t)(probe * search->sides[side].head->particle_count / PROBES)))
                return true;
    return false;
}

static bool find_exit(const contact_search *search, uint32_t side, uint32_t index, facet_hit *exit)
{
    if (!is_buried(search, side, index))
        return false;
    const surface_view *own = &search->sides[side];
    const surface_view *other = &search->sides[1 - side];
    tree_starts root = tree_root(other);
    nearest_search near = {
        .point = surface_point(own, own->vertices[index].particle), .range = INFINITY, .self = GEL_NONE};
    geli_surface_nearest(other, &root, &near);
    return geli_take_nearest(&near, exit);
}

static void add_exit(contact_search *search, uint32_t side, uint32_t index, const facet_hit *exit, const gel_vec3 *way)
{
    contact_end to = vertex_end(side, search->sides[side].vertices[index].particle);
    contact_end from = facet_end(1 - side, &search->sides[1 - side].facets[exit->facet], exit->u, exit->v);
    if (way)
        geli_add_contact(search, &to, &from, vec_scale(*way, side == 0 ? 1 : -1), -search->size);
    else
        geli_add_contact(search, &to, &from, vec_scale(vec_unit(exit->away), -1), -sqrtf(exit->distance_squared));
}

/* Also gives contacts to the vertices that are too deep for the ordinary search. */
static overlap measure_overlap(contact_search *search)
{
    overlap found = {.bounds = box_empty()};
    float range = geli_vertex_range(search);
    for (uint32_t side = 0; side < 2; side++) {
        const surface_view *own = &search->sides[side];
        for (uint32_t i = 0; i < own->head->particle_count; i++) {
            facet_hit exit;
            if (!find_exit(search, side, i, &exit))
                continue;
            found.counts[side]++;
            found.exits[side] = vec_sub(found.exits[side], exit.away);
            found.bounds = box_with(found.bounds, surface_point(own, own->vertices[i].particle));
            found.tangled |= sqrtf(exit.distance_squared) > TANGLED_DEPTH * search->size;
            if (exit.distance_squared >= range * range)
                add_exit(search, side, i, &exit, NULL);
        }
        found.tangled |= own->head->solid && found.counts[side] > 8 &&
                         (float)found.counts[side] > TANGLED_VERTICES * (float)own->head->particle_count;
    }
    return found;
}

/* The way for the first side to go: away from the overlap, with the smaller body having more say. */
static gel_vec3 choose_way(const contact_search *search, const overlap *found)
{
    gel_vec3 way = vec_all(0);
    for (uint32_t side = 0; side < 2; side++) {
        const gel_surface *surface = search->sides[side].head;
        float sign = side == 0 ? 1 : -1;
        if (found->counts[side] && !found->counts[1 - side] && vec_length(found->exits[side]) > 0.1f * search->size)
            return vec_scale(vec_unit(found->exits[side]), sign);
        float say = search->size / max_f(surface->size, search->size);
        way = vec_add_scaled(way, vec_sub(box_centre(surface->bounds), box_centre(found->bounds)), sign * say * say);
    }
    if (vec_length(way) > 0.01f * search->size)
        return vec_unit(way);
    return search->moves[0] && search->moves[1] ? vec(-1, 0, 0) : vec(0, search->moves[0] ? 1 : -1, 0);
}

/* Keeps the contacts that are clear and help, so that nothing hooks on the way out. */
static void drop_hindrances(contact_search *search, gel_vec3 way)
{
    if (search->count > search->room)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < search->count; i++)
        if (search->contacts[i].clearance > -search->gap / 2 && vec_dot(search->contacts[i].normal, way) > 0.7f)
            search->contacts[kept++] = search->contacts[i];
    search->count = kept;
}

void geli_find_overlap_contacts(contact_search *search)
{
    if (search->deepest < 0.3f * geli_vertex_range(search) && !probes_are_buried(search))
        return;
    overlap found = measure_overlap(search);
    if (!found.tangled)
        return;
    gel_vec3 way = choose_way(search, &found);
    drop_hindrances(search, way);
    for (uint32_t side = 0; side < 2; side++)
        for (uint32_t i = 0; i < search->sides[side].head->particle_count; i++) {
            facet_hit exit;
            if (find_exit(search, side, i, &exit))
                add_exit(search, side, i, &exit, &way);
        }
}
