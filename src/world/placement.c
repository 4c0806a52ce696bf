#include "world/placement.h"

/* Rings of places round the wanted one; more than there can be bodies to fill. */
enum {
    MAX_RINGS = 40
};

static gel_box standing_box(gel_vec3 base, gel_vec3 extent)
{
    return (gel_box){vec(base.x - extent.x / 2, base.y, base.z - extent.z / 2),
                     vec(base.x + extent.x / 2, base.y + extent.y, base.z + extent.z / 2)};
}

/* Where the others start counts too, so that a reset leaves none inside another. */
static bool is_clear_of_bodies(const gel_world *world, gel_box box, gel_body self)
{
    for (uint32_t i = 0; i < world->body_count; i++) {
        const geli_state *other = &world->bodies[i]->state;
        if (other->id != self && (box_overlaps(box, other->bounds) ||
                                  box_overlaps(box, standing_box(other->base, geli_start_extent(other)))))
            return false;
    }
    return true;
}

static gel_vec3 lift_over_obstacles(const gel_world *world, gel_vec3 base, gel_vec3 extent, float gap)
{
    for (bool lifted = true; lifted;) {
        lifted = false;
        for (uint32_t i = 0; i < world->obstacle_count; i++) {
            gel_box bounds = world->obstacles[i].view.bounds;
            if (box_overlaps(standing_box(base, extent), bounds) && bounds.high.y + gap > base.y) {
                base.y = bounds.high.y + gap;
                lifted = true;
            }
        }
    }
    return base;
}

gel_vec3 geli_find_clear_place(const gel_world *world, gel_vec3 base, gel_vec3 extent, gel_body self)
{
    float size = max_f(extent.x, max_f(extent.y, extent.z)), gap = 0.05f * size;
    gel_vec3 step = vec(max_f(extent.x, size / 2) + 4 * gap, 0, max_f(extent.z, size / 2) + 4 * gap);
    for (int ring = 0; ring < MAX_RINGS; ring++) {
        /* In the order 0, 1, -1, 2, -2, so a few bodies stand in a row facing the camera. */
        for (int i = 0; i < (2 * ring + 1) * (2 * ring + 1); i++) {
            int column = i % (2 * ring + 1), row = i / (2 * ring + 1);
            int x = column % 2 ? (column + 1) / 2 : -column / 2, z = row % 2 ? -(row + 1) / 2 : row / 2;
            if (column < 2 * ring - 1 && row < 2 * ring - 1)
                continue;
            gel_vec3 place =
                lift_over_obstacles(world, vec_add(base, vec((float)x * step.x, 0, (float)z * step.z)), extent, gap);
            if (is_clear_of_bodies(world, box_widen(standing_box(place, extent), gap), self))
                return place;
        }
    }
    /* Only a far larger body can cover every ring. */
    for (uint32_t i = 0; i < world->body_count; i++)
        if (world->bodies[i]->state.id != self)
            base.y = max_f(base.y, world->bodies[i]->state.bounds.high.y + gap);
    return lift_over_obstacles(world, base, extent, gap);
}
