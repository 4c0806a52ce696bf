/* Works out what drives a body this frame: accelerations from modes and wind, and its cells' rest shapes. */
#include <string.h>

#include "world/body/body.h"

#define AIR_DENSITY 1.2f
#define GUSTS 0.45f

/* A mode that started at full strength would kick the body, and set loose parts drifting. */
#define FADE (1.0f / 20)

static bool has_modes(const geli_state *state)
{
    const gel_body_def *def = &state->def;
    return ((def->jiggle || def->puff || def->experiment) && def->strength > 0) || !vec_is_zero(state->modes);
}

static float fade(float level, bool on)
{
    return clamp(level + (on ? FADE : -FADE), 0, 1);
}

/* A flat solid has no thickness to strain, so it is shaken as a shell is. */
static bool shakes_by_force(const geli_body *body)
{
    return has_modes(&body->state) && (!geli_has_core(body->state.shape) || body->state.shape->mesh->flat);
}

/* Whether the cells may be anything but cubes by the end of this frame. */
static bool needs_rest_shapes(const geli_body *body)
{
    const geli_state *state = &body->state;
    return geli_has_core(state->shape) && (has_modes(state) || body->params.yield > 0 || state->def.inflate != 1 ||
                                           state->inflation.level != 1 || state->inflation.volume_feedback != 1);
}

static bool needs_tethers(const geli_body *body)
{
    const geli_state *state = &body->state;
    return body->params.def.material == GEL_MATERIAL_CLOTH && state->pinning.hold_count > 0 && state->def.tear == 0 &&
           !state->shape->untorn && state->inflation.level == 1;
}

static void provide_rest_shapes(geli_body *body)
{
    geli_state *state = &body->state;
    uint32_t cells = state->shape->core.lattice.cell_count;
    if (!body->strains)
        body->strains = geli_arena_alloc(&body->work, cells, sizeof *body->strains);
    if (!body->rest_goals)
        body->rest_goals = geli_arena_alloc(&body->work, cells, sizeof *body->rest_goals);
    if (!state->rests) {
        state->rests = geli_arena_alloc(&state->arena, cells, sizeof *state->rests);
        for (uint32_t i = 0; state->rests && i < cells; i++)
            state->rests[i] = (gel_cell_rest){symmetric_diagonal(1), 1, 0};
    }
    if (!state->plastic_strain && body->params.yield > 0) {
        state->plastic_strain = geli_arena_alloc(&state->arena, cells, sizeof *state->plastic_strain);
        for (uint32_t i = 0; state->plastic_strain && i < cells; i++)
            state->plastic_strain[i] = symmetric_diagonal(1);
    }
}

bool geli_provide_drive(geli_body *body, const gel_world_def *world)
{
    const geli_shape *shape = body->state.shape;
    if (!body->accelerations && (shakes_by_force(body) || !vec_is_zero(world->wind)))
        body->accelerations = geli_arena_alloc(&body->work, shape->slot_count, sizeof *body->accelerations);
    if (needs_rest_shapes(body) || body->state.rests)
        provide_rest_shapes(body);
    if (needs_tethers(body) && !body->tethers)
        body->tethers = geli_arena_alloc(&body->work, shape->skin_count, TETHERS_EACH * sizeof *body->tethers);
    bool provided = !body->work.failed && !body->state.arena.failed;
    body->work.failed = body->state.arena.failed = false;
    return provided && (!needs_tethers(body) || body->tethers_fresh || geli_make_tethers(body));
}

/* A free body is shaken about its own centre of mass, so that it does not wander off. */
static void shake(geli_body *body, const gel_context *context, const gel_modes *modes)
{
    const geli_state *state = &body->state;
    uint32_t count = state->shape->skin_count;
    if (modes->puff != 0)
        gel_find_areas(context, state->shape->face_batches, state->particles, body->areas);
    gel_shake_particles(context, modes, state->shape->rest, body->areas, count, body->accelerations);
    gel_vec3 force = vec_all(0);
    float mass = 0;
    for (uint32_t i = 0; state->pinning.pin_count == 0 && i < count; i++) {
        force = vec_add_scaled(force, body->accelerations[i], 1 / state->particles[i].inverse_mass);
        mass += 1 / state->particles[i].inverse_mass;
    }
    gel_vec3 mean = mass > 0 ? vec_scale(force, 1 / mass) : force;
    float length = state->size * (mass > 0 ? body->params.mass / mass : 1);
    for (uint32_t i = 0; i < count; i++)
        body->accelerations[i] = vec_scale(vec_sub(body->accelerations[i], mean), length);
}

static void plan_accelerations(geli_body *body, const geli_step_context *step, const gel_modes *modes)
{
    const geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    bool windy = !vec_is_zero(step->def->wind);
    if (!windy && !shakes_by_force(body))
        return;
    memset(body->accelerations, 0, shape->slot_count * sizeof *body->accelerations);
    body->plan.motion.accelerations = body->accelerations;
    if (shakes_by_force(body))
        shake(body, step->context, modes);
    if (windy) {
        bool encloses = shape->mesh->closed || (geli_has_core(shape) && !shape->mesh->flat);
        gel_wind wind = {modes->time, modes->seed,  step->def->wind, GUSTS, encloses ? AIR_DENSITY / 2 : AIR_DENSITY,
                         state->dt,   FRAME_SECONDS};
        gel_blow(&wind, state->particles, shape->skin.triangles, shape->skin.triangle_count, body->accelerations);
    }
}

static void plan_rest_shapes(geli_body *body, const gel_context *context, const gel_modes *modes, float puff_growth)
{
    const geli_state *state = &body->state;
    const geli_core *core = &state->shape->core;
    const gel_symmetric identity = symmetric_diagonal(1), rounding = geli_rounding_strain(body);
    bool shaken = has_modes(state);
    if (shaken)
        gel_shake_cells(context, modes, core->centres, core->outward, core->lattice.cell_count, body->strains);
    for (uint32_t i = 0; i < core->lattice.cell_count; i++) {
        gel_symmetric strain = shaken ? symmetric_add_scaled(rounding, body->strains[i], 1) : rounding;
        body->rest_goals[i] = gel_rest_shape(state->plastic_strain ? &state->plastic_strain[i] : &identity, &strain,
                                             geli_cell_growth(body, i) * puff_growth);
    }
    body->plan.reshaping = true;
}

void geli_plan_drive(geli_body *body, const geli_step_context *step)
{
    geli_state *state = &body->state;
    const gel_body_def *def = &state->def;
    if (def->strength > 0)
        state->modes = vec(fade(state->modes.x, def->jiggle), fade(state->modes.y, def->puff),
                           fade(state->modes.z, def->experiment));
    else
        state->modes = vec_all(0);
    gel_modes modes = {(double)(step->clock + 1) / GEL_FRAME_RATE, step->def->seed,
                       def->strength * ease(state->modes.x), def->strength * ease(state->modes.y),
                       def->strength * ease(state->modes.z)};
    float puff_growth = state->shape->mesh->flat ? 1 : gel_puff_growth(&modes);
    body->plan.tethered = needs_tethers(body);
    body->plan.driven |= has_modes(state) || (!vec_is_zero(step->def->wind) && !geli_has_core(state->shape));
    geli_plan_inflation(body, step->context, puff_growth);
    plan_accelerations(body, step, &modes);
    if (state->rests)
        plan_rest_shapes(body, step->context, &modes, puff_growth);
}
