#include "render/shot/follow.h"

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

/* The picture shows a margin round the framed box, so a body may stray from it by this fraction of its extent. */
#define SLACK 0.03f

/* In sizes of the subject: how far a stage may spread sideways before it slides, and how far a subject
 * that has been reset may stick out of the view. */
#define STAGE_SPREAD 0.5f
#define MAX_OVERHANG 0.6f
#define PATIENCE_FRAMES 30

/* The focus closes this fraction of its gap each frame. */
#define FOCUS_RATE 0.25f

/* The dolly aims as many frames ahead as its spring lags. It stays put while the subject is within this many of its
 * sizes. */
#define DOLLY_LEAD 40
#define DOLLY_DEAD_ZONE 0.35f

static float *component(gel_vec3 *vector, uint32_t axis)
{
    return axis == 0 ? &vector->x : axis == 1 ? &vector->y : &vector->z;
}

static gel_box with_scenery(const camera_subject *subject)
{
    return (gel_box){vec_add(subject->bounds.low, subject->scenery.low),
                     vec_add(subject->bounds.high, subject->scenery.high)};
}

/* The next speed of a critically damped spring, by implicit Euler. `rate` is in 1/s. */
static float spring(float speed, float gap, float rate)
{
    rate /= GEL_FRAME_RATE;
    return (speed + rate * rate * gap) / ((1 + rate) * (1 + rate));
}

/* Only a steady camera that knows what is coming rides a dolly. */
static bool has_dolly(const camera_subject *subject)
{
    return subject->growth > 0 && subject->ahead;
}

/* Takes the dolly to a frame, where 0 is the present one. */
static void roll_dolly(dolly *dolly, const camera_subject *subject, uint32_t frame)
{
    uint32_t lead = frame + DOLLY_LEAD < subject->ahead_count ? frame + DOLLY_LEAD : subject->ahead_count;
    gel_vec3 centre = box_centre(lead ? subject->ahead[lead - 1] : subject->bounds);
    gel_box zone = box_widen((gel_box){centre, centre}, DOLLY_DEAD_ZONE * box_longest(with_scenery(subject)));
    dolly->aim = vec_min(vec_max(dolly->aim, zone.low), zone.high);
    gel_vec3 gap = vec_sub(dolly->aim, dolly->position);
    dolly->speed =
        vec(spring(dolly->speed.x, gap.x, LOOK_AHEAD_RATE), 0, spring(dolly->speed.z, gap.z, LOOK_AHEAD_RATE));
    dolly->position = vec_add(dolly->position, dolly->speed);
}

/* Where the bodies are now and are going to be, as seen from the dolly. */
static gel_box path_of(const camera_subject *subject, dolly dolly)
{
    gel_box path = subject->bounds;
    gel_vec3 start = dolly.position;
    for (uint32_t i = 0; subject->ahead && i < subject->ahead_count && i < CAMERA_LOOK_AHEAD; i++) {
        if (has_dolly(subject))
            roll_dolly(&dolly, subject, i + 1);
        gel_box wider = box_union(path, box_shift(subject->ahead[i], vec_sub(start, dolly.position)));

        /* Near the end of the look-ahead the dolly's aim is not known, so only heights count. */
        if (!has_dolly(subject) || i + DOLLY_LEAD < CAMERA_LOOK_AHEAD)
            path = wider;
        path.low.y = wider.low.y;
        path.high.y = wider.high.y;
    }
    return path;
}

static gel_box goal_of(const camera *camera, const camera_subject *subject)
{
    gel_box present = with_scenery(subject), goal = path_of(subject, camera->dolly);
    float size = box_longest(present);
    gel_box reach = box_widen(present, AHEAD_REACH * size);
    goal = box_union(
        present, box_widen((gel_box){vec_max(goal.low, reach.low), vec_min(goal.high, reach.high)}, subject->margin));
    if (!subject->floor)
        return goal;

    /* Include the floor if it is near, and gradually less of the gap as it recedes. */
    float height = max_f(goal.low.y, 0);
    goal.low.y = max_f(goal.low.y, min_f(present.low.y, 0));
    float down = max_f(0, min_f(height, FLOOR_REACH * size - 0.25f * (height - FLOOR_REACH * size)));
    goal.low.y -= down;
    if (!subject->ahead && subject->growth == 0) /* a still is centred on its subject */
        goal.high.y += down;
    return goal;
}

/* Bodies grow about the centre of their base. */
static gel_box opening_stage(const camera *camera, const camera_subject *subject)
{
    gel_box stage = goal_of(camera, subject);
    gel_vec3 lack =
        vec_max(vec_sub(vec_scale(box_extent(subject->bounds), subject->growth), box_extent(stage)), vec_all(0));
    return (gel_box){vec_sub(stage.low, vec(lack.x / 2, 0, lack.z / 2)),
                     vec_add(stage.high, vec(lack.x / 2, lack.y, lack.z / 2))};
}

void camera_snap(camera *camera, const camera_subject *subject)
{
    gel_vec3 centre = box_centre(subject->bounds);
    float spread = STAGE_SPREAD * box_longest(subject->bounds);
    *camera = (struct camera){.started = true,
                              .turntable_angle = camera->turntable_angle,
                              .turntable_blend = camera->turntable_blend,
                              .dolly = {.position = centre, .aim = centre},
                              .focus = subject->focus};
    camera->framed = camera->stage = opening_stage(camera, subject);
    camera->room = vec_add(box_extent(camera->stage), vec(spread, 0, spread));
}

/* Spreads the stage over the goal, then gives up as much of its empty part as there is no room for. */
static gel_box move_stage(camera *camera, const camera_subject *subject)
{
    gel_box goal = goal_of(camera, subject), stage = box_union(camera->stage, goal);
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
    *speed = spring(*speed, side.goal - now, base_rate + CATCH_UP_RATE * lag * lag);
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

    if (has_dolly(subject)) {
        roll_dolly(&camera->dolly, subject, 0);
        camera->framed = box_shift(camera->framed, camera->dolly.speed);
        camera->stage = box_shift(camera->stage, camera->dolly.speed);
    }
    camera->overhang = min_f(camera->overhang, overhang_of(camera, subject->bounds));
    camera->patience = camera->overhang > 0 && camera->patience ? camera->patience - 1 : 0;
    gel_box goal = subject->grabbed || camera->patience ? camera->framed
                   : subject->growth > 0                ? move_stage(camera, subject)
                                                        : goal_of(camera, subject);
    gel_box core = box_widen(core_of(subject->bounds), -camera->overhang);
    float size = max_f(box_longest(goal), CAMERA_MIN_RADIUS);
    bool looks_ahead = subject->ahead != NULL;
    for (uint32_t axis = 0; axis < 3; axis++) {
        follow_side(component(&camera->framed.high, axis), component(&camera->speed.high, axis), 1,
                    (side){vec_axis(goal.high, axis), vec_axis(core.high, axis), size, looks_ahead});
        follow_side(component(&camera->framed.low, axis), component(&camera->speed.low, axis), -1,
                    (side){-vec_axis(goal.low, axis), -vec_axis(core.low, axis), size, looks_ahead});
    }
}
