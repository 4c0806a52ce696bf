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
    if (!box_overlaps(surface->header->bounds, (gel_box){point, point}))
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
