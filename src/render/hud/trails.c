#include "render/hud/trails.h"

#include "base/vector.h"

/* In pixels of a picture whose shorter side is 720. */
#define CORE_WIDTH 2.0f
#define HALO_WIDTH 9.0f
#define PIECE_LENGTH 6.0f /* to within which a trail ends where it is hidden */

#define HALO_STRENGTH 0.13f
#define WIDE_BEAM_STRENGTH 0.42f /* of each ray, so that a focus is brighter */
#define MAX_RUN_TURN 0.04f       /* radians */
#define MAX_RUN_FADE 0.15f
#define FAINTEST 0.0005f
#define MAX_PIECES 256.0f

/* White light would not show on a light backdrop. */
#define AMBER ((gel_vec3){1.0f, 0.6f, 0.02f})

/* Nor would a trail in the colour of the body that it is in. */
#define PALENESS 0.7f

typedef struct painter {
    draw_list *list;
    const optic_scene *optics;
    const projection *projection;
    bool adds;     /* light is added to a dark picture, and painted over any other */
    bool occluded; /* there are opaque things */
    float unit;
} painter;

/* The part of a segment on the inner side of a plane through the eye, moved along its normal by `offset`. */
static bool clip_to_plane(const projection *projection, gel_vec3 normal, float offset, gel_vec3 ends[2])
{
    float sides[2];
    for (int i = 0; i < 2; i++)
        sides[i] = vec_dot(vec_sub(ends[i], projection->eye), normal) - offset;
    if (sides[0] < 0 && sides[1] < 0)
        return false;
    if (sides[0] < 0 || sides[1] < 0)
        ends[sides[1] < 0] = vec_mix(ends[0], ends[1], sides[0] / (sides[0] - sides[1]));
    return true;
}

static bool clip_to_view(const projection *projection, gel_vec3 ends[2])
{
    bool seen = clip_to_plane(projection, projection->forward, 0.01f * projection->radius, ends);
    for (int side = 0; seen && side < 4; side++) {
        float slope = 1.05f * projection->slope[side / 2] + fabsf(projection->shift[side / 2]);
        gel_vec3 across = vec_scale(side / 2 ? projection->up : projection->right, side % 2 ? 1 : -1);
        seen = clip_to_plane(projection, vec_add_scaled(across, projection->forward, slope), 0, ends);
    }
    return seen;
}

static bool is_hidden(const painter *painter, gel_vec3 point)
{
    const optic_scene *optics = painter->optics;
    gel_vec3 eye = painter->projection->eye, direction = vec_unit(vec_sub(eye, point));
    if (optics->floor && eye.y > 0 && point.y < -0.01f * painter->projection->radius)
        return true;
    ray_hit hit;
    for (int i = 0; painter->occluded && i < 16; i++) {
        if (!optics->cast(optics->caster, point, direction, vec_distance(point, eye), &hit))
            break;
        surface_point met = surface_point_at(optics, &hit, direction);
        if (!met.optic->translucent)
            return true;
        point = surface_point_off(&met, -1);
    }
    return false;
}

/* A root, so that weak branches and single bands can be seen. */
static rgba ink(const painter *painter, const path_point *from, float strength)
{
    gel_vec3 light = from->color;
    float peak = vec_peak(light), brightness = strength * powf(min_f(peak, 1), 0.62f);
    gel_vec3 hue = vec_scale(light, 1 / peak);
    if (from->in_color)
        hue = vec_mix(hue, vec_all(1), PALENESS);
    if (painter->adds)
        return rgba_added(hue.x * brightness, hue.y * brightness, hue.z * brightness);
    hue = vec_mix(hue, AMBER, min_f(hue.x, min_f(hue.y, hue.z)));
    return rgba_of(hue, min_f(1.3f * brightness, 1));
}

static void draw_run(const painter *painter, const gel_vec3 ends[2], rgba color, float width)
{
    float from[2], to[2];
    if (project_point(painter->projection, ends[0], from) && project_point(painter->projection, ends[1], to))
        draw_list_band(painter->list, (point[2]){{from[0], from[1]}, {to[0], to[1]}}, width * painter->unit, color);
}

static void draw_visible(const painter *painter, const gel_vec3 ends[2], const path_point *from, float strength)
{
    rgba halo = ink(painter, from, HALO_STRENGTH * strength), core = ink(painter, from, strength);
    draw_run(painter, ends, halo, HALO_WIDTH);
    draw_run(painter, ends, halo, (HALO_WIDTH + CORE_WIDTH) / 2);
    draw_run(painter, ends, core, CORE_WIDTH);
}

static void draw_segment(const painter *painter, const path_point *from, const path_point *to, float strength)
{
    gel_vec3 ends[2] = {from->position, to->position};
    float pixels[2][2];
    if (vec_peak(from->color) < FAINTEST || !clip_to_view(painter->projection, ends) ||
        !project_point(painter->projection, ends[0], pixels[0]) ||
        !project_point(painter->projection, ends[1], pixels[1]))
        return;
    float length = hypotf(pixels[1][0] - pixels[0][0], pixels[1][1] - pixels[0][1]);
    int pieces = (int)clamp(ceilf(length / (PIECE_LENGTH * painter->unit)), 1, MAX_PIECES);
    for (int start = 0, end = 0; start < pieces; start = ++end) {
        while (end < pieces && !is_hidden(painter, vec_mix(ends[0], ends[1], ((float)end + 0.5f) / (float)pieces)))
            end++;
        gel_vec3 run[2] = {vec_mix(ends[0], ends[1], (float)start / (float)pieces),
                           vec_mix(ends[0], ends[1], (float)end / (float)pieces)};
        if (end > start)
            draw_visible(painter, run, from, strength);
    }
}

/* The furthest point that one straight line of one colour can stand for the path up to. */
static const path_point *end_of_run(const path_point *from, const path_point *last)
{
    gel_vec3 heading = vec_unit(vec_sub(from[1].position, from->position));
    const path_point *to = from + 1;
    while (to < last && vec_distance(vec_unit(vec_sub(to[1].position, to->position)), heading) < MAX_RUN_TURN &&
           to->in_color == from->in_color &&
           vec_distance(to->color, from->color) <= MAX_RUN_FADE * vec_peak(from->color))
        to++;
    return to;
}

void trails_build(draw_list *list, const beam_paths *beams, const scene_description *scene)
{
    const projection *projection = &scene->projection;
    painter painter = {list, &beams->scene, projection, scene->environment.dark && !scene->environment.transparent,
                       .unit = max_f(projection_unit(projection), 0.4f)};
    draw_list_clear(list);
    for (uint32_t i = 0; beams->path_count && i < beams->scene.count; i++)
        painter.occluded |= !beams->scene.optics[i].translucent;
    for (uint32_t i = 0; i < beams->path_count; i++) {
        const beam_path *path = &beams->paths[i];
        const path_point *from = &beams->points[path->first], *last = from + path->count - 1;
        for (const path_point *to = NULL; from < last; from = to) {
            to = end_of_run(from, last);
            draw_segment(&painter, from, to, path->siblings > 1 ? WIDE_BEAM_STRENGTH : 1);
        }
    }
}
