/* A knot shows as elastic energy that the body's weight cannot account for. */
#include "world/effects/knots.h"

#include "world/effects/settling.h"

/* As the work of a fall by this many sizes: more than its own weight can store in any solid, and more than it does in a
 * jelly that is stiff enough to stand. */
#define KNOT_FALL 0.25f
#define SPLAY_FALL 0.06f

/* A wobble's mean kinetic energy is at least half of its peak elastic energy. A knot's is under this fraction, though
 * the contacts that hold it may keep it buzzing. */
#define MAX_KINETIC 0.1f

/* One look might catch the turning point of a slow wobble. All of them take less time than falling asleep does. */
enum {
    LOOKS = 3,
    FRAMES_PER_LOOK = 14
};

/* Cells with rest shapes of their own, as in clay or an inflated body, are strained against each other. What it
 * touches may be wedging it, but one obstacle under a body that has been crushed is taken for its floor. */
static bool bears_only_its_weight(const geli_body *body)
{
    const geli_state *state = &body->state;
    bool clear = !body->frame.touched || (state->was_crushed && body->frame.support.count == 1);
    return !geli_is_anchored(state) && !body->frame.driven && clear && !body->params.material->membrane &&
           !state->plastic_strain && state->inflation.level == 1;
}

/* J/kg, from how far the skin went in this frame. */
static float kinetic_energy(const geli_body *body)
{
    const geli_state *state = &body->state;
    float sum = 0;
    for (uint32_t i = 0; i < state->shape->skin_count; i++)
        sum += vec_distance_squared(gel_particle_place(&state->particles[i]), body->frame_start[i]);
    return sum / (2 * FRAME_SECONDS * FRAME_SECONDS * (float)state->shape->skin_count);
}

/* A model too thin to stand at all would get up and fall for ever, so a splayed one is helped only once. */
static bool holds_too_much(const geli_body *body, const geli_step_context *step)
{
    const geli_state *state = &body->state;
    float gravity = vec_length(step->def->gravity);
    bool should_stand = geli_needs_standing_stiffness(&state->def, state->shape->key.source) &&
                        gravity < 1.2f * EARTH_GRAVITY && !state->untangled;
    float fall = state->size * (should_stand ? SPLAY_FALL : KNOT_FALL);
    float limit = max_f(fall * max_f(gravity, EARTH_GRAVITY), state->mean_kinetic / MAX_KINETIC);
    return geli_core_energy(body, step->context) > limit * body->params.mass;
}

void geli_review_knots(geli_body *body, const geli_step_context *step)
{
    geli_state *state = &body->state;
    if (geli_is_forced(body) || (geli_is_flung(body) && !state->supported))
        state->untangled = false;
    if (!geli_has_core(state->shape))
        return;
    state->mean_kinetic += kinetic_energy(body) / (float)FRAMES_PER_LOOK;
    if (step->clock % FRAMES_PER_LOOK != 0)
        return;
    bool knotted = bears_only_its_weight(body) && holds_too_much(body, step);
    state->mean_kinetic = 0;
    state->knotted_looks = knotted ? state->knotted_looks + 1 : 0;
    if (state->knotted_looks == LOOKS) {
        state->untangled = true;
        state->was_crushed = false;
        geli_settle(body);
    }
}
