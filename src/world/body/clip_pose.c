#include "world/body/clip_pose.h"

#include "base/rotation.h"

/* A point of the surface in the scene, and what the clip has done to directions round it since the start pose. */
typedef struct posed_point {
    gel_vec3 place;
    gel_matrix turn;
} posed_point;

static const gel_clip *clip_of(const geli_state *state)
{
    return &state->shape->key.source->rig->clips[state->def.clip];
}

static void pose_model(const geli_body *body, float seconds)
{
    const geli_posing *posing = &body->posing;
    gel_mesh_pose(body->state.shape->key.source, body->state.def.clip, seconds, posing->workspace, posing->positions,
                  posing->turns);
}

/* A direction of the file, as the body starts. */
static gel_vec3 to_scene(const geli_state *state, gel_vec3 direction)
{
    return quat_rotate(state->start_rotation, geli_to_y_up(direction, state->def.z_up));
}

/* A particle of the mesh, as the model was last posed. Its turn takes directions in body units to the scene. */
static posed_point pose_particle(const geli_body *body, uint32_t particle)
{
    const geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    const gel_mesh *source = shape->key.source;
    const geli_binding *binding = &shape->bindings[particle];
    gel_vec3 shift = vec_scale(binding->offset, -1);
    gel_matrix turn = matrix_diagonal(0);
    for (uint32_t k = 0; k < 3 && (k == 0 || binding->on.weights[0] < 1); k++) {
        uint32_t under = binding->on.particles[k];
        shift = vec_add_scaled(shift, vec_sub(body->posing.positions[under], source->positions[under]),
                               binding->on.weights[k]);
        turn = matrix_add_scaled(turn, body->posing.turns[under], binding->on.weights[k]);
    }
    shift = vec_add(shift, matrix_apply(turn, binding->offset));
    float metres = (float)(source->unit / shape->mesh->unit) / shape->longest * state->size;
    gel_matrix in_file = state->def.z_up ? (gel_matrix){turn.x, turn.z, vec_scale(turn.y, -1)} : turn;
    return (posed_point){
        vec_add_scaled(geli_start_position(state, geli_rest_point(shape, particle)), to_scene(state, shift), metres),
        {to_scene(state, in_file.x), to_scene(state, in_file.y), to_scene(state, in_file.z)}};
}

/* The rotation that keeps the first axis, and the plane of the first two. */
static gel_matrix rotation_of(gel_matrix turn)
{
    gel_vec3 x = vec_unit(turn.x), z = vec_unit(vec_cross(x, turn.y));
    return vec_is_zero(z) ? matrix_diagonal(1) : (gel_matrix){x, vec_cross(z, x), z};
}

/* A solid's nodes ride on the skin particles that lead them, and its skin then lies where they put it. */
static void find_solid_goals(geli_body *body)
{
    const geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    gel_particle *goals = body->posing.goals;
    gel_matrix *turns = body->posing.rotations;
    for (uint32_t i = 0; i < shape->skin_count; i++) {
        const geli_barycentric *on = &shape->core.skin_points[i];
        goals[i] = (gel_particle){.inverse_mass = 1};
        turns[i] = matrix_diagonal(0);
        for (uint32_t k = 0; k < 3; k++) {
            posed_point corner = pose_particle(body, on->particles[k]);
            goals[i].position = vec_add_scaled(goals[i].position, corner.place, on->weights[k]);
            turns[i] = matrix_add_scaled(turns[i], corner.turn, on->weights[k]);
        }
    }
    for (uint32_t i = shape->skin_count; i < shape->slot_count; i++) {
        uint32_t leader = shape->leaders[i - shape->skin_count];
        gel_vec3 arm = matrix_apply(turns[leader], vec_sub(shape->rest[i], shape->rest[leader]));
        goals[i] = (gel_particle){.position = vec_add_scaled(goals[leader].position, arm, state->size)};
        turns[i] = rotation_of(turns[leader]);
    }
    gel_follow_lattice(NULL, &shape->core.skin, goals + shape->skin_count, goals, body->goals);
}

/* Writes the place of each slot to `goals`, and the rotation of each that has inertia to `rotations`. */
static void find_goals(geli_body *body, float seconds)
{
    const geli_shape *shape = body->state.shape;
    pose_model(body, seconds);
    if (geli_has_core(shape)) {
        find_solid_goals(body);
        return;
    }
    for (uint32_t i = 0; i < shape->mesh->particle_count; i++) {
        posed_point posed = pose_particle(body, i);
        body->posing.goals[shape->slots[i]] = (gel_particle){.position = posed.place};
        body->posing.rotations[shape->slots[i]] = rotation_of(posed.turn);
    }
}

static bool is_at_start(const geli_state *state)
{
    for (uint32_t i = 0; i < state->shape->slot_count; i++)
        if (!vec_is_zero(state->particles[i].move) ||
            !vec_is_zero(vec_sub(state->particles[i].position, geli_start_position(state, state->shape->rest[i]))))
            return false;
    return true;
}

bool geli_take_up_clip(geli_body *body)
{
    geli_state *state = &body->state;
    uint32_t count = state->shape->slot_count;
    if (!geli_plays(state) || state->targets)
        return true;
    gel_particle *targets = state->targets = geli_arena_zeroed(&state->arena, count, sizeof *targets);
    if (!targets)
        return false;
    float seconds = geli_clip_seconds(clip_of(state), state->clip_frame);
    find_goals(body, seconds + FRAME_SECONDS);
    for (uint32_t i = 0; i < count; i++)
        targets[i].move = gel_particle_place(&body->posing.goals[i]);
    find_goals(body, seconds);
    bool jumps = geli_lies_on_clip(state) || is_at_start(state);
    for (uint32_t i = 0; i < count; i++) {
        gel_vec3 place = gel_particle_place(&body->posing.goals[i]), move = vec_sub(targets[i].move, place);
        targets[i] = (gel_particle){.position = vec_sub(place, move), .move = move};
        if (jumps) {
            state->particles[i].move = vec_scale(move, state->dt / FRAME_SECONDS);
            state->particles[i].position = vec_sub(place, state->particles[i].move);
        }
    }
    body->valid_parts = 0;
    return true;
}

/* A clip may end far from where it began. So the body and its targets jump to a frame before the new start, and the
 * jump gives them no speed. */
static void start_again(geli_body *body, float seconds)
{
    geli_state *state = &body->state;
    gel_particle *targets = state->targets;
    find_goals(body, seconds + FRAME_SECONDS);
    for (uint32_t i = 0; i < state->shape->slot_count; i++) {
        state->particles[i].position = vec_sub(state->particles[i].position, gel_particle_place(&targets[i]));
        targets[i].position = gel_particle_place(&body->posing.goals[i]);
    }
    find_goals(body, seconds);
    for (uint32_t i = 0; i < state->shape->slot_count; i++) {
        gel_vec3 before = vec_mix(targets[i].position, gel_particle_place(&body->posing.goals[i]), 2);
        state->particles[i].position = vec_add(state->particles[i].position, before);
        targets[i].position = vec_sub(before, targets[i].move);
    }
    gel_hold_pins(state->particles, state->pinning.fixed, state->pinning.fixed_count);
    state->posed_at = 0;
}

/* The body is given the fraction `follow` of each change in its targets' velocity, and its springs must do the rest. */
void geli_advance_clip(geli_body *body)
{
    geli_state *state = &body->state;
    if (!geli_plays(state))
        return;
    float before = geli_clip_seconds(clip_of(state), state->clip_frame);
    float seconds = geli_clip_seconds(clip_of(state), ++state->clip_frame);
    if (seconds < before)
        start_again(body, seconds);
    else
        find_goals(body, seconds);
    for (uint32_t i = 0; i < state->shape->slot_count; i++) {
        gel_particle *target = &state->targets[i], *particle = &state->particles[i];
        gel_vec3 place = gel_particle_place(target), move = vec_sub(gel_particle_place(&body->posing.goals[i]), place);
        gel_vec3 push = vec_scale(vec_sub(move, target->move), state->def.follow * state->dt / FRAME_SECONDS);
        *target = (gel_particle){.position = place, .move = move};
        if (particle->inverse_mass > 0) {
            particle->position = vec_sub(particle->position, push);
            particle->move = vec_add(particle->move, push);
        }
    }
    body->valid_parts = 0;
}

void geli_add_clip_pose(const geli_body *body, gel_vec3 *positions)
{
    const geli_state *state = &body->state;
    pose_model(body, geli_clip_seconds(clip_of(state), state->clip_frame));
    for (uint32_t i = 0; i < state->shape->mesh->particle_count; i++)
        positions[i] = vec_add(positions[i], pose_particle(body, i).place);
}
