#include "render/scene/camera.h"

#include <cglm/cglm.h>

#include "base/vector.h"

/* The picture shows this many times the framed box. */
#define MARGIN 1.08f

/* The focus lies this far toward the subject's near side. */
#define FOCUS_NEARNESS 0.3f

/* At aperture 1, the horizon's circle of confusion is this fraction of the picture's shorter side across. */
#define HORIZON_BLUR 0.1f

void camera_mix_framing(camera *camera, const struct camera *other, float weight)
{
    camera->framed = box_mix(camera->framed, other->framed, weight);
    camera->focus = box_mix(camera->focus, other->focus, weight);
    camera->turntable_blend = clamp(glm_lerp(camera->turntable_blend, other->turntable_blend, weight), 0, 1);
}

static gel_vec3 half_extent(const camera *camera)
{
    return vec_max(vec_scale(box_extent(camera->framed), 0.5f), vec_all(CAMERA_MIN_RADIUS));
}

/* How far back the eye must stand for the framed box to lie within one side of the view. The box's footprint is rounded
 * off, so that the distance does not pulse as its corners go by; on a turntable it is a whole circle. */
static float distance_to_fit(const camera *camera, const projection *projection, gel_vec3 across, float slope)
{
    gel_vec3 half = half_extent(camera);
    gel_vec3 normal = vec_sub(vec_scale(across, MARGIN / slope), projection->forward);
    float horizontal = hypotf(normal.x, normal.z);
    float circle = hypotf(half.x, half.z) * horizontal;
    float oval = GLM_SQRT2f * min_f(half.x, half.z) * horizontal +
                 fabsf((half.x - half.z) * (half.x > half.z ? normal.x : normal.z));
    return half.y * fabsf(normal.y) + glm_lerp(min_f(oval, circle), circle, glm_smooth(camera->turntable_blend));
}

/* Moves the eye across the lens, and shifts the picture back so that the plane of focus stays where it was. */
static void look_through_lens(projection *projection, const camera *camera, float aperture)
{
    gel_vec3 forward = projection->forward;
    float depth = vec_dot(vec_sub(box_centre(camera->focus), projection->eye), forward);
    float half_depth = vec_dot(box_extent(camera->focus), vec_abs(forward)) / 2;
    projection->focus_distance =
        max_f(depth - FOCUS_NEARNESS * half_depth, 0.1f * vec_distance(projection->eye, projection->target));
    float angle = aperture * HORIZON_BLUR * min_f(projection->slope[0], projection->slope[1]);
    projection->lens_radius = angle * projection->focus_distance;
    for (int i = 0; i < 2; i++) {
        projection->shift[i] = -angle * camera->lens_point[i];
        projection->eye = vec_add_scaled(projection->eye, i ? projection->up : projection->right,
                                         projection->lens_radius * camera->lens_point[i]);
    }
}

float projection_unit(const projection *projection)
{
    return min_f((float)projection->width, (float)projection->height) / 720;
}

gel_vec3 projection_axis(const projection *projection)
{
    return vec_add_scaled(vec_add_scaled(projection->forward, projection->right, projection->shift[0]), projection->up,
                          projection->shift[1]);
}

projection camera_projection(const camera *camera, const camera_settings *settings, int width, int height)
{
    projection projection = {.width = width > 0 ? width : 1, .height = height > 0 ? height : 1};
    float yaw = glm_rad(settings->yaw + camera->turntable_angle);
    float pitch = glm_rad(clamp(settings->pitch, -CAMERA_MAX_PITCH, CAMERA_MAX_PITCH));
    mat4 rotation;
    glm_euler_yxz((vec3){-pitch, yaw, 0}, rotation);
    projection.right = vec(rotation[0][0], rotation[0][1], rotation[0][2]);
    projection.up = vec(rotation[1][0], rotation[1][1], rotation[1][2]);
    projection.forward = vec(-rotation[2][0], -rotation[2][1], -rotation[2][2]);

    float shorter = min_f((float)projection.width, (float)projection.height);
    float slope = tanf(glm_rad(clamp(settings->fov, CAMERA_MIN_FOV, CAMERA_MAX_FOV)) / 2);
    projection.slope[0] = slope * (float)projection.width / shorter;
    projection.slope[1] = slope * (float)projection.height / shorter;

    projection.radius = vec_length(half_extent(camera));
    float tall = max_f(distance_to_fit(camera, &projection, projection.up, projection.slope[1]),
                       distance_to_fit(camera, &projection, vec_scale(projection.up, -1), projection.slope[1]));
    float wide = max_f(distance_to_fit(camera, &projection, projection.right, projection.slope[0]),
                       distance_to_fit(camera, &projection, vec_scale(projection.right, -1), projection.slope[0]));
    /* A smooth maximum of the two, so that the camera does not jolt as one takes over. */
    float tie = max_f(1 - 5 * fabsf(tall - wide) / max_f(tall, wide), 0);
    float distance = max_f(tall, wide) * (1 + 0.05f * tie * tie);
    distance /= clamp(settings->zoom, CAMERA_MIN_ZOOM, CAMERA_MAX_ZOOM);

    projection.target =
        vec_add_scaled(box_centre(camera->framed), projection.right, settings->pan[0] * projection.radius);
    projection.target = vec_add_scaled(projection.target, projection.up, settings->pan[1] * projection.radius);
    projection.eye = vec_add_scaled(projection.target, projection.forward, -distance);
    look_through_lens(&projection, camera, settings->aperture);
    return projection;
}

bool project_point(const projection *projection, gel_vec3 point, float pixel[2])
{
    gel_vec3 offset = vec_sub(point, projection->eye);
    float depth = vec_dot(offset, projection->forward);
    if (!(depth > 0))
        return false;
    offset = vec_add_scaled(offset, projection_axis(projection), -depth);
    pixel[0] = (1 + vec_dot(offset, projection->right) / (depth * projection->slope[0])) * (float)projection->width / 2;
    pixel[1] = (1 - vec_dot(offset, projection->up) / (depth * projection->slope[1])) * (float)projection->height / 2;
    return true;
}

gel_vec3 pixel_ray(const projection *projection, float x, float y)
{
    gel_vec3 ray = vec_add_scaled(projection_axis(projection), projection->right,
                                  (2 * x / (float)projection->width - 1) * projection->slope[0]);
    return vec_unit(
        vec_add_scaled(ray, projection->up, (1 - 2 * y / (float)projection->height) * projection->slope[1]));
}

void camera_orbit(camera_settings *settings, const projection *projection, float dx, float dy)
{
    float degrees = 180 / min_f((float)projection->width, (float)projection->height);
    settings->yaw = remainderf(settings->yaw - dx * degrees, 360);
    settings->pitch = clamp(settings->pitch + dy * degrees, -CAMERA_MAX_PITCH, CAMERA_MAX_PITCH);
}

void camera_pan(camera_settings *settings, const projection *projection, float dx, float dy)
{
    float radii = 2 * projection->slope[1] * vec_distance(projection->eye, projection->target) /
                  ((float)projection->height * projection->radius);
    settings->pan[0] -= dx * radii;
    settings->pan[1] += dy * radii;
}

void camera_zoom(camera_settings *settings, float wheel_steps)
{
    settings->zoom = clamp(settings->zoom * powf(1.12f, wheel_steps), CAMERA_MIN_ZOOM, CAMERA_MAX_ZOOM);
}
