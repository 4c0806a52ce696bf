/* The squashing plate. It comes down to the body, presses it against the floor or whatever height it rests at, and
 * lifts away. */
#include "world/body/body.h"

/* Frames */
enum {
    APPROACH = 15,
    PRESS = 34,
    HOLD = 10,
    LIFT = 50, /* back to the body's old top, slowing so that it is not thrown */
    LEAVE = 10,
    WHOLE = APPROACH + PRESS + HOLD + LIFT + LEAVE
};

/* In body sizes: the gap that the plate starts and ends at, and its thickness. */
#define CLEARANCE 0.25f
#define THICKNESS 0.04f

/* Enough grip that the body is not shot out sideways. */
#define FRICTION 0.5f

void geli_start_plate(geli_body *body, float fraction)
{
    geli_state *state = &body->state;
    state->plate = (geli_plate){WHOLE, fraction, state->bounds.high.y + CLEARANCE * state->size, state->bounds.low.y,
                                state->bounds.high.y};
    state->sleep_timer = 0;
    body->fresh_parts = 0;
}

static float progress_of(uint32_t frame, uint32_t start, uint32_t length)
{
    return ease(((float)frame - (float)start) / (float)length);
}

void geli_plan_plate(geli_body *body, const gel_world_def *world)
{
    geli_state *state = &body->state;
    geli_plate *plate = &state->plate;
    body->plan.plate_from = plate->height;
    if (plate->frames_left == 0)
        return;
    body->plan.driven = true;
    uint32_t frame = WHOLE - plate->frames_left + 1;
    if (frame <= APPROACH) {
        /* A body in the air will come down to the floor; any other is pressed where it is. */
        bool falling = world->floor && world->gravity.y < 0 && state->pinning.pin_count == 0 &&
                       (!state->supported || state->touching > 0);
        float height = state->bounds.high.y - state->bounds.low.y;
        plate->anvil = falling ? 0 : state->bounds.low.y;
        plate->top = plate->anvil + height;
        plate->height = state->bounds.high.y + CLEARANCE * state->size * (1 - progress_of(frame, 0, APPROACH));
        return;
    }
    float lowest = plate->anvil + plate->fraction * (plate->top - plate->anvil);
    if (frame <= APPROACH + PRESS) {
        float left = 1 - progress_of(frame - 1, APPROACH, PRESS);
        plate->height = lowest + (plate->height - lowest) * (1 - progress_of(frame, APPROACH, PRESS)) / left;
    } else {
        plate->height = lowest + (plate->top - lowest) * progress_of(frame, APPROACH + PRESS + HOLD, LIFT) +
                        CLEARANCE * state->size * progress_of(frame, WHOLE - LEAVE, LEAVE);
    }
}

uint32_t geli_press(geli_body *body, const gel_context *context, float progress)
{
    geli_state *state = &body->state;
    if (WHOLE - state->plate.frames_left < APPROACH)
        return 0;
    float height = body->plan.plate_from + (state->plate.height - body->plan.plate_from) * progress;
    float speed = fabsf(state->plate.height - body->plan.plate_from) / FRAME_SECONDS + state->size;
    gel_plane plate = {vec(0, -1, 0), -height, FRICTION, 2 * speed * state->dt};
    gel_plane anvil = {vec(0, 1, 0), state->plate.anvil, body->params.def.friction, state->size * state->dt};
    uint32_t count = state->shape->skin_count, touching = gel_collide_plane(context, state->particles, count, &plate);
    return touching + (state->plate.anvil != 0 || !body->plan.near_floor
                           ? gel_collide_plane(context, state->particles, count, &anvil)
                           : 0);
}

gel_box geli_plate_box(const geli_body *body)
{
    const geli_state *state = &body->state;
    gel_box box = box_widen(state->bounds, 0.08f * state->size);
    box.low.y = state->plate.height;
    box.high.y = state->plate.height + THICKNESS * state->size;
    return box;
}
