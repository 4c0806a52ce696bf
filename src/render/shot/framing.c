#include "render/shot/framing.h"

#include <stdlib.h>

#include "base/rotation.h"
#include "util/memory.h"

/* In sizes of the bodies: how far scenery may reach from them, and the size above which it is framed less and less. */
#define SCENERY_REACH 2.5f
#define MAX_WHOLE_SCENERY 4.0f

/* In sizes of the bodies: what is shown around them when an obstacle moves. */
#define WORKING_MARGIN 0.2f

/* The search starts at `hint`, which is nearly always the place. */
static struct logged_obstacle *find_obstacle(const obstacle_log *log, gel_obstacle obstacle, size_t hint)
{
    for (size_t i = 0; i < log->count; i++)
        if (log->items[(hint + i) % log->count].obstacle == obstacle)
            return &log->items[(hint + i) % log->count];
    return NULL;
}

static struct logged_obstacle *find_or_add(obstacle_log *log, const gel_obstacle_view *view, size_t hint)
{
    struct logged_obstacle *known = find_obstacle(log, view->obstacle, hint);
    if (known)
        return known;
    log->items = array_grow(log->items, log->count, sizeof *log->items);
    log->items[log->count] = (struct logged_obstacle){view->obstacle, view->transform, false};
    return &log->items[log->count++];
}

void obstacle_log_add(obstacle_log *log, const scene *scene)
{
    for (uint32_t i = 0; i < scene->obstacle_count; i++) {
        struct logged_obstacle *entry = find_or_add(log, &scene->obstacles[i], i);
        entry->moves = entry->moves || !transform_equal(&entry->transform, &scene->obstacles[i].transform);
    }
}

void obstacle_log_mark(obstacle_log *log, const gel_obstacle_view *obstacle)
{
    find_or_add(log, obstacle, 0)->moves = true;
}

void obstacle_log_free(obstacle_log *log)
{
    free(log->items);
}

/* The part that is framed shrinks gradually as an obstacle outgrows the bodies, so the framing never jumps. */
static gel_box scenery_reach(gel_box bodies, gel_box obstacle)
{
    float size = box_longest(bodies);
    float fit = min_f(1, MAX_WHOLE_SCENERY * size / max_f(box_longest(obstacle), FLT_MIN));
    return box_widen(bodies, SCENERY_REACH * size * fit * fit * fit * fit);
}

static gel_box active_bounds(const scene *scene, gel_box otherwise)
{
    for (uint32_t i = 0; i < scene->body_count; i++)
        if (scene->body_count > 1 && scene->bodies[i].view.body == scene->active)
            return scene->bodies[i].view.bounds;
    return otherwise;
}

camera_subject framing_subject(const scene *scene, const obstacle_log *log)
{
    gel_box bodies = scene_body_bounds(scene), all = bodies;
    camera_subject subject = {
        .bounds = bodies, .floor = scene->floor, .grabbed = scene->grabbed != 0, .focus = active_bounds(scene, bodies)};
    for (uint32_t i = 0; i < scene->obstacle_count; i++) {
        const struct logged_obstacle *known = find_obstacle(log, scene->obstacles[i].obstacle, i);
        if (!known || !known->moves)
            all = scene_add_obstacle_part(scene, i, all, scenery_reach(bodies, scene_obstacle_bounds(scene, i)));
        else if (!scene_hides_obstacle(scene, i))
            subject.margin = WORKING_MARGIN * box_longest(bodies);
    }
    subject.scenery = (gel_box){vec_sub(all.low, bodies.low), vec_sub(all.high, bodies.high)};
    return subject;
}
