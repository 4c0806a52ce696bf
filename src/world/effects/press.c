#include "world/effects/press.h"

#include "world/effects/floor.h"

/* The phases, in frames. */
enum {
    APPROACH = 15,
    PRESS = 34,
    HOLD = 10,
    LIFT = 50, /* back to the body's old top, slowing so that it is not thrown */
    LEAVE = 10,
    TOTAL_FRAMES = APPROACH + PRESS + HOLD + LIFT + LEAVE
};

/* In body sizes: the gap that the plate starts and ends at, and its thickness. */
#define CLEARANCE 0.25f
#define THICKNESS 0.04f

/* Body sizes a second at which what is found behind a plane comes out. */
#define RECOVERY_SPEED 1.0f

/* Enough friction that the body is not shot out sideways. */
#define FRICTION 0.5f

void geli_press_begin(geli_body *body, float fraction)
{
    geli_state *state = &body->state;
    state->press = (geli_press){TOTAL_FRAMES, fraction, state->bounds.high.y + CLEARANCE * state->size,
                                state->bounds.low.y, state->bounds.high.y};
    state->sleep_timer = 0;
    body->valid_parts = 0;
}

static float progress_of(uint32_t frame, uint32_t start, uint32_t length)
{
    return ease(((float)frame - (float)start) / (float)length);
}

static void move_plate(geli_state *state, const gel_world_def *world)
{
    geli_press *press = &state->press;
    uint32_t frame = TOTAL_FRAMES - press->frames_left + 1;
    if (frame <= APPROACH) {
        /* A body in the air will come down to the floor; any other is pressed where it is. */
        bool falling = world->floor && world->gravity.y < 0 && !geli_is_anchored(state) &&
                       (!state->supported || state->plane_contacts > 0);
        float height = state->bounds.high.y - state->bounds.low.y;
        press->support = falling ? 0 : state->bounds.low.y;
        press->top = press->support + height;
        press->height = state->bounds.high.y + CLEARANCE * state->size * (1 - progress_of(frame, 0, APPROACH));
        return;
    }
    float lowest = press->support + press->fraction * (press->top - press->support);
    if (frame <= APPROACH + PRESS) {
        float left = 1 - progress_of(frame - 1, APPROACH, PRESS);
        press->height = lowest + (press->height - lowest) * (1 - progress_of(frame, APPROACH, PRESS)) / left;
    } else {
        press->height = lowest + (press->top - lowest) * progress_of(frame, APPROACH + PRESS + HOLD, LIFT) +
                        CLEARANCE * state->size * progress_of(frame, TOTAL_FRAMES - LEAVE, LEAVE);
    }
}

void geli_plan_press(geli_body *body, const gel_world_def *world)
{
    geli_state *state = &body->state;
    const geli_press *press = &state->press;
    if (!geli_is_pressed(state))
        return;
    body->frame.driven = true;
    float height_before = press->height;
    move_plate(state, world);
    if (TOTAL_FRAMES - press->frames_left < APPROACH)
        return;
    float recovery = RECOVERY_SPEED * state->size * state->dt;
    gel_vec3 support = vec(0, press->support, 0);
    geli_kinematic plate = kinematic_line(vec(0, height_before, 0), vec(0, press->height, 0));
    geli_plan_add_plane(&body->plan, (geli_moving_plane){vec(0, -1, 0), plate, FRICTION, recovery});
    if (press->support != 0 || !geli_is_near_floor(body, world))
        geli_plan_add_plane(&body->plan, (geli_moving_plane){vec(0, 1, 0), kinematic_line(support, support),
                                                             body->params.def.friction, recovery});
}

void geli_end_press(geli_body *body)
{
    body->state.press.frames_left -= geli_is_pressed(&body->state);
}

void geli_scale_press(geli_press *press, gel_vec3 pivot, float factor)
{
    press->height = pivot.y + (press->height - pivot.y) * factor;
    press->top = pivot.y + (press->top - pivot.y) * factor;
}

gel_box geli_press_plate_box(const geli_body *body)
{
    const geli_state *state = &body->state;
    gel_box box = box_widen(state->bounds, 0.08f * state->size);
    box.low.y = state->press.height;
    box.high.y = state->press.height + THICKNESS * state->size;
    return box;
}
