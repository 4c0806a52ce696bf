#include "world/effects/cell_rests.h"

#include "world/effects/inflation.h"
#include "world/effects/shake.h"

/* Of the strain past the yield, in a frame. */
#define FLOW_FRACTION 0.5f

/* Whether the cells may be anything but cubes by the end of this frame. */
static bool needs_rests(const geli_body *body)
{
    const geli_state *state = &body->state;
    return geli_has_core(state->shape) &&
           (state->rests || geli_is_shaken(state) || body->params.material->yield > 0 || geli_inflates_cells(state));
}

void geli_reserve_cell_rests(geli_body *body)
{
    geli_state *state = &body->state;
    uint32_t cells = state->shape->core.lattice.cell_count;
    if (!needs_rests(body))
        return;
    if (!body->strains)
        body->strains = geli_arena_alloc(&body->scratch, cells, sizeof *body->strains);
    if (!body->rest_goals)
        body->rest_goals = geli_arena_alloc(&body->scratch, cells, sizeof *body->rest_goals);
    if (!state->rests) {
        state->rests = geli_arena_alloc(&state->arena, cells, sizeof *state->rests);
        for (uint32_t i = 0; state->rests && i < cells; i++)
            state->rests[i] = (gel_cell_rest){symmetric_diagonal(1), 1, 0};
    }
    if (!state->plastic_strain && body->params.material->yield > 0) {
        state->plastic_strain = geli_arena_alloc(&state->arena, cells, sizeof *state->plastic_strain);
        for (uint32_t i = 0; state->plastic_strain && i < cells; i++)
            state->plastic_strain[i] = symmetric_diagonal(1);
    }
}

void geli_plan_cell_rests(geli_body *body, const gel_context *context, const gel_modes *modes, float puff_growth)
{
    const geli_state *state = &body->state;
    const geli_core *core = &state->shape->core;
    if (!state->rests)
        return;
    const gel_symmetric identity = symmetric_diagonal(1), rounding = geli_rounding_strain(body);
    bool shaken = geli_is_shaken(state);
    if (shaken)
        gel_shake_cells(context, modes, core->centres, core->outward, core->lattice.cell_count, body->strains);
    for (uint32_t i = 0; i < core->lattice.cell_count; i++) {
        gel_symmetric strain = shaken ? symmetric_add_scaled(rounding, body->strains[i], 1) : rounding;
        body->rest_goals[i] = gel_rest_shape(state->plastic_strain ? &state->plastic_strain[i] : &identity, &strain,
                                             geli_cell_growth(body, i) * puff_growth);
    }
    body->plan.rest_goals = body->rest_goals;
}

void geli_flow_plastically(geli_body *body, const gel_context *context)
{
    geli_state *state = &body->state;
    const geli_core *core = &state->shape->core;
    if (!state->plastic_strain)
        return;
    gel_spline_solid solid = geli_body_solid(body, state->dt);
    gel_measure_splines(context, geli_splines_of(body), geli_nodes(state), &solid, body->gradients);
    /* Inflation strains the cells against each other, and that strain must not become plastic. */
    gel_yield_cells(context, body->gradients, state->plastic_strain, core->lattice.cell_count,
                    body->params.material->yield * max_f(state->inflation.level, 1), FLOW_FRACTION);
}
