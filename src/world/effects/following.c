#include "world/effects/following.h"

/* At `follow 0`, for a body of 1 m: radians a second, and the fraction of critical damping. */
#define LOOSEST_RATE 14.0f
#define DAMPING_RATIO 0.25f

void geli_expect_clip(geli_body *body)
{
    const geli_state *state = &body->state;
    if (geli_plays(state))
        geli_expect_push(body, gel_survey_particles(NULL, state->targets, state->shape->skin_count, NULL).moves);
}

/* The springs are implicit, so they are stable up to `follow 1`, where they are rigid. An animator has already allowed
 * for the weight, and for the air. */
void geli_plan_following(geli_body *body)
{
    const geli_state *state = &body->state;
    if (!geli_plays(state))
        return;
    float slack = 1 - state->def.follow, angle = LOOSEST_RATE * state->dt / sqrtf(state->size);
    float damping = 2 * DAMPING_RATIO * angle * sqrtf(slack) + body->params.def.viscosity * state->dt * slack;
    float total = slack + damping + angle * angle;
    body->plan.follow = (geli_follow_plan){state->targets, body->posing.rotations, body->posing.goals, slack / total,
                                           angle * angle / total};
    body->plan.motion.gravity = vec_all(0);
    body->plan.motion.damping = 0;
}
