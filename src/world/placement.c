#include "world/placement.h"

/* Rings of places round the wanted one; more than there can be bodies to fill. */
enum {
    MAX_RINGS = 40,
    GRID_SIDE = 2 * MAX_RINGS - 1
};

/* A place is nearly always taken by the body that starts nearest to it, or else by what took the last place. Those are
 * tried first, so that a search need not try every body at every place. */
typedef struct place_search {
    const gel_world *world;
    gel_body self;
    uint32_t last_blocker;
    uint16_t nearest[GRID_SIDE][GRID_SIDE]; /* a body's index, from 1 */
} place_search;

_Static_assert(GEL_MAX_BODIES <= UINT16_MAX, "`nearest` must hold any body's index");

static gel_box standing_box(gel_vec3 base, gel_vec3 extent)
{
    return (gel_box){vec(base.x - extent.x / 2, base.y, base.z - extent.z / 2),
                     vec(base.x + extent.x / 2, base.y + extent.y, base.z + extent.z / 2)};
}

static void find_nearest_bodies(place_search *search, gel_vec3 base, gel_vec3 step)
{
    for (uint32_t i = 0; i < search->world->body_count; i++) {
        gel_vec3 offset = vec_sub(search->world->bodies[i]->state.base, base);
        float x = offset.x / step.x + MAX_RINGS - 0.5f, z = offset.z / step.z + MAX_RINGS - 0.5f;
        if (x >= 0 && x < GRID_SIDE && z >= 0 && z < GRID_SIDE)
            search->nearest[(int)x][(int)z] = (uint16_t)(i + 1);
    }
}

/* Where the others start counts too, so that a reset leaves none inside another. */
static bool blocks(const place_search *search, uint32_t index, gel_box box)
{
    const geli_state *other = &search->world->bodies[index]->state;
    return other->id != search->self &&
           (box_overlaps(box, other->bounds) || box_overlaps(box, standing_box(other->base, geli_start_extent(other))));
}

/* `box` is at the place that is x and z steps from the wanted one. */
static bool is_clear_of_bodies(place_search *search, int x, int z, gel_box box)
{
    uint32_t count = search->world->body_count, nearest = search->nearest[x + MAX_RINGS - 1][z + MAX_RINGS - 1];
    if (nearest && blocks(search, nearest - 1, box))
        return false;
    for (uint32_t tried = 0, i = search->last_blocker; tried < count; tried++, i = i + 1 < count ? i + 1 : 0) {
        if (blocks(search, i, box)) {
            search->last_blocker = i;
            return false;
        }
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
    place_search search = {.world = world, .self = self};
    find_nearest_bodies(&search, base, step);
    for (int ring = 0; ring < MAX_RINGS; ring++) {
        /* In the order 0, 1, -1, 2, -2, so a few bodies stand in a row facing the camera. */
        for (int row = 0; row <= 2 * ring; row++) {
            for (int column = row < 2 * ring - 1 ? 2 * ring - 1 : 0; column <= 2 * ring; column++) {
                int x = column % 2 ? (column + 1) / 2 : -column / 2, z = row % 2 ? -(row + 1) / 2 : row / 2;
                gel_vec3 place = vec_add(base, vec((float)x * step.x, 0, (float)z * step.z));
                place = lift_over_obstacles(world, place, extent, gap);
                if (is_clear_of_bodies(&search, x, z, box_widen(standing_box(place, extent), gap)))
                    return place;
            }
        }
    }
    /* Only a far larger body can cover every ring. */
    for (uint32_t i = 0; i < world->body_count; i++)
        if (world->bodies[i]->state.id != self)
            base.y = max_f(base.y, world->bodies[i]->state.bounds.high.y + gap);
    return lift_over_obstacles(world, base, extent, gap);
}
