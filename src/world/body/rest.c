#include "world/body/rest.h"

#include <string.h>

/* A body is at rest while its particles move under this many body sizes in a frame, RMS. Contacts keep a
 * faint tremor going, which its own damping is too slight to stop. With nothing to hold it, a body is more likely
 * drifting slowly than at rest. */
#define SLEEP_MOVE 3e-5f
#define SLEEP_MOVE_SUPPORTED 1e-4f
#define SLEEP_MOVE_FREE 1e-6f

/* A few particles may move this many times as far, where a load shifts to and fro between two faces. */
#define SLEEP_JITTER 25.0f

/* A tight fold in a heap of cloth twitches now and then, and goes nowhere. So a shell that lies on something is judged
 * by how far it has got, in body sizes RMS, since it began to rest, and a few particles may get this many times as far.
 */
#define HEAP_DRIFT 3e-3f
#define HEAP_JITTER 10.0f

static bool is_heap(const geli_state *state)
{
    return state->supported && !geli_has_core(state->shape);
}

void geli_reserve_rest(geli_body *body)
{
    geli_state *state = &body->state;
    if (is_heap(state) && !state->resting_places) {
        state->resting_places = geli_arena_zeroed(&state->arena, state->shape->skin_count, sizeof(gel_vec3));
        state->sleep_timer = 0;
    }
}

/* Whether the skin is within this RMS distance of some places, and no particle more than `jitter` times as far. */
static bool stayed_near(const geli_state *state, const gel_vec3 *places, float limit, float jitter)
{
    float max_move = limit * jitter, sum = 0;
    for (uint32_t i = 0; i < state->shape->skin_count; i++) {
        float squared = vec_distance_squared(gel_particle_place(&state->particles[i]), places[i]);
        if (squared > max_move * max_move)
            return false;
        sum += squared;
    }
    return sum <= limit * limit * (float)state->shape->skin_count;
}

static bool stayed_at_rest(const geli_body *body)
{
    const geli_state *state = &body->state;
    if (is_heap(state) && state->resting_places)
        return stayed_near(state, state->resting_places, HEAP_DRIFT * state->size, HEAP_JITTER);
    if (state->supported)
        return stayed_near(state, body->frame_start, SLEEP_MOVE_SUPPORTED * state->size, SLEEP_JITTER);
    return stayed_near(state, body->frame_start, (geli_is_anchored(state) ? SLEEP_MOVE : SLEEP_MOVE_FREE) * state->size,
                       1);
}

void geli_update_sleep_timer(geli_body *body)
{
    geli_state *state = &body->state;
    if (state->sleep_timer == 0 && state->resting_places)
        memcpy(state->resting_places, body->frame_start, state->shape->skin_count * sizeof(gel_vec3));
    bool resting = !body->frame.driven && stayed_at_rest(body);
    state->sleep_timer = resting ? state->sleep_timer + (state->sleep_timer < UINT16_MAX) : 0;
}
