#include "world/effects/inflation.h"

#include "world/body/surface.h"

/* In a frame, the level goes this fraction of the way that is left, and at most this fraction of itself. Together they
 * take about a second. */
#define APPROACH 0.12f
#define MAX_CHANGE 0.05f

/* Slower than the wobble dies away, or the feedback would feed it. */
#define FEEDBACK_RATE 0.04f

/* Up to this, the feedback only makes up for the corners that a skin cuts. */
#define USUAL_FEEDBACK 1.1f

/* The most that gas pushes in a substep, in edge lengths, for each multiple of the rest volume; and the longest edge,
 * in body sizes, that counts. */
#define GAS_MAX_MOVE 0.05f
#define GAS_MAX_EDGE 0.1f

#define GAS_MIN_AREA 0.2f /* of a particle's mean area at rest */

#define ROUNDING 3.0f /* the strain for each unit of thinness, at full inflation */

/* The gas lasts this long after the first tear, and rips it wide open. */
enum {
    BURST_FRAMES = 10
};

static float approach(float value, float goal, float scale)
{
    if (fabsf(goal - value) < 1e-3f * scale)
        return goal;
    return value + clamp((goal - value) * APPROACH, -MAX_CHANGE * scale, MAX_CHANGE * scale);
}

/* What a flat model counts as holding, in body units. */
static float nominal_volume(const geli_shape *shape)
{
    return 0.02f * shape->area * sqrtf(shape->area);
}

/* Flat, or so nearly that its own volume is no guide. */
static bool is_flat(const geli_shape *shape)
{
    return shape->mesh->flat || (!shape->mesh->closed && shape->skin.volume < 0.05f * nominal_volume(shape));
}

static float cube(float value)
{
    return value * value * value;
}

/* The volume as a multiple of that at rest, measured on the drawn surface where that is cheap. */
static float volume_ratio(geli_body *body, const gel_context *context)
{
    const geli_shape *shape = body->state.shape;
    if (shape->drawn.volume > 0)
        return geli_capped_volume(&shape->drawn, geli_body_positions(body, context)) / cube(body->state.size) /
               shape->drawn.volume;
    return shape->skin.volume > 0 ? geli_skin_volume(body, context) / cube(body->state.size) / shape->skin.volume
                                  : body->state.inflation.level;
}

/* A solid is measured against the level, and a shell against its gas, which may still be filling it. */
static void update_feedback(geli_body *body, const gel_context *context)
{
    geli_inflation *inflation = &body->state.inflation;
    bool solid = geli_has_core(body->state.shape), filling = inflation->gas_on && inflation->gas > 0;
    if (inflation->level == 1 || is_flat(body->state.shape) || !(solid || filling)) {
        inflation->volume_feedback = approach(inflation->volume_feedback, 1, 1);
        return;
    }
    float reached = solid ? volume_ratio(body, context) / inflation->level
                          : geli_skin_volume(body, context) / cube(body->state.size) / inflation->gas;
    float error = clamp(1 - reached, -0.5f, 0.5f);
    if (fabsf(error) > 1e-3f)
        inflation->volume_feedback = clamp(inflation->volume_feedback * (1 + FEEDBACK_RATE * error), 0.6f, 1.8f);
}

/* The gas starts from whatever the shell holds now, so a collapsed one fills smoothly. */
static void update_gas(geli_body *body, const gel_context *context, float puff_growth)
{
    const geli_shape *shape = body->state.shape;
    geli_inflation *inflation = &body->state.inflation;
    bool flat = is_flat(shape), inflated = inflation->level != 1;
    bool sealed = body->params.material->holds_gas && body->state.def.pressure == GEL_AUTO;
    bool wanted = flat ? inflation->level > 1 : sealed || (inflated && !geli_has_core(shape));
    wanted = wanted && inflation->torn_frames < BURST_FRAMES && shape->skin.triangle_count > 0;
    if (wanted && !inflation->gas_on)
        inflation->gas = geli_skin_volume(body, context) / cube(body->state.size);
    body->plan.gas_volume.from = inflation->gas;
    inflation->gas_on = wanted;
    if (!wanted)
        return;
    float volume_feedback = geli_has_core(shape) ? inflation->volume_feedback : 1;
    float goal =
        (flat ? nominal_volume(shape) : shape->skin.volume) * inflation->level * volume_feedback * cube(puff_growth);
    float max_change = 1.5f * MAX_CHANGE * max_f(goal, fabsf(inflation->gas));
    inflation->gas += clamp(goal - inflation->gas, -max_change, max_change);
}

/* Edges grow a little less than the volume asks, and the gas stretches them the rest of the way, which rounds a shell.
 * A membrane's grow far less. Where the gas cannot make up the rest, the feedback lengthens them. */
static float edge_growth(const geli_body *body)
{
    const geli_shape *shape = body->state.shape;
    float level = body->state.inflation.level, growth = cube_root(level);
    if (level == 1)
        return 1;
    if (is_flat(shape)) /* a dome's height is about 2.2 times its volume over its area */
        return level > 1 ? 1 + 0.003f * level * level / (1 + 0.04f * level) : 1;
    bool membrane = body->params.material->membrane, solid = geli_has_core(shape);
    if (level < 1)
        return membrane || solid ? growth : 1 + (growth - 1) * 0.6f;
    if (solid && !membrane)
        return growth;
    float lengthening = max_f(body->state.inflation.volume_feedback / (solid ? USUAL_FEEDBACK : 1), 1);
    return min_f((1 + (growth - 1) * (membrane ? 0.25f : 0.85f)) * lengthening, growth);
}

static void plan_gas(geli_body *body)
{
    const geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    geli_plan *plan = &body->plan;
    plan->has_gas = true;
    plan->gas_volume.to = state->inflation.gas;
    plan->gas.max_move =
        GAS_MAX_MOVE * min_f(shape->spacing, GAS_MAX_EDGE) * state->size * max_f(state->inflation.level, 1);
    plan->gas.least_area = GAS_MIN_AREA * shape->area * state->size * state->size / (float)shape->skin_count;
}

void geli_plan_inflation(geli_body *body, const gel_context *context, float puff_growth)
{
    geli_inflation *inflation = &body->state.inflation;
    inflation->torn_frames += body->state.shape->untorn && inflation->torn_frames < BURST_FRAMES;
    bool torn = inflation->torn_frames == BURST_FRAMES;
    float before = inflation->level;
    update_feedback(body, context);
    inflation->level = approach(before, torn ? 1 : body->state.def.inflate, before);
    update_gas(body, context, puff_growth);
    if (inflation->gas_on)
        plan_gas(body);
    body->plan.edge_scale = (geli_ramp){inflation->edge_scale, edge_growth(body) * puff_growth};
    inflation->edge_scale = body->plan.edge_scale.to;
    /* A shell's edges and gas are strained against each other, which would set a free one spinning. */
    body->plan.conserve_spin = inflation->level != 1 && !geli_is_anchored(&body->state) && !geli_plays(&body->state);
    body->frame.driven |= inflation->level != before;
}

bool geli_has_burst(const geli_state *state)
{
    return state->inflation.torn_frames == BURST_FRAMES;
}

bool geli_is_pressurised(const geli_state *state)
{
    return state->def.pressure != GEL_AUTO && !geli_has_core(state->shape) && !geli_has_burst(state);
}

void geli_restart_gas(geli_inflation *inflation)
{
    inflation->gas_on = false;
    inflation->gas = 0;
}

bool geli_inflates_cells(const geli_state *state)
{
    return state->def.inflate != 1 || state->inflation.level != 1 || state->inflation.volume_feedback != 1;
}

float geli_cell_growth(const geli_body *body, uint32_t cell)
{
    const geli_shape *shape = body->state.shape;
    float volume = body->state.inflation.level * body->state.inflation.volume_feedback;
    if (volume == 1)
        return 1;
    if (is_flat(shape))
        return edge_growth(body);
    return cube_root(volume > 1 ? 1 + (volume - 1) * shape->core.swell[cell] : volume);
}

/* A body swells most across its thin directions, so a pillow plumps up and a rod fattens. */
gel_symmetric geli_rounding_strain(const geli_body *body)
{
    float level = body->state.inflation.level;
    bool rounds = level > 1 && !is_flat(body->state.shape);
    return symmetric_scale(body->state.shape->core.thinness, rounds ? ROUNDING * (1 - 1 / cube_root(level)) : 0);
}
