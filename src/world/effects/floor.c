#include "world/effects/floor.h"

/* m/s at which a body that finds itself under the floor comes up. */
#define RECOVERY_SPEED 1.0f

bool geli_is_near_floor(const geli_body *body, const gel_world_def *world)
{
    return world->floor && body->frame.reach.low.y < 0.1f * body->state.size;
}

void geli_plan_floor(geli_body *body, const gel_world_def *world)
{
    if (geli_is_near_floor(body, world))
        geli_plan_add_plane(&body->plan,
                            (geli_moving_plane){vec(0, 1, 0), kinematic_line(vec_all(0), vec_all(0)),
                                                body->params.def.friction, RECOVERY_SPEED * body->state.dt});
}
