/* Changes of velocity between substeps: scaling, internal damping, and keeping angular momentum. */
#include "base/matrix.h"
#include "base/quad.h"

/* Changes the velocity, but not the predicted position. */
static void set_move_in_place(gel_particle *particle, quad move)
{
    quad_store(particle, quad_position(particle) + (quad_move(particle) - move));
    quad_set_move(particle, move);
}

void gel_change_moves(gel_particle *particles, uint32_t count, float factor, gel_vec3 extra)
{
    for (uint32_t i = 0; i < count; i++)
        if (particles[i].inverse_mass > 0)
            set_move_in_place(&particles[i], quad_move(&particles[i]) * factor + quad_from(extra));
}

/* The rigid motion with the particles' linear and angular momentum. */
typedef struct rigid_motion {
    quad centre, move, spin;
    gel_symmetric inverse_inertia; /* takes `spin` to radians per substep */
} rigid_motion;

static quad angular_velocity_of(const rigid_motion *fit, quad spin)
{
    return quad_from(symmetric_apply(fit->inverse_inertia, quad_xyz(spin)));
}

/* Mass-weighted sums of the offsets r and moves v from a reference particle. */
typedef struct moments {
    quad r, v, r_cross_v, r_squared, r_products; /* the last holds xy, yz and zx; the mass is in the w of r */
} moments;

static moments sum_moments(const gel_particle *particles, uint32_t count, const gel_particle *reference, float ahead)
{
    moments sum = {0};
    quad origin = quad_from(reference->position), reference_move = quad_move(reference);
    for (uint32_t i = 0; i < count; i++) {
        if (!(particles[i].inverse_mass > 0))
            continue;
        float mass = 1 / particles[i].inverse_mass;
        quad r = quad_position(&particles[i]) - origin + quad_move(&particles[i]) * ahead,
             v = quad_move(&particles[i]) - reference_move;
        r[3] = 1;
        quad weighted = r * mass;
        sum.r += weighted;
        sum.v += v * mass;
        sum.r_cross_v += quad_cross(weighted, v);
        sum.r_squared += weighted * r;
        sum.r_products += weighted * quad_yzx(r);
    }
    return sum;
}

/* About the positions if `ahead` is 0, and the places if it is 1. A change of velocity keeps angular momentum only if
 * it is fitted about the one that it leaves alone. */
static rigid_motion fit_rigid_motion(const gel_particle *particles, uint32_t count, float ahead)
{
    if (count == 0)
        return (rigid_motion){0};
    const gel_particle *reference = &particles[count / 2];
    moments sum = sum_moments(particles, count, reference, ahead);
    if (!(sum.r[3] > 0))
        return (rigid_motion){0};
    float inverse_mass_sum = 1 / sum.r[3];
    quad centre = quad_from(quad_xyz(sum.r * inverse_mass_sum)), move = sum.v * inverse_mass_sum;
    quad squares = sum.r_squared * inverse_mass_sum - centre * centre,
         products = sum.r_products * inverse_mass_sum - centre * quad_yzx(centre);
    rigid_motion fit = {.centre = quad_from(reference->position) + centre,
                        .move = quad_move(reference) + move,
                        .spin = sum.r_cross_v * inverse_mass_sum - quad_cross(centre, move)};

    /* The inertia is scaled to a trace of 2, and regularised so that particles in a line still give an inverse. */
    float trace = quad_sum3(squares);
    if (!(trace > 0))
        return fit;
    squares = 1.00001f - squares / trace;
    products = -products / trace;
    gel_symmetric inertia = {squares[0], squares[1], squares[2], products[0], products[2], products[1]};

    if (symmetric_determinant(inertia) > 1e-7f)
        fit.inverse_inertia = symmetric_scale(symmetric_inverse(inertia), 1 / trace);
    return fit;
}

gel_rigid_motion gel_find_rigid_motion(const gel_particle *particles, uint32_t count)
{
    rigid_motion fit = fit_rigid_motion(particles, count, 0);
    return (gel_rigid_motion){quad_xyz(fit.move), quad_xyz(fit.spin)};
}

gel_rigid_move gel_find_rigid_move(const gel_particle *particles, uint32_t count)
{
    rigid_motion fit = fit_rigid_motion(particles, count, 1);
    return (gel_rigid_move){quad_xyz(fit.centre), quad_xyz(fit.move), quad_xyz(angular_velocity_of(&fit, fit.spin))};
}

void gel_add_rigid_move(gel_particle *particles, uint32_t count, const gel_rigid_move *added)
{
    quad centre = quad_from(added->centre), move = quad_from(added->move), turn = quad_from(added->turn);
    for (gel_particle *particle = particles; particle < particles + count; particle++)
        if (particle->inverse_mass > 0)
            set_move_in_place(particle, quad_move(particle) + move + quad_cross(turn, quad_place(particle) - centre));
}

void gel_restore_spin(gel_particle *particles, uint32_t count, gel_vec3 spin)
{
    rigid_motion fit = fit_rigid_motion(particles, count, 0);
    quad correction = angular_velocity_of(&fit, quad_from(spin) - fit.spin);
    for (uint32_t i = 0; i < count; i++)
        if (particles[i].inverse_mass > 0)
            quad_nudge(&particles[i], quad_cross(correction, quad_position(&particles[i]) - fit.centre));
}

void gel_damp_wobble(gel_particle *particles, uint32_t count, float wobble, float spin)
{
    rigid_motion fit = fit_rigid_motion(particles, count, 1);
    quad angular_velocity = angular_velocity_of(&fit, fit.spin);
    for (uint32_t i = 0; i < count; i++) {
        if (!(particles[i].inverse_mass > 0))
            continue;
        quad arm = quad_place(&particles[i]) - fit.centre;
        quad rotation = quad_cross(angular_velocity, arm), move = quad_move(&particles[i]);
        set_move_in_place(&particles[i], move - (move - fit.move - rotation) * wobble - rotation * spin);
    }
}
