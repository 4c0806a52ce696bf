#include "world/body/body.h"

#include <string.h>

#include <gelatin/animation.h>

#include "base/alloc.h"
#include "world/body/gas_parts.h"

/* Collision meshes take only gaps and paddings from their size, and are too costly to build in every frame of a slow
 * growth. */
#define MAX_CONTACT_SIZE_ERROR 0.05f

static void derive(geli_body *body)
{
    geli_state *state = &body->state;
    body->params = geli_material_params_of(state);
    geli_set_inverse_masses(state, &body->params, body->skin_masses, body->workspace);
    for (uint32_t i = 0; i < state->shape->skin_count; i++) {
        body->skin_rest[i] = vec_scale(state->shape->rest[i], state->size);
        body->contact_rest[i] = vec_scale(state->shape->rest[i], state->contact_size);
    }
    body->valid_parts = 0;
    body->quiver_field.valid = false;
}

static void allocate_for_core(geli_body *body)
{
    const geli_shape *shape = body->state.shape;
    const geli_core *core = &shape->core;
    geli_arena *scratch = &body->scratch;
    uint32_t gradient_count =
        core->lattice.cell_count > shape->skin_count ? core->lattice.cell_count : shape->skin_count;
    body->skin_masses = geli_arena_alloc(scratch, shape->skin_count, sizeof *body->skin_masses);
    body->goals = geli_arena_alloc(scratch, shape->skin_count, sizeof *body->goals);
    body->workspace = geli_arena_alloc(scratch, 1, gel_spline_workspace_size(&core->lattice));
    body->gradients = geli_arena_alloc(scratch, gradient_count, sizeof *body->gradients);
    body->frames = geli_arena_alloc(scratch, shape->skin_count, sizeof *body->frames);
    body->clipped = geli_arena_alloc(scratch, shape->mesh->particle_count, sizeof *body->clipped);
    body->corners = geli_arena_alloc(scratch, core->corner_count, sizeof *body->corners);
    if (core->components.count > 0) {
        body->component = geli_arena_alloc(scratch, shape->slot_count, sizeof *body->component);
        body->component_rest = geli_arena_alloc(scratch, shape->slot_count, sizeof *body->component_rest);
    }
    if (body->params.material->membrane || !shape->mesh->closed || shape->mesh->flat)
        body->membrane = geli_make_membrane_plan(shape, scratch);
    body->membrane.has_edges = body->params.material->membrane;
}

static void allocate_for_rig(geli_body *body)
{
    const geli_shape *shape = body->state.shape;
    const gel_mesh *source = shape->key.source;
    geli_arena *scratch = &body->scratch;
    body->posing = (geli_posing){
        .workspace = geli_arena_alloc(scratch, 1, gel_pose_workspace_size(source->rig)),
        .positions = geli_arena_alloc(scratch, source->particle_count, sizeof(gel_vec3)),
        .turns = geli_arena_alloc(scratch, source->particle_count, sizeof(gel_matrix)),
        .goals = geli_arena_alloc(scratch, shape->slot_count, sizeof(gel_particle)),
        .rotations = geli_arena_alloc(scratch, shape->slot_count, sizeof(gel_matrix)),
        .frames = geli_arena_alloc(scratch, shape->skin_count, sizeof(gel_frame)),
    };
}

/* Takes over a state, and clears it if that is not complete or memory runs out. */
static geli_body *body_from_state(geli_state *state, bool complete)
{
    geli_body *body = !complete ? NULL : geli_allocate_zeroed(&state->arena.context, 1, sizeof *body);
    if (!body) {
        geli_state_clear(state);
        return NULL;
    }
    body->state = *state;
    const geli_shape *shape = state->shape;
    geli_arena *scratch = &body->scratch;
    *scratch = body->grading.arena = body->lines_arena = geli_arena_start(&state->arena.context);
    body->frame_start = geli_arena_alloc(scratch, shape->slot_count, sizeof *body->frame_start);
    body->start_velocities = geli_arena_alloc(scratch, (size_t)shape->core.components.count + 1, sizeof(gel_vec3));
    body->skin_rest = geli_arena_alloc(scratch, shape->skin_count, sizeof *body->skin_rest);
    body->contact_rest = geli_arena_alloc(scratch, shape->skin_count, sizeof *body->contact_rest);
    body->areas = geli_arena_alloc(scratch, shape->skin_count, sizeof *body->areas);
    body->positions = geli_arena_alloc(scratch, shape->mesh->particle_count, sizeof *body->positions);
    body->normals = geli_arena_alloc(scratch, shape->mesh->particle_count, sizeof *body->normals);
    body->params = geli_material_params_of(state);
    if (geli_has_core(shape))
        allocate_for_core(body);
    if (shape->key.source->rig)
        allocate_for_rig(body);
    if (shape->plate) {
        body->bend_scratch = geli_arena_alloc(scratch, shape->skin_count, 2 * sizeof *body->bend_scratch);
        body->bend_accelerations = geli_arena_alloc(scratch, shape->skin_count, sizeof *body->bend_accelerations);
    }
    if (scratch->failed) {
        geli_body_destroy(body);
        return NULL;
    }
    derive(body);
    return body;
}

geli_body *geli_body_create(const gel_context *context, const geli_state *settings, geli_shape *shape)
{
    geli_state state;
    return body_from_state(&state, geli_state_start(context, settings, shape, &state));
}

geli_body *geli_body_copy(const geli_state *source)
{
    geli_state state;
    return body_from_state(&state, geli_state_copy(source, &state));
}

void geli_body_destroy(geli_body *body)
{
    if (!body)
        return;
    gel_context context = body->scratch.context;
    geli_arena_clear(&body->scratch);
    geli_arena_clear(&body->grading.arena);
    geli_arena_clear(&body->lines_arena);
    geli_state_clear(&body->state);
    geli_free(&context, body);
}

void geli_body_place_at_start(geli_body *body)
{
    geli_state *state = &body->state;
    for (uint32_t i = 0; i < state->shape->slot_count; i++)
        state->particles[i] = (gel_particle){.position = geli_start_position(state, state->shape->rest[i])};
    state->dt = FRAME_SECONDS / (float)body->params.substeps;
    state->inflation = (geli_inflation){.level = 1, .volume_feedback = 1, .edge_scale = 1};
    state->shake = state->force = vec_all(0);
    for (uint32_t set = 0; set < state->pin_set_count; set++)
        state->pin_sets[set].mover = geli_mover_at(vec_all(0), vec_all(0));
    state->press = (geli_press){0};
    state->settling_frames = state->crushed_frames = state->knotted_looks = state->plane_contacts = 0;
    state->clip_frame = 0;
    state->mean_kinetic = 0;
    state->strained_substeps = state->substep_rises = 0;
    state->supported = state->recovered = state->untangled = state->was_crushed = state->tangled = false;
    body->valid_parts = 0;
}

void geli_body_refresh(geli_body *body)
{
    geli_state *state = &body->state;
    derive(body);
    gel_hold_pins(state->particles, state->pinning.fixed, state->pinning.fixed_count);
    state->bounds = gel_survey_particles(NULL, state->particles, state->shape->skin_count, NULL).bounds;
    state->sleep_timer = 0;
    state->posed_at = 0;
}

void geli_body_retune(geli_body *body)
{
    body->params = geli_material_params_of(&body->state);
    body->state.sleep_timer = 0;
    body->state.posed_at = 0;
}

/* It may bounce off at twice the speed. */
void geli_expect_push(geli_body *body, gel_box travel)
{
    geli_frame_notes *frame = &body->frame;
    travel = box_with(travel, vec_all(0));
    frame->push = box_union(frame->push, box_sum(travel, travel));
    frame->travel = max_f(frame->travel, box_longest(travel));
    frame->pushed = frame->driven = true;
}

void geli_note_support(geli_body *body, const geli_kinematic *motion)
{
    gel_rigid_move *sum = &body->frame.support.sum;
    gel_vec3 turn = kinematic_turn(motion), middle = vec_mix(motion->from.position, motion->to.position, 0.5f);
    gel_vec3 shift = vec_sub(motion->to.position, motion->from.position);
    sum->centre = box_centre(body->state.bounds);
    sum->move = vec_add(sum->move, vec_add(shift, vec_cross(turn, vec_sub(sum->centre, middle))));
    sum->turn = vec_add(sum->turn, turn);
    body->frame.support.count++;
}

gel_vec3 geli_body_base(const geli_body *body)
{
    gel_vec3 base = box_centre(body->state.bounds);
    base.y = body->state.bounds.low.y;
    return base;
}

void geli_body_scale(geli_body *body, gel_vec3 pivot, float factor)
{
    geli_state *state = &body->state;
    geli_pinning *pinning = &state->pinning;
    for (uint32_t i = 0; i < state->shape->slot_count; i++) {
        gel_particle *particle = &state->particles[i];
        particle->position = vec_sub(vec_mix(pivot, gel_particle_place(particle), factor), particle->move);
    }
    for (uint32_t i = 0; i < geli_held_count(pinning); i++) {
        *geli_held_target(pinning, i) = vec_mix(pivot, *geli_held_target(pinning, i), factor);
        pinning->homes[i] = vec_scale(pinning->homes[i], factor);
    }
    for (uint32_t set = 0; set < state->pin_set_count; set++) {
        geli_scale_mover(&state->pin_sets[set].mover, pivot, factor);
        state->tied_revisions[set] = 0;
    }
    state->size *= factor;
    if (fabsf(state->size / state->contact_size - 1) > MAX_CONTACT_SIZE_ERROR)
        state->contact_size = state->size;
    geli_body_refresh(body);
}

gel_spline_solid geli_body_solid(const geli_body *body, float dt)
{
    return (gel_spline_solid){dt,
                              body->state.shape->core.cell_size * body->state.size,
                              body->params.core_young,
                              body->params.core_poisson,
                              body->params.core_density,
                              false,
                              body->state.rests};
}

double geli_core_energy(const geli_body *body, const gel_context *context)
{
    gel_spline_solid solid = geli_body_solid(body, body->state.dt);
    return gel_measure_splines(context, geli_splines_of(body), geli_nodes(&body->state), &solid, NULL);
}

void geli_reserve_accelerations(geli_body *body)
{
    if (!body->accelerations)
        body->accelerations = geli_arena_alloc(&body->scratch, body->state.shape->skin_count, sizeof(gel_vec3));
}

gel_vec3 *geli_body_accelerations(geli_body *body)
{
    if (!body->plan.motion.accelerations)
        body->plan.motion.accelerations =
            memset(body->accelerations, 0, body->state.shape->skin_count * sizeof(gel_vec3));
    return body->accelerations;
}
