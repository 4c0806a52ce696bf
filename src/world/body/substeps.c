#include "world/body/substeps.h"

/* In cells: the furthest that a solid goes in a substep when it may hit something. The fastest wave that a substep can
 * carry goes about six times as far, and it must outrun the blow. */
#define MAX_TRAVEL 0.06f

/* Extra substeps may multiply the usual number by from 3 to 8, as far as this many cells times substeps allow. */
#define MAX_WORK 40000.0f

/* A change of substep jolts a load, which raises the need again. So the number is set this much above the need, grows
 * by at most this factor in a frame, and falls while the need is under this fraction of it. */
#define HEADROOM 1.15f
#define MAX_GROWTH 1.4f
#define RELEASE 0.4f

/* A need that comes back this often is a lasting load. The number then stays up, or its rise and fall would pump a
 * wobble. */
enum {
    LASTING_RISES = 16
};

/* The mean stretch of a shell's edges that is let pass; and the most particles times substeps that it may take. */
#define MAX_STRETCH 0.005f
#define MAX_SHELL_WORK 1.3e6f

/* Lines are used where a load needs over this many times the substeps that can be taken, and stand for at most this
 * many times as many. They never take the place of automatic substeps: with either, a substep that is long for its load
 * keeps up a faint flutter. */
#define MIN_LINES_WORTH 2.0f
#define MAX_LINES_WORTH 12.0f

/* In gaps between layers: the furthest that a shell goes in a substep, as far as this many times the usual allow. */
#define MAX_SHELL_TRAVEL 0.6f
#define MAX_SPEED_FACTOR 6.0f

/* Fewer substeps than it has are taken only while the need is under this fraction of them. */
#define SHELL_RELEASE 0.7f

enum {
    STRETCH_SAMPLES = 4000
};

static uint32_t within_limit(const geli_body *body, float substeps)
{
    float usual = (float)body->params.substeps;
    float limit = clamp(MAX_WORK / (float)body->state.shape->core.lattice.cell_count, 3 * usual, 8 * usual);
    return (uint32_t)ceilf(min_f(substeps, min_f(limit, GEL_MAX_AUTO_SUBSTEPS)));
}

static uint32_t solid_substeps(const geli_body *body, bool may_hit)
{
    const geli_state *state = &body->state;
    float for_speed = may_hit ? body->frame.travel / (MAX_TRAVEL * state->shape->core.cell_size * state->size) : 0;
    return within_limit(body, max_f(for_speed, (float)state->strained_substeps));
}

static float max_shell_substeps(const geli_state *state)
{
    return min_f(MAX_SHELL_WORK / (float)state->shape->skin_count, GEL_MAX_AUTO_SUBSTEPS);
}

/* Three sets of lines in turn would feed energy into triangles, as a single sweep does. */
static bool may_use_lines(const geli_state *state)
{
    return state->shape->key.structure == STRUCTURE_CLOTH && !state->shape->needs_symmetry &&
           !state->inflation.gas_on && !geli_plays(state);
}

float geli_line_gain(const geli_body *body, uint32_t substeps)
{
    float worth = min_f((float)body->state.strained_substeps / (float)substeps, MAX_LINES_WORTH);
    return may_use_lines(&body->state) && worth > MIN_LINES_WORTH ? worth * worth : 0;
}

static uint32_t shell_substeps(const geli_body *body, bool may_hit)
{
    const geli_state *state = &body->state;
    bool has_layers = (may_hit || geli_is_grabbed(state)) && body->params.def.self_collision;
    float for_speed = has_layers ? body->frame.travel / (MAX_SHELL_TRAVEL * geli_layer_gap(state)) : 0;
    for_speed = min_f(for_speed, min_f(max_shell_substeps(state), MAX_SPEED_FACTOR * (float)body->params.substeps));
    return (uint32_t)ceilf(max_f(for_speed, min_f((float)state->strained_substeps, max_shell_substeps(state))));
}

uint32_t geli_frame_substeps(const geli_body *body, const gel_world_def *world, bool may_hit)
{
    const geli_state *state = &body->state;
    uint32_t usual = geli_usual_substeps(body, world);
    if (world->substeps != GEL_AUTO)
        return usual;
    uint32_t needed = geli_has_core(state->shape) ? solid_substeps(body, may_hit) : shell_substeps(body, may_hit);
    return needed > usual ? needed : usual;
}

static float mean_stretch(const geli_body *body)
{
    const geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    float stretches = 0, lengths = FLT_MIN;
    for (size_t i = 0; i < shape->edge_count; i += shape->edge_count / STRETCH_SAMPLES | 1) {
        uint32_t a = shape->edges[2 * i], b = shape->edges[2 * i + 1];
        float rest = vec_distance(body->skin_rest[a], body->skin_rest[b]) * state->inflation.edge_scale;
        float length = vec_distance(gel_particle_place(&state->particles[a]), gel_particle_place(&state->particles[b]));
        stretches += max_f(length - rest, 0);
        lengths += rest;
    }
    return stretches / lengths;
}

/* One sweep makes an edge no stiffer than its particles' mass over the squared substep. So stretch falls with the
 * square of the substeps, until they are enough for the material's own stiffness. Lines count as the sweeps that they
 * stand for. */
static void review_shell(geli_body *body, const gel_world_def *world)
{
    geli_state *state = &body->state;
    float count = (float)state->shape->skin_count, held = (float)state->strained_substeps;
    float taken = (float)body->plan.substeps * sqrtf(max_f(body->plan.lines.gain, 1));
    float exact =
        FRAME_SECONDS * sqrtf(count / (body->params.mass * body->params.edge_compliance / state->max_stiffening));
    float limit = min_f(exact, max_shell_substeps(state) * (may_use_lines(state) ? MAX_LINES_WORTH : 1));
    float needed = min_f(taken * sqrtf(mean_stretch(body) / MAX_STRETCH), limit);
    if (needed > held && needed > (float)geli_usual_substeps(body, world))
        state->strained_substeps =
            (uint32_t)ceilf(min_f(min_f(HEADROOM * needed, MAX_GROWTH * max_f(taken, held)), limit));
    else if (needed < SHELL_RELEASE * held)
        state->strained_substeps--;
}

/* The jolt goes by the change in the substep's length, so many may go at once: as large a change as the last step down
 * to the usual number. */
static float released(float held, float usual, float needed)
{
    float gently = 1 / (1 / held + 1 / (usual * (usual + 1)));
    return min_f(max_f(gently, needed / RELEASE), held - 1);
}

void geli_review_substeps(geli_body *body, const gel_world_def *world)
{
    geli_state *state = &body->state;
    if (state->shape->plate && !state->inflation.gas_on && !geli_plays(state))
        review_shell(body, world);
    if (!geli_has_core(state->shape))
        return;
    float needed = (float)body->plan.substeps * gel_spline_substep_excess(geli_splines_of(body), body->workspace);
    float held = (float)state->strained_substeps, usual = (float)body->params.substeps;
    gel_spline_solid solid = geli_body_solid(body, state->dt);
    float unstrained = FRAME_SECONDS * sqrtf(state->max_stiffening) / gel_spline_max_dt(&solid);
    if (geli_is_flung(body) || body->frame.driven)
        state->substep_rises = 0;
    bool lasting = state->substep_rises == LASTING_RISES;
    if (needed > max_f(held, HEADROOM * usual)) {
        state->strained_substeps =
            within_limit(body, min_f(HEADROOM * needed, MAX_GROWTH * (float)body->plan.substeps));
        state->substep_rises += !lasting;
    } else if (held > 0 && !lasting && !(needed > max_f(RELEASE * held, HEADROOM * unstrained))) {
        state->strained_substeps = held > usual ? (uint32_t)released(held, usual, needed) : 0;
    }
}
