/* Refits a surface's BVH to its particles, and measures how far they have moved since. */
#include <gelatin/kinematic.h>

#include "base/rotation.h"
#include "physics/collision/slabs.h"

static inline void fit_leaf(bvh_node *node, const facet *leaf, const quad *points)
{
    quad low[4];
    quad high[4];
#pragma GCC unroll 4
    for (uint32_t lane = 0; lane < 4; lane++) {
        quad a = points[leaf[lane].corners[0]];
        quad b = points[leaf[lane].corners[1]];
        quad c = points[leaf[lane].corners[2]];
        low[lane] = quad_min(a, quad_min(b, c));
        high[lane] = quad_max(a, quad_max(b, c));
    }
    node->low = quad3_gather(low[0], low[1], low[2], low[3]);
    node->high = quad3_gather(high[0], high[1], high[2], high[3]);
}

static inline quad3 reduce_corners(const quad3 *a, const quad3 *b, const quad3 *c, const quad3 *d, bool minimum)
{
    return (quad3){reduce_lanes(a->x, b->x, c->x, d->x, minimum), reduce_lanes(a->y, b->y, c->y, d->y, minimum),
                   reduce_lanes(a->z, b->z, c->z, d->z, minimum)};
}

static void fit_level(bvh_node *nodes, const bvh_node *children, uint32_t child_count)
{
    const bvh_node *last = children + child_count - 1;
    for (const bvh_node *a = children; a <= last; a += 4, nodes++) {
        const bvh_node *b = last - a >= 1 ? a + 1 : last;
        const bvh_node *c = last - a >= 2 ? a + 2 : last;
        const bvh_node *d = last - a >= 3 ? a + 3 : last;
        nodes->low = reduce_corners(&a->low, &b->low, &c->low, &d->low, true);
        nodes->high = reduce_corners(&a->high, &b->high, &c->high, &d->high, false);
        if (d == last)
            break;
    }
}

static void blank_unused_lanes(bvh_node *last, uint32_t box_count)
{
    for (uint32_t lane = (box_count - 1) % 4 + 1; lane < 4; lane++) {
        last->low.x[lane] = last->low.y[lane] = last->low.z[lane] = NAN;
        last->high.x[lane] = last->high.y[lane] = last->high.z[lane] = NAN;
    }
}

void geli_fit_levels(bvh_node *nodes, const uint32_t *level_start, uint32_t level_count, uint32_t box_count)
{
    blank_unused_lanes(&nodes[level_start[1] - 1], box_count);
    for (uint32_t level = 1; level < level_count; level++) {
        uint32_t children = level_start[level] - level_start[level - 1];
        fit_level(&nodes[level_start[level]], &nodes[level_start[level - 1]], children);
        blank_unused_lanes(&nodes[level_start[level + 1] - 1], children);
    }
}

void geli_surface_refit(gel_surface *surface)
{
    surface_view view = geli_surface_view(surface);
    const uint32_t *start = surface->level_start;
    for (uint32_t leaf = 0; leaf < start[1]; leaf++)
        fit_leaf(&view.nodes[leaf], &view.facets[4 * (size_t)leaf], view.points);
    geli_fit_levels(view.nodes, start, surface->level_count, surface->facet_count);
    geli_fit_slabs(&view);
    surface->bounds = node_bounds(&view.nodes[start[surface->level_count - 1]]);
}

gel_box gel_surface_fit(gel_surface *surface, const gel_particle *particles)
{
    surface_view view = geli_surface_view(surface);
    quad low = quad_all(FLT_MAX);
    quad high = -low;
    for (uint32_t i = 0; i < surface->particle_count; i++) {
        quad position = quad_drop_w(quad_position(&particles[view.slots[i]]));
        low = quad_min(position - view.points[i], low);
        high = quad_max(position - view.points[i], high);
        view.points[i] = position;
    }
    geli_surface_refit(surface);
    return (gel_box){quad_xyz(low), quad_xyz(high)};
}

void gel_surface_fit_points(gel_surface *surface, const gel_vec3 *points)
{
    quad *own = geli_surface_view(surface).points;
    for (uint32_t i = 0; i < surface->particle_count; i++)
        own[i] = quad_from(points[i]);
    geli_surface_refit(surface);
}

void gel_surface_fit_rigid(gel_surface *surface, gel_vec3 centre, const gel_transform *transform)
{
    surface_view view = geli_surface_view(surface);
    for (uint32_t i = 0; i < surface->particle_count; i++)
        view.points[i] = quad_from(transform_point(transform, vec_sub(quad_xyz(view.rest[i]), centre)));
    geli_surface_refit(surface);
}

/* Inlined for each case, since this runs every substep and most surfaces need no slots. */
static inline __attribute__((always_inline)) gel_box drift_of(const surface_view *view, const gel_particle *particles,
                                                              bool has_slots)
{
    quad low = quad_all(FLT_MAX);
    quad high = -low;
    for (uint32_t count = view->header->particle_count, i = 0, j = count - 1; 2 * i < count; i++, j--) {
        const gel_particle *a = &particles[has_slots ? view->slots[i] : i];
        const gel_particle *b = &particles[has_slots ? view->slots[j] : j];
        quad first = quad_position(a) - view->points[i] + quad_move(a);
        quad second = quad_position(b) - view->points[j] + quad_move(b);
        low = quad_min(quad_min(first, second), low);
        high = quad_max(quad_max(first, second), high);
    }
    return (gel_box){quad_xyz(low), quad_xyz(high)};
}

gel_box gel_surface_drift(const gel_surface *surface, const gel_particle *particles)
{
    surface_view view = geli_surface_view(surface);
    return surface->has_slots ? drift_of(&view, particles, true) : drift_of(&view, particles, false);
}

gel_box gel_surface_bounds(const gel_surface *surface)
{
    return box_widen(surface->bounds, surface->max_padding);
}
