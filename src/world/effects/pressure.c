#include "world/effects/pressure.h"

#include "world/effects/inflation.h"

/* In a frame the pressure goes this fraction of the way that is left. It starts at the skin's own weight, and rises by
 * at most this fraction of itself, so that a light skin is not blown out with a bang. */
#define APPROACH 0.15f
#define MAX_RISE 0.2f

/* The volume of a ball of unit area; and how many of those a skin may hold, which is at twice its rest lengths. */
#define BALL_VOLUME 0.094f
#define MAX_SWELLING 8.0f

/* The most that the pressure pushes in a substep, in edge lengths. Edges could not hold more. */
#define MAX_MOVE 0.05f

/* Tension across a wrinkle stiffens it, so a buckled edge gains this many times the pressure times the body's size. The
 * slack then goes into wrinkles that the mesh can show. */
#define WRINKLE_STIFFNESS 20.0f

void geli_plan_pressure(geli_body *body)
{
    geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    float before = state->inflation.pressure, goal = geli_is_pressurised(state) ? state->def.pressure : 0;
    float per_area = body->params.def.density * body->params.def.thickness;
    float now = before + min_f((goal - before) * APPROACH, MAX_RISE * (before + per_area * EARTH_GRAVITY));
    state->inflation.pressure = now = fabsf(goal - now) < 1e-3f * max_f(goal, 1) || geli_has_burst(state) ? goal : now;
    body->frame.driven |= now != before;

    float limit = per_area * MAX_MOVE * shape->spacing * state->size / (state->dt * state->dt);
    float area = shape->area * state->size * state->size;
    body->plan.pressure = (geli_ramp){min_f(before, limit), min_f(now, limit)};
    body->plan.buckling.stiffness += WRINKLE_STIFFNESS * now * state->size;
    body->plan.conserve_spin |= now > 0 && !geli_is_anchored(state);
    body->plan.max_volume = MAX_SWELLING * BALL_VOLUME * area * sqrtf(area);
}
