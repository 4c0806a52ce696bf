/* Ties between a point of one body and a mix of particles of another. They are linear in the particles, so however the
 * two bend or fold, a tie's point never jumps. */
#include <gelatin/kinematic.h>

#include "base/mass_sum.h"
#include "base/matrix.h"

/* Of the corners' spacing, or of the point's distance. Corners that are flatter than this in some direction are not
 * asked to reach along it, which bounds the shares. */
#define MIN_SPREAD 0.05f

/* A weighted sum of four particles. */
typedef struct mix {
    gel_particle *array;
    const uint32_t *particles;
    const float *weights;
} mix;

static mix held_mix(const gel_surface_tie *tie, gel_particle *host)
{
    return (mix){host, tie->corners, tie->shares};
}

static gel_vec3 place_from(mix point, gel_vec3 origin)
{
    gel_vec3 sum = vec_all(0);
    for (uint32_t k = 0; k < 4; k++) {
        const gel_particle *particle = &point.array[point.particles[k]];
        sum = vec_add_scaled(sum, vec_add(vec_sub(particle->position, origin), particle->move), point.weights[k]);
    }
    return sum;
}

static gel_vec3 span_of(mix from, mix to)
{
    gel_vec3 origin = from.array[from.particles[0]].position;
    return vec_sub(place_from(to, origin), place_from(from, origin));
}

static mass_sum with_masses_of(mass_sum masses, mix point)
{
    for (uint32_t k = 0; k < 4; k++)
        masses = mass_sum_with(masses, point.weights[k], point.array[point.particles[k]].inverse_mass);
    return masses;
}

static void push(mix point, gel_vec3 impulse)
{
    for (uint32_t k = 0; k < 4; k++) {
        gel_particle *particle = &point.array[point.particles[k]];
        particle->move = vec_add_scaled(particle->move, impulse, point.weights[k] * particle->inverse_mass);
    }
}

/* Takes `excess` out of the span from one point to the other. */
static void draw_together(mix from, mix to, gel_vec3 excess)
{
    float inverse_effective_mass = mass_sum_total(with_masses_of(with_masses_of((mass_sum){0}, from), to));
    if (!(inverse_effective_mass > 0))
        return;
    push(from, vec_scale(excess, 1 / inverse_effective_mass));
    push(to, vec_scale(excess, -1 / inverse_effective_mass));
}

/* By damped least squares. */
void gel_fit_surface_tie(gel_surface_tie *tie, gel_vec3 point, const gel_particle *host)
{
    gel_vec3 origin = gel_particle_place(&host[tie->corners[0]]), arm = vec_sub(point, origin), sides[3];
    for (uint32_t k = 0; k < 3; k++)
        sides[k] = vec_sub(gel_particle_place(&host[tie->corners[k + 1]]), origin);
    float unit = max_f(vec_length(sides[0]), vec_length(arm)), per_area = unit > 0 ? 1 / (unit * unit) : 0;
    gel_symmetric spread = symmetric_diagonal(MIN_SPREAD * MIN_SPREAD);
    for (uint32_t k = 0; k < 3; k++)
        spread = symmetric_add_scaled(spread, symmetric_outer(sides[k], sides[k]), per_area);
    gel_vec3 solved = vec_scale(symmetric_apply(symmetric_inverse(spread), arm), per_area);
    tie->shares[0] = 1;
    tie->offset = arm;
    for (uint32_t k = 0; k < 3; k++) {
        tie->shares[k + 1] = vec_dot(sides[k], solved);
        tie->shares[0] -= tie->shares[k + 1];
        tie->offset = vec_add_scaled(tie->offset, sides[k], -tie->shares[k + 1]);
    }
}

void gel_solve_surface_tie(const gel_surface_tie *tie, gel_particle *first, gel_particle *second)
{
    mix own = {first, tie->particles, tie->weights}, held = held_mix(tie, second);
    draw_together(own, held, vec_add(span_of(own, held), tie->offset));
}

void gel_tether_surface_ties(const gel_surface_tie *const ties[2], gel_particle *const hosts[2], float reach)
{
    mix a = held_mix(ties[0], hosts[0]), b = held_mix(ties[1], hosts[1]);
    gel_vec3 span = vec_add(span_of(a, b), vec_sub(ties[1]->offset, ties[0]->offset));
    if (vec_length(span) > reach)
        draw_together(a, b, vec_scale(span, 1 - reach / vec_length(span)));
}
