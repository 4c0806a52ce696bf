#include "render/scene/scene.h"

#include "base/rotation.h"
#include "render/scene/shapes.h"

/* An obstacle further than this many times the bodies' size from them is left out of the scene's bounds. */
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
    if (box_longest(view->bounds) == 0) /* a lone particle is given room by its `size` */
        return box_widen(view->bounds, (float)view->scale / 4);
    if (!view->can_tear || !view->pin_count || view->mesh->part_count < 2)
        return view->bounds;
    gel_box bounds = box_empty();
    for (uint32_t i = 0; i < view->pin_count; i++)
        bounds = box_with(bounds, view->positions[view->pins[i].particle]);
    gel_box reach = box_widen(bounds, SCRAP_REACH * (float)view->scale * box_longest(shape_bounds(view->mesh)));
    uint32_t near = 0;
    for (uint32_t p = 0; p < view->mesh->particle_count; p++) {
        if (box_holds(reach, view->positions[p])) {
            bounds = box_with(bounds, view->positions[p]);
            near++;
        }
    }
    return (float)near < MIN_LEFT * (float)view->mesh->particle_count ? view->bounds : bounds;
}

gel_box scene_body_bounds(const scene *scene)
{
    gel_box bodies = scene->body_count ? box_empty() : (gel_box){{-0.5f, 0, -0.5f}, {0.5f, 1, 0.5f}};
    for (uint32_t i = 0; i < scene->body_count; i++)
        bodies = box_union(bodies, body_bounds(&scene->bodies[i].view));
    return bodies;
}

bool scene_hides_obstacle(const scene *scene, uint32_t index)
{
    return scene->obstacle_looks && scene->obstacle_looks[index].hidden;
}

gel_box scene_obstacle_bounds(const scene *scene, uint32_t index)
{
    gel_box bounds = scene->obstacles[index].bounds;
    if (scene->floor)
        bounds.low.y = clamp(0, bounds.low.y, bounds.high.y);
    return bounds;
}

gel_box scene_add_obstacle_part(const scene *scene, uint32_t index, gel_box bounds, gel_box reach)
{
    gel_box obstacle = scene_obstacle_bounds(scene, index);
    bool seen = !scene_hides_obstacle(scene, index) && box_overlaps(obstacle, reach);
    return seen ? box_union(bounds, box_clip(obstacle, reach)) : bounds;
}

gel_box scene_bounds(const scene *scene)
{
    gel_box bodies = scene_body_bounds(scene), bounds = bodies;
    float reach = OBSTACLE_REACH * box_longest(bodies);
    for (uint32_t i = 0; i < scene->obstacle_count; i++) {
        /* The part that counts shrinks gradually as an obstacle outgrows the bodies, so the bounds never jump. */
        float fit = min_f(1, 2 * reach / max_f(box_longest(scene_obstacle_bounds(scene, i)), FLT_MIN));
        bounds = scene_add_obstacle_part(scene, i, bounds, box_widen(bodies, reach * fit * fit));
    }
    return bounds;
}

gel_vec3 obstacle_corner(const gel_obstacle_view *obstacle, uint32_t corner)
{
    gel_box start = obstacle->start_bounds;
    return transform_point(&obstacle->transform, vec_sub(box_vertex(start, corner), box_centre(start)));
}
