#include "world/effects/damping.h"

#include "world/body/component_view.h"

/* m/s for a body of 1 m. A slower rebound is part of the wobble, and is left alone. */
#define SLOW_SPEED 0.25f

/* m/s² beyond its weight at which a contact counts as a full impact. */
#define FULL_IMPACT 3.0f

/* For each 1/s of cling: the arm of rolling friction in body sizes, and the fraction of a contact's force that resists
 * bobbing. Being bounded, they hardly slow a tumble, but they end the last of a wobble. */
#define ROLLING_ARM 1.5e-4f
#define BOBBING_FRICTION 4e-5f

/* m/s for a body of 1 m. One that lands with twice this sideways speed is tumbling, and keeps its spin. */
#define TUMBLING_SPEED 0.5f

/* A ball's moment of inertia over its mass and its radius squared. */
#define BALL_INERTIA 0.4f

static float fraction_per_frame(float rate)
{
    return rate * FRAME_SECONDS / (1 + rate * FRAME_SECONDS);
}

/* It comes of the material's own losses, so it goes when the viscosity does. */
static float rolling_resistance(const geli_body *body)
{
    const geli_material *material = body->params.material;
    if (material->rolling_resistance == 0)
        return 0;
    return material->rolling_resistance * min_f(body->params.def.viscosity / material->viscosity, 1);
}

static bool is_damped_by_contact(const geli_body *body)
{
    const geli_state *state = &body->state;
    return (body->params.def.cling > 0 || rolling_resistance(body) > 0) && !geli_is_anchored(state) &&
           !geli_is_grabbed(state);
}

void geli_plan_damping(geli_body *body)
{
    for (uint32_t i = 0; is_damped_by_contact(body) && i < geli_component_count(body->state.shape); i++) {
        geli_component part = geli_load_inertial(body, i);
        body->start_velocities[i] =
            vec_scale(gel_find_rigid_motion(part.particles, part.count).move, 1 / body->state.dt);
    }
}

/* In weights: a load that is only bobbing, which must not cost a jelly its sway. The softer it is for its size, the
 * harder it bobs. */
static float bobbing_load(const geli_body *body)
{
    const gel_body_def *def = &body->params.def;
    return 1 + min_f(def->density * EARTH_GRAVITY * body->state.size / def->young, 1);
}

/* m/s: how much contacts changed a component's velocity in this frame. */
static gel_vec3 contact_push(gel_vec3 gravity, gel_vec3 velocity, gel_vec3 start_velocity)
{
    return vec_add_scaled(vec_sub(velocity, start_velocity), gravity, -FRAME_SECONDS);
}

/* A wet body sticks to what it lands on. Viscosity strong enough to stop a bounce would stop the wobble too, so rebound
 * and spin are taken from the rigid motion instead. Returns the fraction of the spin to take. */
static float cling(const geli_body *body, gel_vec3 gravity, geli_component part, gel_vec3 start_velocity)
{
    const geli_state *state = &body->state;
    gel_rigid_motion motion = gel_find_rigid_motion(part.particles, part.count);
    gel_vec3 velocity = vec_scale(motion.move, 1 / state->dt);
    gel_vec3 push = contact_push(gravity, velocity, start_velocity);
    float speed = vec_dot(velocity, vec_unit(push)), hold = body->params.def.cling * vec_length(push);
    float speed_loss = clamp(speed, -BOBBING_FRICTION * hold, BOBBING_FRICTION * hold);
    float spin_loss = ROLLING_ARM * state->size * hold * state->dt / max_f(vec_length(motion.spin), FLT_MIN);
    if (body->frame.grounded) {
        float fraction = fraction_per_frame(body->params.def.cling);
        float beyond_weight = vec_length(push) / FRAME_SECONDS - vec_length(gravity) * bobbing_load(body);
        speed_loss += max_f(speed - speed_loss - SLOW_SPEED * sqrtf(state->size), 0) * fraction / 2;
        float sideways = vec_length(vec_cross(velocity, vec_unit(gravity))) / sqrtf(state->size);
        spin_loss += fraction * clamp(beyond_weight / FULL_IMPACT, 0, 1) * clamp(2 - sideways / TUMBLING_SPEED, 0, 1);
    }
    gel_change_moves(part.particles, part.count, 1, vec_scale(vec_unit(push), -speed_loss * state->dt));
    return min_f(spin_loss, 1);
}

/* m: the RMS distance of the particles from their centre. */
static float radius_of(geli_component part)
{
    gel_vec3 sum = vec_all(0);
    float squares = 0;
    for (uint32_t i = 0; i < part.count; i++) {
        gel_vec3 offset = vec_sub(part.particles[i].position, part.particles[0].position);
        sum = vec_add(sum, offset);
        squares += vec_dot(offset, offset);
    }
    float count = (float)part.count;
    return sqrtf(max_f(squares - vec_dot(sum, sum) / count, 0) / count);
}

/* A torque against rolling, of at most the coefficient times the radius times the load. A taut ball stands on a few
 * particles of its skin, and with no such torque it tips from one facet to the next. The torque is taken about the
 * contact, so that it can hold the ball still. Returns the fraction of the spin to take. */
static float resist_rolling(const geli_body *body, gel_vec3 gravity, geli_component part, gel_vec3 start_velocity)
{
    float dt = body->state.dt, radius = max_f(radius_of(part), FLT_MIN);
    gel_rigid_motion motion = gel_find_rigid_motion(part.particles, part.count);
    gel_vec3 velocity = vec_scale(motion.move, 1 / dt), push = contact_push(gravity, velocity, start_velocity);
    gel_vec3 normal = vec_unit(push), sideways = vec_add_scaled(velocity, normal, -vec_dot(velocity, normal));
    float spin = vec_length(motion.spin) / dt;
    /* Any speed beyond what the spin accounts for is sliding, which is friction's to stop. */
    float rolling_speed = min_f(vec_length(sideways), spin / (BALL_INERTIA * radius));
    float angular_impulse = rolling_resistance(body) * radius * vec_length(push);
    float fraction = min_f(angular_impulse / max_f(spin + radius * rolling_speed, FLT_MIN), 1);
    gel_change_moves(part.particles, part.count, 1, vec_scale(vec_unit(sideways), -fraction * rolling_speed * dt));
    return fraction;
}

/* The mean motion of what it has touched, in a substep, times a sign. */
static gel_rigid_move support_move(const geli_body *body, float sign)
{
    const geli_support *support = &body->frame.support;
    float factor = support->count ? sign / ((float)support->count * (float)body->plan.substeps) : 0;
    return (gel_rigid_move){support->sum.centre, vec_scale(support->sum.move, factor),
                            vec_scale(support->sum.turn, factor)};
}

/* Takes the support's motion from a component, and returns what that does to its velocity. */
static gel_vec3 enter_support_frame(const geli_body *body, geli_component part)
{
    gel_rigid_move back = support_move(body, -1);
    gel_vec3 arm = vec_sub(gel_find_rigid_move(part.particles, part.count).centre, back.centre);
    gel_add_rigid_move(part.particles, part.count, &back);
    return vec_scale(vec_add(back.move, vec_cross(back.turn, arm)), 1 / body->state.dt);
}

/* Each component is damped by itself, or one at rest would slow another's fall. Contacts resist its motion relative to
 * what it touches, so a moving support can carry it and throw it. */
void geli_damp(geli_body *body, const gel_world_def *world)
{
    float wobble = fraction_per_frame(body->params.def.viscosity);
    bool touching = is_damped_by_contact(body) && body->state.supported;
    bool clinging = touching && body->params.def.cling > 0;
    bool rolling = touching && body->frame.grounded && rolling_resistance(body) > 0;
    gel_rigid_move support = support_move(body, 1);
    bool carried = touching && !(vec_is_zero(support.move) && vec_is_zero(support.turn));
    gel_vec3 gravity = vec_add(world->gravity, body->frame.pull);
    for (uint32_t i = 0; (wobble > 0 || clinging) && i < geli_component_count(body->state.shape); i++) {
        geli_component part = geli_load_inertial(body, i);
        gel_vec3 start = touching ? body->start_velocities[i] : vec_all(0);
        if (carried)
            start = vec_add(start, enter_support_frame(body, part));
        float spin = clinging ? cling(body, gravity, part, start) : 0;
        if (rolling)
            spin = min_f(spin + resist_rolling(body, gravity, part, start), 1);
        gel_damp_wobble(part.particles, part.count, wobble, spin);
        if (carried)
            gel_add_rigid_move(part.particles, part.count, &support);
        geli_store_component(body, part);
    }
}
