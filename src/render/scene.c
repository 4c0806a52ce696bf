#include "render/scene.h"

#include "physics/vector.h"

/* An obstacle further than this many times the bodies' size from them is scenery, and may leave the picture. */
#define OBSTACLE_REACH 2.5f

static gel_box box_clip(gel_box box, gel_box limit)
{
    return (gel_box){vec_max(box.low, limit.low), vec_min(box.high, limit.high)};
}

gel_box scene_bounds(const scene *scene)
{
    gel_box bodies = scene->body_count ? box_empty() : (gel_box){{-0.5f, 0, -0.5f}, {0.5f, 1, 0.5f}};
    for (uint32_t i = 0; i < scene->body_count; i++)
        bodies = box_union(bodies, scene->bodies[i].view.bounds);

    gel_box bounds = bodies;
    float size = box_longest(bodies);
    for (uint32_t i = 0; i < scene->obstacle_count; i++) {
        gel_box obstacle = scene->obstacles[i].bounds;
        if (scene->floor)
            obstacle.low.y = clamp(0, obstacle.low.y, obstacle.high.y);
        /* The share that counts shrinks by degrees as an obstacle outgrows the bodies, so the framing never jumps. */
        float fit = lesser(1, 2 * OBSTACLE_REACH * size / greater(box_longest(obstacle), FLT_MIN));
        gel_box reach = box_widen(bodies, OBSTACLE_REACH * size * fit * fit);
        if (box_overlaps(obstacle, reach))
            bounds = box_union(bounds, box_clip(obstacle, reach));
    }
    return bounds;
}
