#include "world/effects/following.h"

/* At `follow 0`, for a body of 1 m: radians a second, and the fraction of critical damping. */
#define LOOSEST_RATE 10.0f
#define DAMPING_RATIO 0.35f

void geli_expect_clip(geli_body *body)
{
    const geli_state *state = &body->state;
    if (geli_plays(state))
        geli_expect_push(body, gel_survey_particles(NULL, state->targets, state->shape->skin_count, NULL).moves);
}

/* A body is handed the fraction `follow` of its targets' velocity and acceleration, and the rest reaches it late,
 * through the springs. They are implicit, so they are stable up to `follow 1`, where they are rigid. An animator has
 * already allowed for the weight, and for the air. */
void geli_plan_following(geli_body *body)
{
    const geli_state *state = &body->state;
    if (!geli_plays(state))
        return;
    float slack = 1 - state->def.follow, angle = LOOSEST_RATE * state->dt / sqrtf(state->size);
    float damping = 2 * DAMPING_RATIO * angle * sqrtf(slack) + body->params.def.viscosity * state->dt * slack;
    float total = slack + damping + angle * angle;
    body->plan.follow = (geli_follow_plan){.targets = state->targets,
                                           .rotations = body->posing.rotations,
                                           .copies = body->posing.goals,
                                           .keep = slack / total,
                                           .carry = (damping * state->def.follow + angle * angle) / total,
                                           .pull = angle * angle / total};
    body->plan.membrane.has_edges = false; /* they lie in the scene, and would resist the pose */
    body->plan.motion.gravity = vec_all(0);
    body->plan.motion.damping = 0;
}
