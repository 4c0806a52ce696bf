/* Vertex-face contacts. A vertex gets a contact plane for its nearest facet, and more where it is in a corner. */
#include "physics/collision/rays.h"
#include "physics/collision/searches.h"

enum {
    MAX_PLANES = 3
};

typedef struct plane {
    gel_vec3 normal;
    float distance; /* of the vertex; negative if it has crossed */
} plane;

typedef enum vertex_side {
    CLEAR,   /* on the side where it should be */
    CROSSED, /* must go back through the facet */
    IGNORED
} vertex_side;

/* The normal tells cheaply whether a crossing is possible, and the winding number confirms it: normals alone are wrong
 * at holes and on thin parts. */
static vertex_side classify_against_other(const contact_search *search, uint32_t side, surface_vertex vertex,
                                          const facet_hit *hit)
{
    const surface_view *own = &search->sides[side];
    const surface_view *other = &search->sides[1 - side];
    gel_vec3 point = surface_point(own, vertex.particle);
    if (other->header->solid && vec_dot(hit->offset, facet_normal(other, hit->facet)) >= 0)
        return CLEAR;
    /* Where holes hide the inside of a drawn surface, the skin says which side is right. */
    if (other->header->solid)
        return surface_encloses(other, point) ? CROSSED : search->drawn ? IGNORED : CLEAR;
    /* A solid's vertex has pierced a sheet if the sheet's nearest point is inside the solid. */
    bool pierced = own->header->solid && hit->interior && vec_dot(hit->offset, facet_normal(own, vertex.facet)) > 0 &&
                   surface_encloses(own, vec_sub(point, hit->offset));
    return pierced ? CROSSED : CLEAR;
}

/* A solid collides with itself only outside to outside. The winding number midway between the two points tells the
 * cases apart: 2 where a limb has entered the trunk, 1 in the body's own interior, and negative in an inverted fold,
 * which must be left to recover. */
static vertex_side classify_against_self(const surface_view *surface, surface_vertex vertex, const facet_hit *hit)
{
    if (!surface->header->solid)
        return CLEAR;
    gel_vec3 normal = facet_normal(surface, hit->facet);
    gel_vec3 between = vec_add_scaled(surface_point(surface, vertex.particle), hit->offset, -0.5f);
    if (vec_dot(hit->offset, normal) > 0)
        return geli_winding_in_range(surface, between, INT32_MIN, -1) ? IGNORED : CLEAR;
    contact_feature end = facet_feature(0, &surface->facets[hit->facet], hit->u, hit->v);
    quad rest_offset = surface->rest[vertex.particle];
    for (uint32_t k = 0; k < 3; k++)
        rest_offset -= surface->rest[end.particles[k]] * end.weights[k];
    bool far_at_rest = quad_dot(rest_offset, rest_offset) > 9 * hit->distance_squared &&
                       vec_length(quad_xyz(rest_offset)) > surface->header->spacing;
    bool facing = vec_dot(normal, facet_normal(surface, vertex.facet)) < 0;
    return far_at_rest && facing && geli_winding_in_range(surface, between, 2, INT32_MAX) ? CROSSED : IGNORED;
}

static plane plane_of(const contact_search *search, uint32_t side, surface_vertex vertex, const facet_hit *hit)
{
    const surface_view *other = &search->sides[1 - side];
    float distance = sqrtf(hit->distance_squared);
    if (!hit->interior && distance > 1e-4f * search->size)
        return (plane){vec_scale(hit->offset, 1 / distance), distance};
    gel_vec3 normal = vec_unit(facet_normal(other, hit->facet));
    float height = vec_dot(normal, hit->offset);
    if (distance <= 1e-6f * search->size && !other->header->solid) {
        /* Lying in a sheet: leave by the side that the vertex's own body is on. */
        const surface_view *own = &search->sides[side];
        gel_vec3 inward =
            own->header->solid ? vec_scale(facet_normal(own, vertex.facet), -1) : vec(0, side == 0 ? -1 : 1, 0);
        height = vec_dot(normal, inward) < 0 ? -FLT_MIN : 0;
    } else if (distance <= 1e-6f * search->size) {
        height = 0;
    }
    return (plane){height < 0 ? vec_scale(normal, -1) : normal, fabsf(height)};
}

/* Rejects the facets that a contact plane makes redundant. An edge or a corner survives only if it stands nearly as
 * high as the vertex, or every ripple in a floor would stop what slides on it. */
static void cull_behind_plane(nearest_search *near, plane found)
{
    quad3 normal = quad3_all(found.normal);
    for (leaf_nearest *leaf = near->found; leaf < near->found + near->count; leaf++) {
        quad height = quad3_dot(normal, leaf->offset);
        quad_mask parallel = (height > 0) & (height * height > 0.99f * leaf->distance_squared);
        quad_mask hidden = (height > found.distance) | parallel | (~leaf->interior & (height > 0.25f * found.distance));
        leaf->distance_squared = quad_select(hidden, quad_all(INFINITY), leaf->distance_squared);
    }
}

static void add_planes(contact_search *search, uint32_t side, surface_vertex vertex, nearest_search *near)
{
    const surface_view *other = &search->sides[1 - side];
    facet_hit hit;
    for (uint32_t count = 0; count < MAX_PLANES && geli_pop_nearest(near, &hit);) {
        vertex_side where = CLEAR;
        if (search->self)
            where = classify_against_self(other, vertex, &hit);
        else if (count == 0)
            where = classify_against_other(search, side, vertex, &hit);
        if (where == IGNORED)
            continue;
        if (where == CLEAR && hit.distance_squared > search->max_distance * search->max_distance)
            return;
        plane found = plane_of(search, side, vertex, &hit);
        if (where == CROSSED && (found.distance > 0 || !other->header->solid))
            found = (plane){vec_scale(found.normal, -1), -found.distance};
        contact_feature to = vertex_feature(side, vertex.particle);
        contact_feature from = facet_feature(1 - side, &other->facets[hit.facet], hit.u, hit.v);
        geli_add_contact(search, &to, &from, found.normal, found.distance);
        if (where == CROSSED)
            return;
        cull_behind_plane(near, found);
        count++;
    }
}

static bvh_starts starts_for(const surface_view *other, const near_patches *near, uint32_t vertex)
{
    if (near->count > MAX_STARTS)
        return bvh_root(other);
    bvh_starts starts = {0};
    for (uint32_t i = 0; i < near->count; i++) {
        starts.ids[starts.count] = node_id(PATCH_LEVEL, near->patches[i]);
        starts.count += (near->vertices[i] >> vertex & 1) != 0;
    }
    return starts;
}

void geli_find_vertex_contacts(contact_search *search, uint32_t side, uint32_t patch, const near_patches *near)
{
    const surface_view *own = &search->sides[side], *other = &search->sides[1 - side];
    nearest_search nearest;
    nearest.range = geli_vertex_range(search);
    nearest.keep_range = search->self ? nearest.range : search->max_distance;
    nearest.rest_neighbour_radius = 1.5f * search->gap;
    for (uint64_t vertices = near->all_vertices; vertices;) {
        uint32_t index = pop_lowest_of_64(&vertices);
        surface_vertex vertex = own->vertices[own->patches[patch].first_vertex + index];
        bvh_starts starts = starts_for(other, near, index);
        nearest.point = surface_point(own, vertex.particle);
        nearest.self = search->self ? vertex.particle : GEL_NONE;
        geli_surface_nearest(other, &starts, &nearest);
        if (nearest.count)
            add_planes(search, side, vertex, &nearest);
    }
}
