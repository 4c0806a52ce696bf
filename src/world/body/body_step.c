/* One body's frame, as a list of public stages. */
#include "base/clock.h"
#include "base/quad.h"
#include "world/body/body.h"

/* Bends are far softer than edges, so they act on one substep in this many, that much harder. */
enum {
    BEND_STRIDE = 4
};

/* 1/s: drag while the hand holds a body, and at the start of settling. */
#define HELD_DRAG 3.0f
#define SETTLING_DRAG 0.15f

/* m/s at which a body that finds itself under the floor comes up. */
#define FLOOR_RECOVERY 1.0f

/* A body is calm while its particles move under this many body sizes in a frame. With nothing to hold it, it is more
 * likely drifting slowly than at rest, so the limit is far lower. */
#define CALM_MOVE 3e-5f
#define CALM_MOVE_ADRIFT 1e-6f

/* A few may move this many times as far, where a load shifts to and fro between two faces. */
#define CALM_FLICKER 25.0f

/* The most that gas pushes in a substep, in edge lengths, for each multiple of the rest volume. An edge counts as
 * at most the second, in body sizes. */
#define GAS_MOVE 0.05f
#define GAS_EDGE 0.1f

#define GAS_MIN_AREA 0.2f /* of a particle's share at rest */

#define YIELD_SHARE 0.5f

/* Past this, squares of distances overflow. */
#define FARTHEST 1e15f

static void start_lap(geli_body *body, const geli_step_context *step)
{
    if (step->def->profile)
        body->lap_start = seconds_now();
}

static void end_lap(geli_body *body, const geli_step_context *step, gel_stage stage)
{
    if (!step->def->profile)
        return;
    double now = seconds_now();
    body->stage_seconds[stage] += now - body->lap_start;
    body->lap_start = now;
}

void geli_begin_frame(geli_body *body, const geli_step_context *step)
{
    geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    start_lap(body, step);
    gel_survey skin = gel_survey_particles(step->context, state->particles, shape->skin_count, body->frame_start);
    gel_survey_particles(step->context, state->particles + shape->skin_count, shape->slot_count - shape->skin_count,
                         body->frame_start + shape->skin_count);

    /* Its fastest particles may keep their speed, or be thrown back by a third of it. The margin is for its own
     * springs. */
    gel_vec3 fall = vec_scale(step->def->gravity, FRAME_SECONDS * FRAME_SECONDS);
    gel_vec3 low = vec_add(vec_scale(skin.moves.low, FRAME_SECONDS / state->dt), vec_min(fall, vec_all(0)));
    gel_vec3 high = vec_add(vec_scale(skin.moves.high, FRAME_SECONDS / state->dt), vec_max(fall, vec_all(0)));
    gel_box sweep = box_with((gel_box){low, high}, vec_all(0));
    bool forced = state->grab.slot_count > 0 || state->plate.frames_left > 0 || state->settling_frames > 0;
    float margin = box_longest(sweep) / 3 + state->size * (forced ? 0.2f : 0.02f);
    body->plan =
        (geli_plan){.reach = box_widen(
                        (gel_box){vec_add(skin.bounds.low, sweep.low), vec_add(skin.bounds.high, sweep.high)}, margin)};
    end_lap(body, step, GEL_STAGE_OTHER);
}

void geli_plan_frame(geli_body *body, const geli_step_context *step, uint32_t substeps)
{
    geli_state *state = &body->state;
    const gel_world_def *world = step->def;
    geli_plan *plan = &body->plan;
    start_lap(body, step);
    float dt = FRAME_SECONDS / (float)substeps;
    if (dt != state->dt)
        gel_change_moves(state->particles, state->shape->slot_count, dt / state->dt, vec_all(0));
    state->dt = dt;
    body->fresh_parts = 0; /* whether a view was taken must not affect the step */

    float drag = world->damping == GEL_AUTO ? body->params.drag : world->damping,
          settling = (float)state->settling_frames;
    drag += (state->grab.slot_count ? HELD_DRAG : 0) + SETTLING_DRAG * settling * settling;
    plan->substeps = substeps;
    plan->motion = (gel_motion){dt, world->gravity, drag, NULL};
    plan->near_floor = world->floor && plan->reach.low.y < 0.1f * state->size;
    plan->driven = state->settling_frames > 0;
    if (state->settling_frames > 0 && geli_has_core(state->shape) && body->params.yield == 0)
        geli_unfold(body, world->floor);
    geli_plan_damping(body);
    geli_plan_drive(body, step);
    geli_plan_plate(body, world);
    geli_plan_hand(body);
    end_lap(body, step, GEL_STAGE_OTHER);
}

static float progress_after(const geli_body *body, uint32_t substep)
{
    return (float)(substep + 1) / (float)body->plan.substeps;
}

/* Rest shapes move a little each substep: a jump each frame would make a stiff body ring. */
static void move_rest_shapes(geli_body *body, uint32_t substep)
{
    float share = 1 / (float)(body->plan.substeps - substep);
    char *rests = (char *)body->state.rests;
    const char *goals = (const char *)body->rest_goals;
    for (size_t at = 0; at < body->state.shape->core.lattice.cell_count * sizeof(gel_cell_rest); at += sizeof(quad))
        quad_store(rests + at, quad_load(rests + at) * (1 - share) + quad_load(goals + at) * share);
}

static gel_tuning edge_tuning(const geli_body *body, uint32_t substep)
{
    const geli_state *state = &body->state;
    float from = body->plan.edge_scale_from,
          scale = from + (state->inflation.edge_scale - from) * progress_after(body, substep);
    return (gel_tuning){state->dt, state->size * scale, body->params.edge_compliance, state->shape->needs_symmetry};
}

static void solve_cloth(geli_body *body, const gel_context *context, uint32_t substep)
{
    geli_state *state = &body->state;
    if (state->shape->bend_batches && substep % BEND_STRIDE == 0) {
        uint32_t acting = (body->plan.substeps + BEND_STRIDE - 1) / BEND_STRIDE;
        gel_tuning tuning = edge_tuning(body, substep);
        tuning.compliance = body->params.bend_compliance * (float)acting / (float)body->plan.substeps;
        gel_solve_bends(context, state->shape->bend_batches, state->particles, &tuning);
    }
    if (body->plan.tethered)
        gel_solve_tethers(context, state->particles, body->tethers, state->shape->skin_count, TETHERS_EACH);
}

static void solve_core(geli_body *body, const gel_context *context, uint32_t substep)
{
    geli_state *state = &body->state;
    if (body->plan.reshaping)
        move_rest_shapes(body, substep);
    gel_solid solid = geli_body_solid(body, state->dt);
    gel_solve_cells(context, state->shape->core.batches, state->particles, &solid);
    geli_solve_bond_groups(body, edge_tuning(body, substep).length);
}

static void solve_gas(geli_body *body, const gel_context *context, uint32_t substep)
{
    geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    float volume = body->plan.gas_from + (state->inflation.gas - body->plan.gas_from) * progress_after(body, substep);
    gel_gas gas = {volume * state->size * state->size * state->size,
                   GAS_MOVE * min_f(shape->spacing, GAS_EDGE) * state->size * max_f(state->inflation.level, 1),
                   GAS_MIN_AREA * shape->area * state->size * state->size / (float)shape->skin_count};
    gel_find_areas(context, shape->face_batches, state->particles, body->areas);
    gel_cap_holes(shape->skin.rims, shape->skin.rim_count, state->particles, body->areas);
    gel_solve_gas(context, state->particles, body->areas, shape->skin_count, &gas);
}

void geli_solve_inside(geli_body *body, const geli_step_context *step, uint32_t substep)
{
    geli_state *state = &body->state;
    start_lap(body, step);
    const geli_shape *shape = state->shape;
    gel_tuning tuning = edge_tuning(body, substep);
    gel_vec3 spin = vec_all(0);
    if (body->plan.prestressed) {
        gel_integrate(step->context, state->particles, shape->slot_count, &body->plan.motion);
        spin = gel_find_rigid_motion(state->particles, shape->slot_count).spin;
        gel_solve_edges(step->context, shape->edge_batches, state->particles, &tuning);
    } else {
        gel_integrate_edges(step->context, shape->edge_batches, state->particles, &body->plan.motion, &tuning);
    }
    solve_cloth(body, step->context, substep);
    end_lap(body, step, GEL_STAGE_EDGES);
    if (geli_has_core(state->shape)) {
        solve_core(body, step->context, substep);
        end_lap(body, step, GEL_STAGE_CORE);
    }
    if (state->inflation.gas_on) {
        solve_gas(body, step->context, substep);
        end_lap(body, step, GEL_STAGE_VOLUME);
    }
    if (body->plan.prestressed)
        gel_restore_spin(state->particles, shape->slot_count, spin);
    if (state->grab.slot_count)
        geli_pull(body, progress_after(body, substep));
    gel_solve_anchors(state->particles, state->pinning.anchors, state->pinning.anchor_count, state->dt);
}

void geli_solve_bounds(geli_body *body, const geli_step_context *step, uint32_t substep)
{
    geli_state *state = &body->state;
    start_lap(body, step);
    state->touching = state->plate.frames_left ? geli_press(body, step->context, progress_after(body, substep)) : 0;
    if (body->plan.near_floor) {
        gel_plane floor = {vec(0, 1, 0), 0, body->params.def.friction, FLOOR_RECOVERY * state->dt};
        state->touching += gel_collide_plane(step->context, state->particles, state->shape->skin_count, &floor);
    }
    body->plan.grounded |= state->touching > 0;
    end_lap(body, step, GEL_STAGE_CONTACTS);
}

static void recover(geli_body *body)
{
    geli_state *state = &body->state;
    for (uint32_t i = 0; i < state->shape->slot_count; i++)
        state->particles[i] = (gel_particle){.position = body->frame_start[i]};
    state->grab.slot_count = 0;
    state->inflation.gas_on = false;
    state->inflation.gas = 0;
    geli_body_refresh(body);
}

static bool stayed_calm(const geli_body *body)
{
    const geli_state *state = &body->state;
    float limit = state->size * (state->supported || state->pinning.pin_count ? CALM_MOVE : CALM_MOVE_ADRIFT);
    float most = limit * (state->supported ? CALM_FLICKER : 1), sum = 0;
    for (uint32_t i = 0; i < state->shape->skin_count; i++) {
        float squared = vec_distance_squared(gel_particle_place(&state->particles[i]), body->frame_start[i]);
        if (squared > most * most)
            return false;
        sum += squared;
    }
    return sum <= limit * limit * (float)state->shape->skin_count;
}

void geli_end_frame(geli_body *body, const geli_step_context *step)
{
    geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    start_lap(body, step);
    body->fresh_parts = 0;
    state->supported |= body->plan.grounded;
    state->settling_frames -= state->settling_frames > 0;
    state->plate.frames_left -= state->plate.frames_left > 0;

    geli_damp(body, step->def);
    geli_wear_bonds(body);

    gel_survey skin = gel_survey_particles(step->context, state->particles, shape->skin_count, NULL);
    gel_survey core = gel_survey_particles(step->context, state->particles + shape->skin_count,
                                           shape->slot_count - shape->skin_count, NULL);
    state->recovered = !skin.finite || !core.finite || !vec_within(skin.bounds.low, FARTHEST) ||
                       !vec_within(skin.bounds.high, FARTHEST);
    if (state->recovered) {
        recover(body);
        return;
    }
    state->bounds = skin.bounds;
    if (state->plastic_strain) {
        gel_find_gradients(step->context, &shape->core.lattice, state->particles, shape->core.cell_size * state->size,
                           body->gradients);
        /* Inflation strains the cells against each other, and must not flow away as dents. */
        gel_yield_cells(step->context, body->gradients, state->plastic_strain, shape->core.lattice.cell_count,
                        body->params.yield * max_f(state->inflation.level, 1), YIELD_SHARE);
    }
    state->sleep_timer =
        !body->plan.driven && stayed_calm(body) ? state->sleep_timer + (state->sleep_timer < UINT16_MAX) : 0;
    end_lap(body, step, GEL_STAGE_OTHER);
}
