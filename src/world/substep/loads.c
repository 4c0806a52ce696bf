#include "world/substep/loads.h"

#include "base/vector.h"

geli_momentum geli_sum_momentum(const gel_particle *particles, uint32_t count, gel_vec3 normal)
{
    geli_momentum sum = {0};
    for (const gel_particle *particle = particles; particle < particles + count; particle++) {
        double mass = particle->inverse_mass > 0 ? 1.0 / particle->inverse_mass : 0;
        double along = mass * vec_dot(particle->move, normal);
        for (uint32_t axis = 0; axis < 3; axis++) {
            sum.linear[axis] += mass * vec_axis(particle->move, axis);
            sum.moment[axis] += along * vec_axis(particle->position, axis);
        }
    }
    return sum;
}

static gel_vec3 change_of(const double before[3], const double after[3])
{
    return vec((float)(after[0] - before[0]), (float)(after[1] - before[1]), (float)(after[2] - before[2]));
}

void geli_add_load(gel_contact_sums *sums, const geli_momentum *before, const gel_particle *particles, uint32_t count,
                   gel_vec3 normal)
{
    geli_momentum after = geli_sum_momentum(particles, count, normal);
    gel_vec3 impulse = change_of(before->linear, after.linear);
    float load = vec_dot(impulse, normal);
    geli_add_sums(
        sums, &(gel_contact_sums){impulse, vec_scale(normal, load), load, change_of(before->moment, after.moment)}, 1);
}

void geli_add_sums(gel_contact_sums *sums, const gel_contact_sums *more, float factor)
{
    sums->impulse = vec_add_scaled(sums->impulse, more->impulse, factor);
    sums->normal_impulse = vec_add_scaled(sums->normal_impulse, more->normal_impulse, factor);
    sums->load += more->load * factor;
    sums->moment = vec_add_scaled(sums->moment, more->moment, factor);
}
