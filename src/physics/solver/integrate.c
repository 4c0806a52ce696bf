/* Integration, and changes of velocity between substeps. */
#include "base/matrix.h"
#include "base/quad.h"
#include "physics/simd/kernels.h"

void gel_integrate(const gel_context *context, gel_particle *particles, uint32_t count, const gel_motion *motion)
{
    geli_sweep_items(context, geli_kernels_for(context)->integrate, &(integrate_job){particles, motion}, count);
}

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
    gel_symmetric inverse_inertia; /* turns a spin into radians a substep */
} rigid_motion;

static quad turn_of(const rigid_motion *fit, quad spin)
{
    return quad_from(symmetric_apply(fit->inverse_inertia, quad_xyz(spin)));
}

/* Mass-weighted sums of the offsets r and moves v from a reference particle. */
typedef struct moments {
    quad r, v, r_cross_v, r_squared, r_by_next; /* the last holds xy, yz and zx; the mass is in the w of r */
} moments;

static moments sum_moments(const gel_particle *particles, uint32_t count, const gel_particle *reference)
{
    moments sum = {0};
    quad origin = quad_from(reference->position), drift = quad_move(reference);
    for (uint32_t i = 0; i < count; i++) {
        if (!(particles[i].inverse_mass > 0))
            continue;
        float mass = 1 / particles[i].inverse_mass;
        quad r = quad_position(&particles[i]) - origin, v = quad_move(&particles[i]) - drift;
        r[3] = 1;
        quad weighted = r * mass;
        sum.r += weighted;
        sum.v += v * mass;
        sum.r_cross_v += quad_cross(weighted, v);
        sum.r_squared += weighted * r;
        sum.r_by_next += weighted * quad_yzx(r);
    }
    return sum;
}

static rigid_motion fit_rigid_motion(const gel_particle *particles, uint32_t count)
{
    if (count == 0)
        return (rigid_motion){0};
    const gel_particle *reference = &particles[count / 2];
    moments sum = sum_moments(particles, count, reference);
    if (!(sum.r[3] > 0))
        return (rigid_motion){0};
    float per_mass = 1 / sum.r[3];
    quad centre = quad_from(quad_xyz(sum.r * per_mass)), move = sum.v * per_mass;
    quad squares = sum.r_squared * per_mass - centre * centre,
         products = sum.r_by_next * per_mass - centre * quad_yzx(centre);
    rigid_motion fit = {.centre = quad_from(reference->position) + centre,
                        .move = quad_move(reference) + move,
                        .spin = sum.r_cross_v * per_mass - quad_cross(centre, move)};

    /* The inertia is scaled to a trace of 2, and padded so that particles in a line still give an inverse. */
    float spread = quad_sum3(squares);
    if (!(spread > 0))
        return fit;
    squares = 1.00001f - squares / spread;
    products = -products / spread;
    gel_symmetric inertia = {squares[0], squares[1], squares[2], products[0], products[2], products[1]};

    if (symmetric_determinant(inertia) > 1e-7f)
        fit.inverse_inertia = symmetric_scale(symmetric_inverse(inertia), 1 / spread);
    return fit;
}

gel_rigid_motion gel_find_rigid_motion(const gel_particle *particles, uint32_t count)
{
    rigid_motion fit = fit_rigid_motion(particles, count);
    return (gel_rigid_motion){quad_xyz(fit.move), quad_xyz(fit.spin)};
}

void gel_restore_spin(gel_particle *particles, uint32_t count, gel_vec3 spin)
{
    rigid_motion fit = fit_rigid_motion(particles, count);
    quad missing = turn_of(&fit, quad_from(spin) - fit.spin);
    for (uint32_t i = 0; i < count; i++)
        if (particles[i].inverse_mass > 0)
            quad_nudge(&particles[i], quad_cross(missing, quad_position(&particles[i]) - fit.centre));
}

void gel_damp_wobble(gel_particle *particles, uint32_t count, float wobble, float spin)
{
    rigid_motion fit = fit_rigid_motion(particles, count);
    quad turn = turn_of(&fit, fit.spin);
    for (uint32_t i = 0; i < count; i++) {
        if (!(particles[i].inverse_mass > 0))
            continue;
        quad arm = quad_position(&particles[i]) - fit.centre;
        quad turning = quad_cross(turn, arm), move = quad_move(&particles[i]);
        set_move_in_place(&particles[i], move - (move - fit.move - turning) * wobble - turning * spin);
    }
}

typedef struct survey_job {
    const gel_particle *particles;
    gel_vec3 *places;
    gel_survey slices[MAX_SLICES];
} survey_job;

static void survey_slice(void *data, uint32_t slice, uint32_t first, uint32_t end)
{
    survey_job *job = data;
    quad low = quad_from(vec_all(FLT_MAX)), high = -low, slowest = low, fastest = high, poison = {0};
    for (uint32_t i = first; i < end; i++) {
        quad place = quad_place(&job->particles[i]), move = quad_move(&job->particles[i]);
        low = quad_min(low, place);
        high = quad_max(high, place);
        slowest = quad_min(slowest, move);
        fastest = quad_max(fastest, move);
        poison += place * 0; /* NaN if the place is not finite */
        if (job->places)
            job->places[i] = quad_xyz(place);
    }
    job->slices[slice] =
        (gel_survey){{quad_xyz(low), quad_xyz(high)}, {quad_xyz(slowest), quad_xyz(fastest)}, quad_sum3(poison) == 0};
}

gel_survey gel_survey_particles(const gel_context *context, const gel_particle *particles, uint32_t count,
                                gel_vec3 *places)
{
    survey_job job;
    job.particles = particles;
    job.places = places;
    gel_survey whole = {box_empty(), box_empty(), true};
    uint32_t slices = geli_sweep_slices(context, survey_slice, &job, count);
    for (uint32_t i = 0; i < slices; i++) {
        whole.bounds = box_union(whole.bounds, job.slices[i].bounds);
        whole.moves = box_union(whole.moves, job.slices[i].moves);
        whole.finite = whole.finite && job.slices[i].finite;
    }
    return whole;
}
