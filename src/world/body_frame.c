#include "world/body_frame.h"

#include "world/body/pin_sets.h"
#include "world/body/pins.h"
#include "world/body/rest.h"
#include "world/body/substeps.h"
#include "world/effects/aerodynamics.h"
#include "world/effects/bending.h"
#include "world/effects/cell_rests.h"
#include "world/effects/crushing.h"
#include "world/effects/damping.h"
#include "world/effects/fields.h"
#include "world/effects/floor.h"
#include "world/effects/following.h"
#include "world/effects/grab.h"
#include "world/effects/imperfection.h"
#include "world/effects/inflation.h"
#include "world/effects/knots.h"
#include "world/effects/press.h"
#include "world/effects/pressure.h"
#include "world/effects/quiver.h"
#include "world/effects/settling.h"
#include "world/effects/shake.h"
#include "world/effects/taut_lines.h"
#include "world/substep/substep.h"

/* In body sizes: how far its own springs may take it in a frame, and how far a grab, a press or settling may. */
#define SPRING_MARGIN 0.02f
#define FORCED_MARGIN 0.2f

/* m. Past this, squares of distances overflow. */
#define MAX_COORDINATE 1e15f

static void expect_obstacles(geli_body *body, const geli_obstacle_input *obstacles, uint32_t count)
{
    for (const geli_obstacle_input *obstacle = obstacles; obstacle < obstacles + count; obstacle++) {
        gel_box reach = box_sum(body->frame.reach, body->frame.push);
        if (obstacle->moves && box_overlaps(obstacle->reach, reach))
            geli_expect_push(body, obstacle->ways ? obstacle->travel
                                                  : geli_kinematic_travel(&obstacle->motion,
                                                                          box_intersection(obstacle->reach, reach)));
    }
}

void geli_begin_frame(geli_body *body, const geli_step_context *step, const geli_obstacle_input *obstacles,
                      uint32_t obstacle_count)
{
    geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    body->timer.on = step->def->profile;
    geli_timer_start(&body->timer);
    gel_survey skin = gel_survey_particles(step->context, state->particles, shape->skin_count, body->frame_start);
    gel_survey_particles(step->context, state->particles + shape->skin_count, shape->slot_count - shape->skin_count,
                         body->frame_start + shape->skin_count);

    /* Its fastest particles may keep their speed, or be thrown back by a third of it. */
    gel_vec3 fall = vec_scale(step->def->gravity, FRAME_SECONDS * FRAME_SECONDS);
    gel_vec3 low = vec_add(vec_scale(skin.moves.low, FRAME_SECONDS / state->dt), vec_min(fall, vec_all(0)));
    gel_vec3 high = vec_add(vec_scale(skin.moves.high, FRAME_SECONDS / state->dt), vec_max(fall, vec_all(0)));
    gel_box sweep = box_with((gel_box){low, high}, vec_all(0));
    gel_box swept = {vec_add(skin.bounds.low, sweep.low), vec_add(skin.bounds.high, sweep.high)};
    bool forced = geli_is_grabbed(state) || geli_is_pressed(state) || state->settling_frames > 0;
    float margin = box_longest(sweep) / 3 + state->size * (forced ? FORCED_MARGIN : SPRING_MARGIN);
    float drift = geli_field_strength(body, step->def) * FRAME_SECONDS * FRAME_SECONDS;
    body->frame = (geli_frame_notes){
        .reach = box_widen(swept, margin), .travel = box_longest(sweep), .push = {vec_all(-drift), vec_all(drift)}};
    geli_begin_pins(body);
    geli_expect_clip(body);
    expect_obstacles(body, obstacles, obstacle_count);
    body->frame.reach = box_sum(body->frame.reach, body->frame.push);
    geli_timer_lap(&body->timer, GEL_STAGE_OTHER);
}

bool geli_reserve_frame(geli_body *body, const gel_world_def *world)
{
    geli_settle_default_pins(body);
    geli_reserve_shake(body);
    geli_reserve_wind(body, world);
    geli_reserve_fields(body, world);
    geli_reserve_cell_rests(body);
    geli_reserve_rest(body);
    bool reserved = geli_reserve_quiver(body) && geli_reserve_bending(body, world) && geli_reserve_lines(body, world) &&
                    !body->scratch.failed && !body->state.arena.failed;
    body->scratch.failed = body->state.arena.failed = false; /* so that a later step can try again */
    return reserved;
}

/* The plan of a body that no effect acts on. */
static geli_plan plain_plan(geli_body *body, const gel_world_def *world, uint32_t substeps)
{
    const geli_state *state = &body->state;
    float drag = world->damping == GEL_AUTO ? body->params.material->drag : world->damping;
    return (geli_plan){.shape = state->shape,
                       .particles = state->particles,
                       .size = state->size,
                       .substeps = substeps,
                       .motion = {state->dt, world->gravity, drag, NULL},
                       .edges = geli_edges_of(body),
                       .trusses = body->grading.trusses ? body->grading.trusses : state->shape->trusses,
                       .edge_scale = geli_constant(1),
                       .edge_compliance = geli_edge_compliance(state, &body->params, state->dt),
                       .buckling = body->params.buckling,
                       .solid = geli_body_solid(body, state->dt),
                       .splines = geli_splines_of(body),
                       .rests = state->rests,
                       .skin_masses = body->skin_masses,
                       .goals = body->goals,
                       .workspace = body->workspace,
                       .membrane = body->membrane,
                       .areas = body->areas,
                       .plane_sums = world->record_contacts ? &body->frame.plane_sums : NULL};
}

static void plan_effects(geli_body *body, const geli_step_context *step)
{
    geli_plan_settling(body, step->def);
    geli_plan_crushing(body);
    geli_plan_following(body);
    geli_plan_damping(body);
    geli_plan_bending(body);
    geli_plan_lines(body);
    geli_seed_buckling(body, step);

    gel_modes modes = geli_plan_shake(body, step);
    float puff_growth = geli_puff_growth(body, &modes);
    geli_plan_wind(body, step);
    geli_plan_fields(body, step);
    geli_plan_inflation(body, step->context, puff_growth);
    geli_plan_pressure(body);
    geli_plan_cell_rests(body, step->context, &modes, puff_growth);
    geli_plan_quiver(body, step, &modes);

    /* Of each pair the second has the last word: pins over a grab, and the floor over the plate. */
    geli_plan_grab(body);
    geli_plan_pins(body);
    geli_plan_press(body, step->def);
    geli_plan_floor(body, step->def);

    body->plan.motion.damping += body->frame.extra_drag;
}

void geli_plan_frame(geli_body *body, const geli_step_context *step, uint32_t substeps)
{
    geli_state *state = &body->state;
    geli_timer_start(&body->timer);
    float dt = FRAME_SECONDS / (float)substeps;
    if (dt != state->dt)
        gel_change_moves(state->particles, state->shape->slot_count, dt / state->dt, vec_all(0));
    state->dt = dt;
    body->valid_parts = 0; /* whether a view was taken must not affect the step */
    body->plan = plain_plan(body, step->def, substeps);
    plan_effects(body, step);
    geli_timer_lap(&body->timer, GEL_STAGE_OTHER);
}

void geli_begin_substep(geli_body *body, const geli_step_context *step, uint32_t substep)
{
    geli_remove_quiver(body, substep);
    geli_solve_constraints(step->context, &body->plan, substep, &body->timer);
    geli_restore_quiver(body, substep);
}

/* Returns the most particles that have touched the planes in this substep. */
static uint32_t meet_planes(geli_body *body, const geli_step_context *step, uint32_t substep)
{
    geli_plane_touch touching = geli_collide_planes(step->context, &body->plan, substep, &body->timer);
    body->frame.touched_planes |= touching.planes;
    return touching.particles > body->frame.supported_count ? touching.particles : body->frame.supported_count;
}

void geli_support_shell(geli_body *body, const geli_step_context *step, uint32_t substep)
{
    if (!geli_has_core(body->state.shape))
        body->frame.supported_count = meet_planes(body, step, substep);
}

void geli_end_substep(geli_body *body, const geli_step_context *step, uint32_t substep)
{
    body->state.plane_contacts = meet_planes(body, step, substep);
    body->frame.supported_count = 0;
    body->frame.grounded |= body->state.plane_contacts > 0;
}

/* False if the body has turned non-finite. */
static bool update_bounds(geli_state *state, const gel_context *context)
{
    const geli_shape *shape = state->shape;
    gel_survey skin = gel_survey_particles(context, state->particles, shape->skin_count, NULL);
    gel_survey core = gel_survey_particles(context, state->particles + shape->skin_count,
                                           shape->slot_count - shape->skin_count, NULL);
    state->bounds = skin.bounds;
    return skin.finite && core.finite && vec_within(skin.bounds.low, MAX_COORDINATE) &&
           vec_within(skin.bounds.high, MAX_COORDINATE);
}

/* Puts it back where it began the frame, at rest. */
static void recover(geli_body *body)
{
    geli_state *state = &body->state;
    for (uint32_t i = 0; i < state->shape->slot_count; i++)
        state->particles[i] = (gel_particle){.position = body->frame_start[i]};
    geli_grab_release(state);
    geli_restart_gas(&state->inflation);
    geli_body_refresh(body);
}

void geli_end_frame(geli_body *body, const geli_step_context *step)
{
    geli_state *state = &body->state;
    geli_timer_start(&body->timer);
    body->valid_parts = 0;
    state->supported |= body->frame.grounded;
    for (uint32_t i = 0; i < body->plan.plane_count; i++)
        if (body->frame.touched_planes >> i & 1)
            geli_note_support(body, &body->plan.planes[i].motion);
    geli_end_settling(body);
    geli_end_press(body);
    if (!geli_plays(state)) /* its springs damp it, relative to the clip */
        geli_damp(body, step->def);

    state->recovered = !update_bounds(state, step->context);
    if (state->recovered)
        recover(body);
    geli_end_pins(body);
    if (state->recovered)
        return;
    geli_review_substeps(body, step->def);
    geli_review_crushing(body, step->context);
    geli_review_knots(body, step);
    if (!geli_plays(state))
        geli_flow_plastically(body, step->context);
    geli_update_sleep_timer(body);
    geli_timer_lap(&body->timer, GEL_STAGE_OTHER);
}
