/* Vertices against faces. A vertex gets a plane for its nearest facet, and more where it is in a corner. */
#include "physics/collision/contact.h"

enum {
    MAX_PLANES = 3
};

typedef struct plane {
    gel_vec3 normal;
    float distance; /* of the vertex; negative if it has crossed */
} plane;

typedef enum verdict {
    CLEAR,   /* on the side where it should be */
    CROSSED, /* must go back through the facet */
    IGNORED
} verdict;

float geli_vertex_range(const contact_search *search)
{
    float spacing = min_f(search->sides[0].head->spacing, search->sides[1].head->spacing);
    bool can_sink = search->sides[0].head->solid || search->sides[1].head->solid;
    return can_sink ? max_f(search->reach, min_f(0.3f * spacing, 0.012f * search->size)) : search->reach;
}

/* Facing tells cheaply where a crossing is possible, and rays settle it: normals alone mislead at holes and on thin
 * parts. */
static verdict judge_other(const contact_search *search, uint32_t side, surface_vertex vertex, const facet_hit *hit)
{
    const surface_view *own = &search->sides[side];
    const surface_view *other = &search->sides[1 - side];
    gel_vec3 point = surface_point(own, vertex.particle);
    if (other->head->solid)
        return vec_dot(hit->away, facet_normal(other, hit->facet)) < 0 && surface_encloses(other, point) ? CROSSED
                                                                                                         : CLEAR;
    /* A solid's vertex has pierced a sheet if the sheet's nearest point is inside the solid. */
    bool pierced = own->head->solid && hit->within && vec_dot(hit->away, facet_normal(own, vertex.facet)) > 0 &&
                   surface_encloses(own, vec_sub(point, hit->away));
    return pierced ? CROSSED : CLEAR;
}

/* Within one solid, only outsides meet. The space between the two points tells a limb in the trunk, which is wound
 * twice, from the body's own inside, and from a fold turned inside out, which must be left to recover. */
static verdict judge_self(const surface_view *surface, surface_vertex vertex, const facet_hit *hit)
{
    if (!surface->head->solid)
        return CLEAR;
    gel_vec3 normal = facet_normal(surface, hit->facet);
    gel_vec3 between = vec_add_scaled(surface_point(surface, vertex.particle), hit->away, -0.5f);
    if (vec_dot(hit->away, normal) > 0)
        return geli_surface_winds(surface, between, INT32_MIN, -1) ? IGNORED : CLEAR;
    contact_end end = facet_end(0, &surface->facets[hit->facet], hit->u, hit->v);
    quad apart = surface->rest[vertex.particle];
    for (uint32_t k = 0; k < 3; k++)
        apart -= surface->rest[end.particles[k]] * end.weights[k];
    bool came_from_afar =
        quad_dot(apart, apart) > 9 * hit->distance_squared && vec_length(quad_xyz(apart)) > surface->head->spacing;
    bool facing = vec_dot(normal, facet_normal(surface, vertex.facet)) < 0;
    return came_from_afar && facing && geli_surface_winds(surface, between, 2, INT32_MAX) ? CROSSED : IGNORED;
}

static plane plane_of(const contact_search *search, uint32_t side, surface_vertex vertex, const facet_hit *hit)
{
    const surface_view *other = &search->sides[1 - side];
    float distance = sqrtf(hit->distance_squared);
    if (!hit->within && distance > 1e-4f * search->size)
        return (plane){vec_scale(hit->away, 1 / distance), distance};
    gel_vec3 normal = vec_unit(facet_normal(other, hit->facet));
    float height = vec_dot(normal, hit->away);
    if (distance <= 1e-6f * search->size && !other->head->solid) {
        /* Lying in a sheet: leave by the side that the vertex's own body is on. */
        const surface_view *own = &search->sides[side];
        gel_vec3 inward =
            own->head->solid ? vec_scale(facet_normal(own, vertex.facet), -1) : vec(0, side == 0 ? -1 : 1, 0);
        height = vec_dot(normal, inward) < 0 ? -FLT_MIN : 0;
    } else if (distance <= 1e-6f * search->size) {
        height = 0;
    }
    return (plane){height < 0 ? vec_scale(normal, -1) : normal, fabsf(height)};
}

/* A further facet matters only if it stands clear of the planes so far. A rim must stand nearly as high as the vertex,
 * or every ripple of a floor would be a wall to what slides on it. */
static void hide_behind(nearest_search *near, plane found)
{
    quad3 normal = quad3_all(found.normal);
    for (pack_nearest *pack = near->found; pack < near->found + near->count; pack++) {
        quad drop = quad3_dot(normal, pack->away);
        quad_mask alike = (drop > 0) & (drop * drop > 0.99f * pack->distance_squared);
        quad_mask hidden = (drop > found.distance) | alike | (~pack->within & (drop > 0.25f * found.distance));
        pack->distance_squared = quad_select(hidden, quad_all(INFINITY), pack->distance_squared);
    }
}

static void add_planes(contact_search *search, uint32_t side, surface_vertex vertex, nearest_search *near)
{
    const surface_view *other = &search->sides[1 - side];
    facet_hit hit;
    for (uint32_t count = 0; count < MAX_PLANES && geli_take_nearest(near, &hit);) {
        verdict verdict = CLEAR;
        if (search->self)
            verdict = judge_self(other, vertex, &hit);
        else if (count == 0)
            verdict = judge_other(search, side, vertex, &hit);
        if (verdict == IGNORED)
            continue;
        if (verdict == CLEAR && hit.distance_squared > search->reach * search->reach)
            return;
        plane found = plane_of(search, side, vertex, &hit);
        if (verdict == CROSSED && (found.distance > 0 || !other->head->solid))
            found = (plane){vec_scale(found.normal, -1), -found.distance};
        contact_end to = vertex_end(side, vertex.particle);
        contact_end from = facet_end(1 - side, &other->facets[hit.facet], hit.u, hit.v);
        geli_add_contact(search, &to, &from, found.normal, found.distance);
        if (verdict == CROSSED)
            return;
        hide_behind(near, found);
        count++;
    }
}

void geli_find_vertex_contacts(contact_search *search, uint32_t side, uint32_t patch, const tree_starts *starts)
{
    const surface_view *own = &search->sides[side];
    nearest_search near;
    near.range = geli_vertex_range(search);
    near.keep = search->self ? near.range : search->reach;
    near.kin = 1.5f * search->gap;
    for (uint32_t i = own->patch_vertices[patch]; i < own->patch_vertices[patch + 1]; i++) {
        surface_vertex vertex = own->vertices[i];
        near.point = surface_point(own, vertex.particle);
        near.self = search->self ? vertex.particle : GEL_NONE;
        geli_surface_nearest(&search->sides[1 - side], starts, &near);
        if (near.count)
            add_planes(search, side, vertex, &near);
    }
}
