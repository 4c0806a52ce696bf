/* The hand: springs from a patch of skin to a point that follows the target. */
#include "world/body/body.h"

/* In body sizes: the patch's radius; how far the body sags in the hand under Earth's gravity; and the most that the
 * springs stretch, which limits the pull. */
#define PATCH_RADIUS 0.09f
#define SAG 0.016f
#define LONGEST_PULL 0.35f

/* The share of the way to the target that the hand goes in a frame. A mouse moves in jumps. */
#define FOLLOWING 0.5f

void geli_grab_begin(geli_body *body, uint32_t particle)
{
    geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    gel_vec3 place = geli_body_positions(body, &state->arena.context)[particle],
             centre = geli_rest_point(shape, particle);
    geli_grab *grab = &state->grab;
    *grab = (geli_grab){
        .slot_count = 1, .particle = particle, .target = place, .place = place, .slots = {shape->slots[particle]}};

    /* A dense patch is thinned evenly. What is near only at rest, such as across a tear, is left out. */
    float radius = PATCH_RADIUS * PATCH_RADIUS, reach = 9 * radius * state->size * state->size;
    uint32_t near = 0;
    for (uint32_t slot = 0; slot < shape->skin_count; slot++)
        near += vec_distance_squared(shape->rest[slot], centre) < radius;
    for (uint32_t slot = 0, seen = 0; slot < shape->skin_count && grab->slot_count < MAX_GRAB_PARTICLES; slot++)
        if (vec_distance_squared(shape->rest[slot], centre) < radius && seen++ % (near / MAX_GRAB_PARTICLES + 1) == 0 &&
            slot != grab->slots[0] && vec_distance_squared(gel_particle_place(&state->particles[slot]), place) < reach)
            grab->slots[grab->slot_count++] = slot;
    for (uint32_t i = 0; i < grab->slot_count; i++)
        grab->offsets[i] = vec_sub(gel_particle_place(&state->particles[grab->slots[i]]), place);
    state->sleep_timer = 0;
}

void geli_plan_hand(geli_body *body)
{
    geli_grab *grab = &body->state.grab;
    if (grab->slot_count == 0)
        return;
    body->plan.driven = true;
    body->plan.hand_from = grab->place;
    gel_vec3 held = vec_sub(gel_particle_place(&body->state.particles[grab->slots[0]]), grab->offsets[0]);
    gel_vec3 pull = vec_sub(vec_mix(grab->place, grab->target, FOLLOWING), held);
    float longest = LONGEST_PULL * body->state.size;
    grab->place = vec_add_scaled(held, pull, longest / max_f(vec_length(pull), longest));
}

void geli_pull(geli_body *body, float progress)
{
    geli_state *state = &body->state;
    const geli_grab *grab = &state->grab;
    gel_vec3 place = vec_mix(body->plan.hand_from, grab->place, progress);
    float compliance = (float)grab->slot_count * SAG * state->size / (9.81f * body->params.mass);
    gel_anchor anchors[MAX_GRAB_PARTICLES];
    for (uint32_t i = 0; i < grab->slot_count; i++) {
        uint32_t slot = grab->slots[i];
        anchors[i] = (gel_anchor){{slot, slot, slot, slot}, {1, 0, 0, 0}, vec_add(place, grab->offsets[i]), compliance};
    }
    gel_solve_anchors(state->particles, anchors, grab->slot_count, state->dt);
}
