#include "world/effects/aerodynamics.h"

#include <gelatin/forces.h>

#define AIR_DENSITY 1.2f /* kg/m³ */
#define GUSTS 0.45f      /* as a fraction of the mean wind */

void geli_reserve_wind(geli_body *body, const gel_world_def *world)
{
    if (!vec_is_zero(world->wind))
        geli_reserve_accelerations(body);
}

void geli_plan_wind(geli_body *body, const geli_step_context *step)
{
    const geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    if (vec_is_zero(step->def->wind))
        return;
    body->frame.driven |= !geli_has_core(shape);
    bool one_sided = shape->mesh->closed || (geli_has_core(shape) && !shape->mesh->flat);
    gel_wind wind = {.time = geli_step_time(step),
                     .seed = step->def->seed,
                     .velocity = step->def->wind,
                     .gusts = GUSTS,
                     .density = one_sided ? AIR_DENSITY / 2 : AIR_DENSITY,
                     .dt = state->dt,
                     .duration = FRAME_SECONDS};
    gel_blow(&wind, state->particles, shape->skin.triangles, shape->skin.triangle_count, geli_body_accelerations(body));
}
