/* Ray casts against a surface's faces: winding numbers, and the first hit of a segment. */
#include "physics/collision/rays.h"

/* Which side of the origin the line from a to b passes, in the plane of x and y. Ties go as if the origin were moved
 * slightly, so a ray through an edge hits exactly one of its triangles. */
static int side_of(gel_vec3 a, gel_vec3 b)
{
    double orientation = (double)a.x * b.y - (double)a.y * b.x;
    if (orientation == 0)
        orientation = a.y != b.y ? a.y - b.y : b.x - a.x;
    return (orientation > 0) - (orientation < 0);
}

/* Adds the facet's crossing, if any, to the windings seen ahead along the axis and behind. */
static void cross_facet(const surface_view *surface, uint32_t index, gel_vec3 point, uint32_t axis, int windings[2])
{
    gel_vec3 corners[3];
    for (uint32_t k = 0; k < 3; k++) {
        quad corner = surface->points[surface->facets[index].corners[k]] - quad_from(point);
        corners[k] = vec(corner[(axis + 1) % 3], corner[(axis + 2) % 3], corner[axis]);
    }
    int side = side_of(corners[0], corners[1]);
    if (side != side_of(corners[1], corners[2]) || side != side_of(corners[2], corners[0]))
        return;
    float height = vec_dot(corners[0], triangle_normal(corners[0], corners[1], corners[2]));
    if (height * (float)side > 0)
        windings[0] += side;
    else
        windings[1] -= side;
}

bool geli_winding_in_range(const surface_view *surface, gel_vec3 point, int min, int max)
{
    if (!box_holds(surface->header->bounds, point))
        return min <= 0 && max >= 0;
    bvh_starts root = bvh_root(surface);
    for (uint32_t axis = 0; axis < 3; axis++) {
        gel_vec3 along = vec(axis == 0 ? INFINITY : 0, axis == 1 ? INFINITY : 0, axis == 2 ? INFINITY : 0);
        int windings[2] = {0, 0};
        bvh_walk walk;
        walk_begin(&walk, surface, &root, (gel_box){vec_sub(point, along), vec_add(point, along)}, LEAF_LEVEL);
        for (uint32_t leaf = walk_next(&walk); leaf != GEL_NONE; leaf = walk_next(&walk))
            for (uint32_t lanes = walk_lanes(&walk, leaf); lanes;)
                cross_facet(surface, 4 * leaf + pop_lowest_bit(&lanes), point, axis, windings);
        if (windings[0] < min || windings[0] > max || windings[1] < min || windings[1] > max)
            return false;
    }
    return true;
}

/* Whether the line along `direction` through the origin passes within a triangle. */
static bool pierces(gel_vec3 direction, const gel_vec3 corners[3])
{
    bool left = false, right = false;
    for (uint32_t k = 0; k < 3; k++) {
        float orientation = vec_dot(direction, triangle_normal(corners[k], corners[(k + 1) % 3], vec_all(0)));
        left |= orientation > 0;
        right |= orientation < 0;
    }
    return left != right;
}

gel_vec3 gel_surface_stop(const gel_surface *surface, gel_vec3 from, gel_vec3 to)
{
    surface_view view = geli_surface_view(surface);
    gel_vec3 direction = vec_sub(to, from), end = to;
    float first = 1;
    bvh_starts root = bvh_root(&view);
    bvh_walk walk;
    walk_begin(&walk, &view, &root, box_with((gel_box){from, from}, to), LEAF_LEVEL);
    for (uint32_t leaf = walk_next(&walk); leaf != GEL_NONE; leaf = walk_next(&walk)) {
        for (uint32_t lanes = walk_lanes(&walk, leaf); lanes;) {
            const facet *face = &view.facets[4 * leaf + pop_lowest_bit(&lanes)];
            gel_vec3 corners[3];
            for (uint32_t k = 0; k < 3; k++)
                corners[k] = vec_sub(surface_point(&view, face->corners[k]), from);
            gel_vec3 normal = vec_unit(triangle_normal(corners[0], corners[1], corners[2]));
            float height = vec_dot(corners[0], normal), rise = vec_dot(direction, normal);
            if (height / rise > 0 && height / rise < first && pierces(direction, corners)) {
                first = height / rise;
                end = vec_add_scaled(to, normal, height - rise);
            }
        }
    }
    return end;
}

/* Lengthens a ray's span within a box by a few roundings, so that one which grazes it is not lost. */
#define SLAB_ALLOWANCE 1.000001f

typedef struct ray_cast {
    const surface_view *surface;
    gel_vec3 origin, direction, inverse;
    gel_vec3 across[2]; /* square to the direction */
    gel_surface_hit hit;
    bool found;
} ray_cast;

/* Narrows a span of distances to where the ray lies between two planes. A ray along them is in or out throughout. */
static void clip_to_slab(quad low, quad high, float origin, float inverse, quad span[2])
{
    if (inverse == 0) {
        quad_mask within = (low <= quad_all(origin)) & (high >= quad_all(origin));
        span[1] = quad_select(within, span[1], quad_all(-1));
        return;
    }
    span[0] = quad_max(span[0], ((inverse > 0 ? low : high) - origin) * inverse);
    span[1] = quad_min(span[1], ((inverse > 0 ? high : low) - origin) * (inverse * SLAB_ALLOWANCE));
}

static uint32_t lanes_on_ray(const ray_cast *cast, const bvh_node *node)
{
    quad span[2] = {quad_all(0), quad_all(cast->hit.distance)};
    clip_to_slab(node->low.x, node->high.x, cast->origin.x, cast->inverse.x, span);
    clip_to_slab(node->low.y, node->high.y, cast->origin.y, cast->inverse.y, span);
    clip_to_slab(node->low.z, node->high.z, cast->origin.z, cast->inverse.z, span);
    return quad_bits((span[0] <= span[1]) & (node->low.x <= node->high.x));
}

/* In the ray's own plane, where neighbours agree exactly on the side of their edge that it passes. */
static void cast_at_facet(ray_cast *cast, const facet *face)
{
    gel_vec3 corners[3];
    for (uint32_t k = 0; k < 3; k++) {
        gel_vec3 offset = vec_sub(surface_point(cast->surface, face->corners[k]), cast->origin);
        corners[k] =
            vec(vec_dot(offset, cast->across[0]), vec_dot(offset, cast->across[1]), vec_dot(offset, cast->direction));
    }
    double weights[3], sum = 0, distance = 0;
    for (uint32_t k = 0; k < 3; k++) {
        gel_vec3 a = corners[(k + 1) % 3], b = corners[(k + 2) % 3];
        weights[k] = (double)a.x * b.y - (double)a.y * b.x;
        sum += weights[k];
        distance += weights[k] * corners[k].z;
    }
    if (sum == 0 || weights[0] * sum < 0 || weights[1] * sum < 0 || weights[2] * sum < 0)
        return;
    distance /= sum;
    if (distance > 0 && distance < cast->hit.distance) {
        cast->found = true;
        cast->hit = (gel_surface_hit){{face->corners[0], face->corners[1], face->corners[2]},
                                      (float)(weights[1] / sum),
                                      (float)(weights[2] / sum),
                                      (float)distance};
    }
}

static void cast_at_node(ray_cast *cast, uint32_t id)
{
    for (uint32_t lanes = lanes_on_ray(cast, node_at(cast->surface, id)); lanes;) {
        uint32_t lane = pop_lowest_bit(&lanes);
        if (id >> LEVEL_SHIFT == LEAF_LEVEL)
            cast_at_facet(cast, &cast->surface->facets[4 * node_index(id) + lane]);
        else
            cast_at_node(cast, node_child(id, lane));
    }
}

static float inverse_or_zero(float value)
{
    return fabsf(value) > FLT_MIN ? 1 / value : 0;
}

bool gel_surface_cast(const gel_surface *surface, gel_vec3 origin, gel_vec3 direction, float reach,
                      gel_surface_hit *hit)
{
    surface_view view = geli_surface_view(surface);
    gel_vec3 across = vec_perpendicular(direction);
    ray_cast cast = {&view,
                     origin,
                     direction,
                     vec(inverse_or_zero(direction.x), inverse_or_zero(direction.y), inverse_or_zero(direction.z)),
                     {across, vec_cross(direction, across)},
                     .hit.distance = reach};
    cast_at_node(&cast, bvh_root(&view).ids[0]);
    if (cast.found)
        *hit = cast.hit;
    return cast.found;
}
