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

/* In sizes of the subject: how far a stage may spread sideways before it slides, and how far a subject
 * that has been reset may stick out of the view. */
#define STAGE_SPREAD 0.5f
#define MAX_OVERHANG 0.6f
#define PATIENCE_FRAMES 30

/* The focus closes this fraction of its gap each frame. It lies this far toward the subject's near side. */
#define FOCUS_RATE 0.25f
#define FOCUS_NEARNESS 0.3f

/* At aperture 1, the horizon's circle of confusion is this fraction of the picture's shorter side across. */
#define HORIZON_BLUR 0.1f

#define MIN_RADIUS 1e-4f

static float *component(gel_vec3 *vector, uint32_t axis)
{
    return axis == 0 ? &vector->x : axis == 1 ? &vector->y : &vector->z;
}

static gel_box with_scenery(const camera_subject *subject)
{
    return (gel_box){vec_add(subject->bounds.low, subject->scenery.low),
                     vec_add(subject->bounds.high, subject->scenery.high)};
}

static gel_box goal_of(const camera_subject *subject)
{
    gel_box present = with_scenery(subject), goal = subject->bounds;
    float size = box_longest(present);
    gel_box reach = box_widen(present, AHEAD_REACH * size);
    for (uint32_t i = 0; i < subject->ahead_count && i < CAMERA_LOOK_AHEAD; i++)
        goal = box_union(goal, subject->ahead[i]);
    goal = box_union(
        present, box_widen((gel_box){vec_max(goal.low, reach.low), vec_min(goal.high, reach.high)}, subject->margin));
    if (!subject->floor)
        return goal;

    /* Include the floor if it is near, and gradually less of the gap as it recedes. */
    float height = max_f(goal.low.y, 0);
    goal.low.y = max_f(goal.low.y, min_f(present.low.y, 0));
    float down = max_f(0, min_f(height, FLOOR_REACH * size - 0.25f * (height - FLOOR_REACH * size)));
    goal.low.y -= down;
    if (!subject->ahead_count && subject->growth == 0) /* a still is centred on its subject */
        goal.high.y += down;
    return goal;
}

/* Bodies grow about the centre of their base. */
static gel_box opening_stage(const camera_subject *subject)
{
    gel_box stage = goal_of(subject);
    gel_vec3 lack =
        vec_max(vec_sub(vec_scale(box_extent(subject->bounds), subject->growth), box_extent(stage)), vec_all(0));
    return (gel_box){vec_sub(stage.low, vec(lack.x / 2, 0, lack.z / 2)),
                     vec_add(stage.high, vec(lack.x / 2, lack.y, lack.z / 2))};
}

void camera_snap(camera *camera, const camera_subject *subject)
{
    gel_box stage = opening_stage(subject);
    float spread = STAGE_SPREAD * box_longest(subject->bounds);
    *camera = (struct camera){.started = true,
                              .framed = stage,
                              .turntable_angle = camera->turntable_angle,
                              .turntable_blend = camera->turntable_blend,
                              .stage = stage,
                              .room = vec_add(box_extent(stage), vec(spread, 0, spread)),
                              .focus = subject->focus};
}

/* Spreads the stage over the goal, then gives up as much of its empty part as there is no room for. */
static gel_box move_stage(camera *camera, const camera_subject *subject)
{
    gel_box goal = goal_of(subject), stage = box_union(camera->stage, goal);
    camera->room = vec_min(camera->room, vec_all(CAMERA_MAX_GROWTH * box_longest(with_scenery(subject))));
    for (uint32_t axis = 0; axis < 3; axis++) {
        float below = vec_axis(vec_sub(goal.low, stage.low), axis);
        float above = vec_axis(vec_sub(stage.high, goal.high), axis);
        float spare = max_f(vec_axis(vec_sub(camera->room, box_extent(goal)), axis), 0);
        float lost = below + above > spare ? 1 - spare / (below + above) : 0;
        *component(&stage.low, axis) += lost * below;
        *component(&stage.high, axis) -= lost * above;
    }
    camera->stage = stage;
    return stage;
}

/* The part of the subject that must be within the framed box. */
static gel_box core_of(gel_box bounds)
{
    gel_vec3 slack = vec_scale(box_extent(bounds), SLACK);
    return (gel_box){vec_add(bounds.low, slack), vec_sub(bounds.high, slack)};
}

static float overhang_of(const camera *camera, gel_box bounds)
{
    gel_box core = core_of(bounds);
    gel_vec3 over = vec_max(vec_sub(camera->framed.low, core.low), vec_sub(core.high, camera->framed.high));
    return max_f(max_f(over.x, over.y), max_f(over.z, 0));
}

bool camera_hold(camera *camera, gel_box bounds)
{
    camera->overhang = overhang_of(camera, bounds);
    camera->patience = PATIENCE_FRAMES;
    return camera->overhang <= MAX_OVERHANG * box_longest(bounds);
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

void camera_advance(camera *camera, const camera_settings *settings, const camera_subject *subject)
{
    camera->turntable_angle = fmodf(camera->turntable_angle + settings->turntable / GEL_FRAME_RATE, 360);
    camera->turntable_blend =
        clamp(camera->turntable_blend + (settings->turntable != 0 ? 1.0f : -1.0f) / GEL_FRAME_RATE, 0, 1);
    if (!camera->started)
        camera_snap(camera, subject);
    camera->focus = box_mix(camera->focus, subject->focus, FOCUS_RATE);
    if (!settings->follow)
        return;

    camera->overhang = min_f(camera->overhang, overhang_of(camera, subject->bounds));
    camera->patience = camera->overhang > 0 && camera->patience ? camera->patience - 1 : 0;
    gel_box goal = subject->grabbed || camera->patience ? camera->framed
                   : subject->growth > 0                ? move_stage(camera, subject)
                                                        : goal_of(subject);
    gel_box core = box_widen(core_of(subject->bounds), -camera->overhang);
    float size = max_f(box_longest(goal), MIN_RADIUS);
    bool looks_ahead = subject->ahead_count;
    for (uint32_t axis = 0; axis < 3; axis++) {
        follow_side(component(&camera->framed.high, axis), component(&camera->speed.high, axis), 1,
                    (side){vec_axis(goal.high, axis), vec_axis(core.high, axis), size, looks_ahead});
        follow_side(component(&camera->framed.low, axis), component(&camera->speed.low, axis), -1,
                    (side){-vec_axis(goal.low, axis), -vec_axis(core.low, axis), size, looks_ahead});
    }
}

void camera_mix_framing(camera *camera, const struct camera *other, float weight)
{
    camera->framed = box_mix(camera->framed, other->framed, weight);
    camera->focus = box_mix(camera->focus, other->focus, weight);
    camera->turntable_blend = clamp(glm_lerp(camera->turntable_blend, other->turntable_blend, weight), 0, 1);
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

/* Moves the eye across the lens, and shifts the picture back so that the plane of focus stays where it was. */
static void look_through_lens(projection *projection, const camera *camera, float aperture)
{
    gel_vec3 forward = projection->forward;
    float depth = vec_dot(vec_sub(box_centre(camera->focus), projection->eye), forward);
    float half_depth = vec_dot(box_extent(camera->focus), vec_max(forward, vec_scale(forward, -1))) / 2;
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
