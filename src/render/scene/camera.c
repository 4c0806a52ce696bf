#include "render/scene/camera.h"

#include <cglm/cglm.h>
#include <gelatin/world.h>

#include "base/vector.h"

/* Rates of the critically damped springs on the framed box, in 1/s. With no look-ahead the box must grow quickly,
 * and shrink slowly or a wobble would make it pulse. */
#define OPEN_RATE 7.0f
#define LOOK_AHEAD_RATE 3.0f
#define CLOSE_RATE 1.8f
#define CATCH_UP_RATE 3.6f

/* In sizes of the subject: how far the framing may look ahead, and reach down for the floor. */
#define AHEAD_REACH 2.0f
#define FLOOR_REACH 0.6f

/* The picture shows MARGIN times the framed box, so a body may stray from the box by SLACK of its extent. */
#define MARGIN 1.08f
#define SLACK 0.03f

#define MIN_RADIUS 1e-4f

static gel_box goal_of(const camera_subject *subject)
{
    gel_box goal = subject->bounds;
    float size = box_longest(goal);
    gel_box reach = box_widen(goal, AHEAD_REACH * size);
    for (uint32_t i = 0; i < subject->ahead_count && i < CAMERA_LOOK_AHEAD; i++)
        goal = box_union(goal, subject->ahead[i]);
    goal = (gel_box){vec_max(goal.low, reach.low), vec_min(goal.high, reach.high)};

    /* Include the floor if it is near, and gradually less of the gap as it recedes. */
    float height = subject->floor ? max_f(goal.low.y, 0) : 0;
    float down = max_f(0, min_f(height, FLOOR_REACH * size - 0.25f * (height - FLOOR_REACH * size)));
    goal.low.y -= down;
    if (!subject->ahead_count)
        goal.high.y += down;
    return goal;
}

void camera_snap(camera *camera, const camera_subject *subject)
{
    *camera = (struct camera){.started = true,
                              .framed = goal_of(subject),
                              .turntable_angle = camera->turntable_angle,
                              .turntable_blend = camera->turntable_blend};
}

/* One side of the box, signed so that outward is positive. */
typedef struct side {
    float goal, minimum;
    float size;
    bool looks_ahead;
} side;

static void follow_side(float *position, float *speed, float outward, side side)
{
    float now = outward * *position;
    /* A side that lags far behind speeds up, or the box would stretch and a fast body would look ever smaller. */
    float lag = clamp((now - side.goal) / side.size - 1.5f, 0, 1000);
    float base_rate = side.looks_ahead ? LOOK_AHEAD_RATE : side.goal > now ? OPEN_RATE : CLOSE_RATE;
    float rate = (base_rate + CATCH_UP_RATE * lag * lag) / GEL_FRAME_RATE;
    *speed = (*speed + rate * rate * (side.goal - now)) / ((1 + rate) * (1 + rate));
    float next = max_f(now + *speed, side.minimum);
    *speed = next - now;
    *position = outward * next;
}

static float *component(gel_vec3 *vector, uint32_t axis)
{
    return axis == 0 ? &vector->x : axis == 1 ? &vector->y : &vector->z;
}

void camera_advance(camera *camera, const camera_settings *settings, const camera_subject *subject)
{
    camera->turntable_angle = fmodf(camera->turntable_angle + settings->turntable / GEL_FRAME_RATE, 360);
    camera->turntable_blend =
        clamp(camera->turntable_blend + (settings->turntable != 0 ? 1.0f : -1.0f) / GEL_FRAME_RATE, 0, 1);
    if (!camera->started)
        camera_snap(camera, subject);
    if (!settings->follow)
        return;

    gel_box goal = subject->grabbed ? camera->framed : goal_of(subject);
    float size = max_f(box_longest(goal), MIN_RADIUS);
    bool looks_ahead = subject->ahead_count;
    for (uint32_t axis = 0; axis < 3; axis++) {
        float slack = SLACK * vec_axis(box_extent(subject->bounds), axis);
        follow_side(component(&camera->framed.high, axis), component(&camera->speed.high, axis), 1,
                    (side){vec_axis(goal.high, axis), vec_axis(subject->bounds.high, axis) - slack, size, looks_ahead});
        follow_side(component(&camera->framed.low, axis), component(&camera->speed.low, axis), -1,
                    (side){-vec_axis(goal.low, axis), -vec_axis(subject->bounds.low, axis) - slack, size, looks_ahead});
    }
}

camera camera_mix(const camera *from, const camera *to, float fraction)
{
    if (!from->started)
        return *to;
    camera mixed = *to;
    mixed.framed.low = vec_mix(from->framed.low, to->framed.low, fraction);
    mixed.framed.high = vec_mix(from->framed.high, to->framed.high, fraction);
    mixed.turntable_blend = glm_lerp(from->turntable_blend, to->turntable_blend, fraction);
    mixed.turntable_angle =
        from->turntable_angle + fraction * remainderf(to->turntable_angle - from->turntable_angle, 360);
    return mixed;
}

static gel_vec3 half_extent(const camera *camera)
{
    return vec_max(vec_scale(box_extent(camera->framed), 0.5f), vec_all(MIN_RADIUS));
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
    return projection;
}

bool project_point(const projection *projection, gel_vec3 point, float pixel[2])
{
    gel_vec3 offset = vec_sub(point, projection->eye);
    float depth = vec_dot(offset, projection->forward);
    if (!(depth > 0))
        return false;
    pixel[0] = (1 + vec_dot(offset, projection->right) / (depth * projection->slope[0])) * (float)projection->width / 2;
    pixel[1] = (1 - vec_dot(offset, projection->up) / (depth * projection->slope[1])) * (float)projection->height / 2;
    return true;
}

gel_vec3 pixel_ray(const projection *projection, float x, float y)
{
    gel_vec3 ray = vec_add_scaled(projection->forward, projection->right,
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
