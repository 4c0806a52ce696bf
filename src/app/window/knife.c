#include "app/window/knife.h"

#include <math.h>

#include "app/live/interactive.h"
#include "base/vector.h"

/* Pixels. A shorter stroke is a click, and has no direction to speak of. */
#define MIN_STROKE 8

/* The plane of the cut, and the rays that bound the stroke within it. */
typedef struct blade {
    gel_vec3 eye, first, last, normal;
} blade;

/* Finds a point at which an edge of the body passes through the blade. */
static bool find_crossing(const blade *blade, const gel_body_view *body, gel_vec3 *point)
{
    const gel_mesh *mesh = body->mesh;
    for (size_t e = 0; e < (size_t)mesh->edge_count + mesh->segment_count; e++) {
        gel_vec3 a = vec_sub(body->positions[mesh->edges[2 * e]], blade->eye);
        gel_vec3 b = vec_sub(body->positions[mesh->edges[2 * e + 1]], blade->eye);
        float from = vec_dot(a, blade->normal), to = vec_dot(b, blade->normal);
        if ((from > 0) == (to > 0))
            continue;
        gel_vec3 ray = vec_mix(a, b, from / (from - to));
        *point = vec_add(blade->eye, ray);
        if (vec_dot(vec_cross(blade->first, ray), blade->normal) >= 0 &&
            vec_dot(vec_cross(ray, blade->last), blade->normal) >= 0)
            return true;
    }
    return false;
}

void knife_cut(run *run, const projection *projection, const float from[2], const float to[2])
{
    if (hypotf(to[0] - from[0], to[1] - from[1]) < MIN_STROKE)
        return;
    blade blade = {projection->eye, pixel_ray(projection, from[0], from[1]), pixel_ray(projection, to[0], to[1]),
                   vec_all(0)};
    blade.normal = vec_unit(vec_cross(blade.first, blade.last));
    simulation *simulation = run->player.simulation;
    for (uint32_t i = 0, count = simulation->bodies.count; i < count; i++) {
        gel_vec3 point;
        if (!find_crossing(&blade, gel_body_look(simulation->world, simulation->bodies.entries[i].body, 0), &point))
            continue;
        command cut = command_of(COMMAND_CUT, value_rounded(point.x, point.y, point.z));
        cut.values[1] = value_rounded(blade.normal.x, blade.normal.y, blade.normal.z);
        if (i != simulation->bodies.active)
            interactive_silent_command(run, command_of(COMMAND_SELECT, value_of(i + 1, 0, 0)));
        interactive_silent_command(run, cut);
    }
}
