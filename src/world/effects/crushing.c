#include "world/effects/crushing.h"

enum {
    RECOVERY_FRAMES = 30
};

/* Elastic energy over Young's modulus times the volume. A ball has this much at about a quarter of its height. */
#define CRUSHED_ENERGY 1.0f

/* The drag, over the rate at which a wave crosses the body. It is about critical for its slowest mode. */
#define DRAG_PER_CROSSING 6.0f

void geli_plan_crushing(geli_body *body)
{
    float left = (float)body->state.crushed_frames / (float)RECOVERY_FRAMES;
    if (left == 0 || !geli_has_core(body->state.shape))
        return;
    float wave_speed = sqrtf(body->params.core_young / body->params.core_density);
    body->frame.extra_drag += DRAG_PER_CROSSING * wave_speed / body->state.size * left * left;
}

void geli_review_crushing(geli_body *body, const gel_context *context)
{
    geli_state *state = &body->state;
    state->crushed_frames -= state->crushed_frames > 0;
    bool trapped = body->frame.support.count > 1 && body->frame.touched;
    if (!geli_has_core(state->shape) || !trapped || !(body->frame.pushed || state->crushed_frames > 0))
        return;
    float volume = state->shape->core.volume * state->size * state->size * state->size;
    if (geli_core_energy(body, context) > CRUSHED_ENERGY * body->params.core_young * volume) {
        state->crushed_frames = RECOVERY_FRAMES;
        state->was_crushed = true;
    }
}
