#include "world/effects/settling.h"

#include "world/body/component_view.h"

enum {
    SETTLING_FRAMES = 45
};

/* A pose with more than this is eased out of: mean strain of the skin, and J of elastic energy a kg. */
#define SETTLING_STRAIN 0.1f
#define SETTLING_ENERGY 3.0

/* 1/s of drag, times the square of the frames left. */
#define SETTLING_DRAG 0.15f

/* The fraction of the way to its rest shape that a settling solid is drawn each frame. It rises to this halfway, which
 * is enough to pull a knot through against its own stiffness. */
#define MATCHING_FRACTION 0.6f

void geli_settle(geli_body *body)
{
    body->state.settling_frames = SETTLING_FRAMES;
}

void geli_settle_if_strained(geli_body *body)
{
    geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    double rest = 0, error = 0;
    for (size_t i = 0; i < shape->edge_count; i++) {
        uint32_t a = shape->edges[2 * i], b = shape->edges[2 * i + 1];
        float length = vec_distance(body->skin_rest[a], body->skin_rest[b]) * state->inflation.edge_scale;
        rest += length;
        error += fabsf(
            vec_distance(gel_particle_place(&state->particles[a]), gel_particle_place(&state->particles[b])) - length);
    }
    double energy = geli_has_core(shape) ? geli_core_energy(body, &state->arena.context) : 0;
    if (error > SETTLING_STRAIN * rest || energy > SETTLING_ENERGY * body->params.mass)
        geli_settle(body);
}

/* Shape matching undoes folds that the cells alone would keep. Loose parts stay where they have got to, above
 * the ground's height. */
static void match_rest_shape(geli_body *body, float ground, float fraction)
{
    float scale = body->state.size * cube_root(body->state.inflation.level);
    for (uint32_t index = 0; index < geli_component_count(body->state.shape); index++) {
        geli_component part = geli_load_component(body, index);
        gel_frame frame = gel_fit_rigid_frame(part.particles, part.rest, part.skin_count, scale);
        float lowest = ground;
        for (uint32_t i = 0; i < part.skin_count; i++)
            lowest = min_f(lowest, frame_apply(&frame, part.rest[i]).y);
        frame.origin.y += ground - lowest;
        gel_draw_toward_frame(part.particles, part.rest, part.count, &frame, fraction);
        geli_store_component(body, part);
    }
}

void geli_plan_settling(geli_body *body, const gel_world_def *world)
{
    float frames_left = (float)body->state.settling_frames;
    if (frames_left == 0)
        return;
    body->frame.driven = true;
    body->frame.extra_drag += SETTLING_DRAG * frames_left * frames_left;
    float left = frames_left / (SETTLING_FRAMES + 1);
    const geli_state *state = &body->state;
    float ground = state->supported && state->plane_contacts == 0 ? state->bounds.low.y : world->floor ? 0 : -FLT_MAX;
    if (geli_has_core(state->shape) && body->params.material->yield == 0)
        match_rest_shape(body, ground, MATCHING_FRACTION * ease(2 * min_f(left, 1 - left)));
}

void geli_end_settling(geli_body *body)
{
    body->state.settling_frames -= body->state.settling_frames > 0;
}
