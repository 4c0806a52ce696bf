/* Contacts of a surface with a sphere or a cylinder, by their signed distances. */
#include "base/rotation.h"
#include "physics/collision/searches.h"

#define MAX_CUTS 4096.0f

enum {
    BISECTIONS = 12
};

typedef struct round_search {
    contact_search *search;
    const surface_view *body;
    uint32_t side; /* the body's */
    gel_vec3 centre;
    gel_vec3 axis; /* of unit length, or zero for a sphere */
    float radius, half_length;
} round_search;

typedef struct nearest_exit {
    gel_vec3 normal;
    float distance; /* negative inside */
    bool on_rim;
} nearest_exit;

static nearest_exit exit_from(const round_search *shape, gel_vec3 point)
{
    gel_vec3 from_centre = vec_sub(point, shape->centre);
    float along = vec_dot(from_centre, shape->axis);
    gel_vec3 across = vec_add_scaled(from_centre, shape->axis, -along);
    float reach = vec_length(across), past_side = reach - shape->radius, past_end = fabsf(along) - shape->half_length;
    gel_vec3 outward = reach > 0 ? vec_scale(across, 1 / reach) : vec(0, 1, 0);
    gel_vec3 onward = vec_scale(shape->axis, along < 0 ? -1 : 1);
    if (past_side > 0 && past_end > 0) {
        gel_vec3 offset = vec_add_scaled(vec_scale(outward, past_side), onward, past_end);
        return (nearest_exit){vec_unit(offset), vec_length(offset), true};
    }
    return past_side >= past_end ? (nearest_exit){outward, past_side, false} : (nearest_exit){onward, past_end, false};
}

static void add_contact(const round_search *shape, const contact_feature *feature, gel_vec3 point)
{
    nearest_exit exit = exit_from(shape, point);
    if (exit.distance < shape->search->max_distance)
        geli_add_contact(shape->search, feature, &(contact_feature){.side = 1 - shape->side}, exit.normal,
                         exit.distance);
}

/* The shape bulges L²/8r past an edge of length L, and at most a third more past a face. */
static float cuts_of(const round_search *shape, float length)
{
    return ceilf(min_f(length / sqrtf(3 * shape->radius * shape->search->gap), MAX_CUTS));
}

/* A contact at a face's nearest point would lag behind it as it rolls, and keep it rocking. So the face is cut into a
 * grid too fine for the shape to bulge through, and the points of that round the nearest are used. */
static void search_facet(const round_search *shape, const facet *face, float u, float v)
{
    const surface_view *body = shape->body;
    gel_vec3 a = surface_point(body, face->corners[0]);
    gel_vec3 ab = vec_sub(surface_point(body, face->corners[1]), a),
             ac = vec_sub(surface_point(body, face->corners[2]), a);
    float longest = 0;
    for (uint32_t k = 0; k < 3; k++)
        longest = max_f(
            vec_distance(quad_xyz(body->rest[face->corners[k]]), quad_xyz(body->rest[face->corners[(k + 1) % 3]])),
            longest);
    float cuts = cuts_of(shape, longest);
    int32_t count = (int32_t)cuts, near_u = (int32_t)(u * cuts), near_v = (int32_t)(v * cuts);
    for (int32_t k = 0; k < 16; k++) {
        int32_t i = near_u - 1 + k % 4, j = near_v - 1 + k / 4;
        if (i < 0 || j < 0 || i + j > count || i == count || j == count || i + j == 0 ||
            (j > 0 && face->corners[1] == face->corners[2]))
            continue;
        contact_feature feature = facet_feature(shape->side, face, (float)i / cuts, (float)j / cuts);
        feature.weights[0] = (float)(count - i - j) / cuts;
        add_contact(shape, &feature, vec_add_scaled(vec_add_scaled(a, ab, feature.weights[1]), ac, feature.weights[2]));
    }
}

/* The faces that come within the radius of a point. */
static void search_facets(const round_search *shape, gel_vec3 point)
{
    const surface_view *body = shape->body;
    float reach = shape->radius + shape->search->max_distance, longest = body->header->extremes.length;
    if (longest * longest < 3 * shape->radius * shape->search->gap)
        return;
    bvh_starts root = bvh_root(body);
    bvh_walk walk;
    walk_begin(&walk, body, &root, box_widen((gel_box){point, point}, reach), LEAF_LEVEL);
    for (uint32_t leaf = walk_next(&walk); leaf != GEL_NONE; leaf = walk_next(&walk)) {
        leaf_nearest near;
        geli_leaf_nearest(&body->facets[4 * (size_t)leaf], body->points, point, &near);
        for (uint32_t lanes = walk_lanes(&walk, leaf) & quad_bits(near.distance_squared < reach * reach); lanes;) {
            uint32_t lane = pop_lowest_bit(&lanes);
            const facet *face = &body->facets[4 * leaf + lane];
            bool is_segment = face->corners[1] == face->corners[2];
            search_facet(shape, face, near.u[lane] + (is_segment ? near.v[lane] : 0), is_segment ? 0 : near.v[lane]);
        }
    }
}

static void search_vertices(const round_search *shape, gel_box bounds)
{
    gel_box near = box_widen(bounds, shape->search->max_distance);
    for (uint32_t i = 0; i < shape->body->header->particle_count; i++) {
        gel_vec3 point = surface_point(shape->body, i);
        if (box_holds(near, point)) {
            contact_feature feature = vertex_feature(shape->side, i);
            add_contact(shape, &feature, point);
        }
    }
}

static void add_edge_contact(const round_search *shape, const surface_edge *edge, float fraction)
{
    contact_feature feature = edge_feature(shape->side, edge, fraction);
    add_contact(
        shape, &feature,
        vec_mix(surface_point(shape->body, edge->ends[0]), surface_point(shape->body, edge->ends[1]), fraction));
}

/* The distance is convex along an edge, so its slope says which way the nearest point lies. The edge is cut as a face
 * is, but a rim is too sharp for any grid. */
static void search_edge(const round_search *shape, const surface_edge *edge)
{
    gel_vec3 start = surface_point(shape->body, edge->ends[0]), end = surface_point(shape->body, edge->ends[1]);
    gel_vec3 along = vec_sub(end, start);
    nearest_exit nearest = exit_from(shape, start);
    float slope = vec_dot(nearest.normal, along);
    if (!(slope < 0 && nearest.distance + slope < shape->search->max_distance &&
          vec_dot(exit_from(shape, end).normal, along) > 0))
        return;
    float fraction = 0.5f, step = 0.25f;
    for (uint32_t i = 0; i < BISECTIONS; i++) {
        nearest = exit_from(shape, vec_add_scaled(start, along, fraction));
        fraction += vec_dot(nearest.normal, along) < 0 ? step : -step;
        step /= 2;
    }
    if (nearest.on_rim)
        add_edge_contact(shape, edge, fraction);
    float cuts = cuts_of(shape, edge->length);
    for (int32_t near = (int32_t)(fraction * cuts), i = near - 1; i < near + 3; i++)
        if (i > 0 && i < (int32_t)cuts)
            add_edge_contact(shape, edge, (float)i / cuts);
}

void geli_find_sphere_contacts(contact_search *search, uint32_t side, gel_box bounds)
{
    round_search sphere = {search,    &search->sides[side],    side,   box_centre(bounds),
                           {0, 0, 0}, box_longest(bounds) / 2, FLT_MAX};
    search_vertices(&sphere, bounds);
    search_facets(&sphere, sphere.centre);
}

void geli_find_cylinder_contacts(contact_search *search, uint32_t side, gel_box bounds, gel_quat rotation)
{
    const surface_view *body = &search->sides[side];
    gel_vec3 half = vec_scale(box_extent(bounds), 0.5f);
    round_search cylinder = {search, body,  side, box_centre(bounds), quat_rotate(rotation, vec(0, 0, 1)),
                             half.x, half.z};
    bounds = cylinder_bounds(cylinder.centre, cylinder.axis, cylinder.radius, cylinder.half_length);
    search_vertices(&cylinder, bounds);

    bvh_starts root = bvh_root(body);
    bvh_walk walk;
    walk_begin(&walk, body, &root, box_widen(bounds, search->max_distance), LEAF_LEVEL);
    for (uint32_t leaf = walk_next(&walk); leaf != GEL_NONE; leaf = walk_next(&walk))
        for (uint32_t i = body->leaf_edges[leaf]; i < body->leaf_edges[leaf + 1]; i++)
            search_edge(&cylinder, &body->edges[i]);

    /* An end that is narrower than a face can meet it between its edges. */
    for (uint32_t end = 0; end < 2 && cylinder.radius < body->header->extremes.length; end++)
        search_facets(&cylinder, vec_add_scaled(cylinder.centre, cylinder.axis, end ? half.z : -half.z));
}
