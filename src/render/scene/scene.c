#include "render/scene/scene.h"

#include "base/vector.h"
#include "render/scene/shapes.h"

/* An obstacle further than this many times the bodies' size from them is scenery, and may leave the picture. */
#define OBSTACLE_REACH 2.5f

/* A torn-off scrap is further than this from the pins, in lengths of the sheet. */
#define SCRAP_REACH 1.6f
#define MIN_LEFT 0.05f /* the fraction of its particles that must be nearer */

static gel_box box_clip(gel_box box, gel_box limit)
{
    return (gel_box){vec_max(box.low, limit.low), vec_min(box.high, limit.high)};
}

/* Scraps that have torn off a pinned sheet and blown away are not followed, unless almost nothing is left. */
static gel_box body_bounds(const gel_body_view *view)
{
    if (!view->can_tear || !view->pin_count || view->mesh->part_count < 2)
        return view->bounds;
    gel_box bounds = box_empty();
    for (uint32_t i = 0; i < view->pin_count; i++)
        bounds = box_with(bounds, view->positions[view->pins[i].particle]);
    gel_box reach = box_widen(bounds, SCRAP_REACH * (float)view->scale * box_longest(shape_bounds(view->mesh)));
    uint32_t near = 0;
    for (uint32_t p = 0; p < view->mesh->particle_count; p++) {
        if (box_overlaps(reach, (gel_box){view->positions[p], view->positions[p]})) {
            bounds = box_with(bounds, view->positions[p]);
            near++;
        }
    }
    return (float)near < MIN_LEFT * (float)view->mesh->particle_count ? view->bounds : bounds;
}

gel_box scene_bounds(const scene *scene)
{
    gel_box bodies = scene->body_count ? box_empty() : (gel_box){{-0.5f, 0, -0.5f}, {0.5f, 1, 0.5f}};
    for (uint32_t i = 0; i < scene->body_count; i++)
        bodies = box_union(bodies, body_bounds(&scene->bodies[i].view));

    gel_box bounds = bodies;
    float size = box_longest(bodies);
    for (uint32_t i = 0; i < scene->obstacle_count; i++) {
        gel_box obstacle = scene->obstacles[i].bounds;
        if (scene->floor)
            obstacle.low.y = clamp(0, obstacle.low.y, obstacle.high.y);
        /* The part that is framed shrinks gradually as an obstacle outgrows the bodies, so the framing never jumps. */
        float fit = min_f(1, 2 * OBSTACLE_REACH * size / max_f(box_longest(obstacle), FLT_MIN));
        gel_box reach = box_widen(bodies, OBSTACLE_REACH * size * fit * fit);
        if (box_overlaps(obstacle, reach))
            bounds = box_union(bounds, box_clip(obstacle, reach));
    }
    return bounds;
}
