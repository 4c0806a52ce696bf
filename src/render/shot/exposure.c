#include "render/shot/exposure.h"

#include "base/vector.h"
#include "render/shot/pose_blend.h"

/* Motion is taken to be even, which holds for only a few frames. */
#define MAX_SHUTTER_FRAMES 3.0f

/* Pixels between the copies of an edge: along its motion, and across its circle of confusion. */
#define TIME_SPACING 1.5f
#define LENS_SPACING 2.5f
#define MIN_LENS_SAMPLES 12

/* The least and the most defocus that samples are spent on, as fractions of the horizon's. The least is for the floor's
 * faint lines, and the most spares a very large collider's far edges. */
#define FLOOR_DEFOCUS 0.17f
#define MAX_DEFOCUS 0.6f

#define PI 3.14159265f
#define GOLDEN_ANGLE 2.39996323f
#define SILVER_FRACTION 0.41421356f

static const uint32_t max_samples[QUALITY_COUNT] = {
    [QUALITY_AUTO] = 192, [QUALITY_LOW] = 32, [QUALITY_MEDIUM] = 64, [QUALITY_HIGH] = 192, [QUALITY_TRACED] = 24};

/* In frames. The setting is that at the step's start, since only then is the previous picture sure to be kept. */
static float shutter_length(const exposure *exposure)
{
    return exposure->previous ? min_f(exposure->previous->view->blur * exposure->interval, MAX_SHUTTER_FRAMES) : 0;
}

/* Finds how far anything moves on the screen in a frame. */
typedef struct motion {
    projection before, after;
    float pixels;
} motion;

static void track(motion *motion, gel_vec3 before, gel_vec3 after)
{
    float from[2], to[2];
    if (project_point(&motion->before, before, from) && project_point(&motion->after, after, to))
        motion->pixels = max_f(motion->pixels, hypotf(to[0] - from[0], to[1] - from[1]));
}

static void track_box(motion *motion, gel_box before, gel_box after)
{
    for (uint32_t corner = 0; corner < 8; corner++)
        track(motion, box_vertex(before, corner), box_vertex(after, corner));
}

static void track_scene(motion *motion, const scene *before, const scene *after)
{
    for (uint32_t i = 0; i < after->body_count; i++) {
        if (!scenes_share_body(before, after, i))
            continue;
        const gel_body_view *from = &before->bodies[i].view, *to = &after->bodies[i].view;
        for (uint32_t p = 0; p < to->mesh->particle_count; p++)
            track(motion, from->positions[p], to->positions[p]);
        if (from->squashing && to->squashing)
            track_box(motion, from->plate, to->plate);
    }
    for (uint32_t i = 0; i < after->obstacle_count; i++)
        for (uint32_t corner = 0; corner < 8 && scenes_share_obstacle(before, after, i); corner++)
            if (!scene_hides_obstacle(after, i))
                track(motion, obstacle_corner(&before->obstacles[i], corner),
                      obstacle_corner(&after->obstacles[i], corner));
}

float motion_between(const picture *before, const picture *after)
{
    motion motion = {camera_projection(before->camera, &before->view->camera, after->width, after->height),
                     camera_projection(after->camera, &after->view->camera, after->width, after->height), 0};
    track_scene(&motion, before->scene, after->scene);
    gel_box surroundings = box_widen(after->camera->framed, motion.after.radius / 2);
    track_box(&motion, surroundings, surroundings);
    return motion.pixels;
}

static float time_samples(const exposure *exposure)
{
    float shutter = shutter_length(exposure);
    return shutter == 0 ? 1 : motion_between(exposure->previous, exposure->present) * shutter / TIME_SPACING;
}

static float defocus_at(const projection *projection, gel_vec3 point)
{
    float depth = vec_dot(vec_sub(point, projection->eye), projection->forward);
    return depth > 0 ? fabsf(1 - projection->focus_distance / depth) : MAX_DEFOCUS;
}

static float lens_samples(const scene *scene, const projection *projection)
{
    if (projection->lens_radius == 0)
        return 1;
    float defocus = FLOOR_DEFOCUS;
    for (const scene_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (uint32_t p = 0; p < body->view.mesh->particle_count; p++)
            defocus = max_f(defocus, defocus_at(projection, body->view.positions[p]));
    for (uint32_t i = 0; i < scene->obstacle_count; i++)
        for (uint32_t corner = 0; corner < 8 && !scene_hides_obstacle(scene, i); corner++)
            defocus = max_f(defocus, defocus_at(projection, obstacle_corner(&scene->obstacles[i], corner)));
    float pixels = min_f(defocus, MAX_DEFOCUS) * projection->lens_radius /
                   (projection->focus_distance * projection->slope[1]) * (float)projection->height / 2;
    return max_f(PI * pixels * pixels / (LENS_SPACING * LENS_SPACING), MIN_LENS_SAMPLES);
}

uint32_t exposure_sample_count(const exposure *exposure)
{
    const picture *present = exposure->present;
    projection now = camera_projection(present->camera, &present->view->camera, present->width, present->height);
    /* The tracer samples the lens itself. */
    float wanted =
        max_f(time_samples(exposure), view_is_traced(present->view) ? 1 : lens_samples(present->scene, &now));
    return (uint32_t)ceilf(clamp(wanted, 1, (float)max_samples[present->view->quality]));
}

static uint32_t greatest_common_divisor(uint32_t a, uint32_t b)
{
    while (b) {
        uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* A permutation of the samples, so that an instant says nothing about its point of the lens. */
static uint32_t shuffled(uint32_t index, uint32_t count)
{
    uint32_t stride = (uint32_t)ceilf(SILVER_FRACTION * (float)count);
    while (greatest_common_divisor(stride, count) != 1)
        stride++;
    return index * stride % count;
}

const picture *exposure_sample(const exposure *exposure, uint32_t index, uint32_t count, snapshot *scratch,
                               gel_error *error)
{
    float time = exposure->time - shutter_length(exposure) * ((float)shuffled(index, count) + 0.5f) / (float)count;
    bool moved = exposure->previous && time != 1;
    if (!moved && count == 1)
        return exposure->present;
    if (!snapshot_take(scratch, exposure->present, error))
        return NULL;
    if (moved)
        pose_mix(scratch, exposure->previous, 1 - time);

    scratch->picture.sample = index;
    scratch->picture.sample_count = count;

    /* Vogel's spiral covers a disc evenly with any number of points. */
    float radius = count > 1 && !view_is_traced(&scratch->view) ? sqrtf(((float)index + 0.5f) / (float)count) : 0;
    scratch->camera.lens_point[0] = radius * cosf(GOLDEN_ANGLE * (float)index);
    scratch->camera.lens_point[1] = radius * sinf(GOLDEN_ANGLE * (float)index);
    return &scratch->picture;
}
