/* What holds particles to the scene: pins, tethers and anchors. */
#include <gelatin/kinematic.h>

#include "base/mass_sum.h"
#include "physics/simd/kernels.h"

void gel_hold_pins(gel_particle *particles, const gel_pin *pins, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        particles[pins[i].particle].position = pins[i].target;
        particles[pins[i].particle].move = vec_all(0);
    }
}

void gel_move_pins(gel_particle *particles, const gel_pin *pins, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        particles[pins[i].particle].move = vec_sub(pins[i].target, particles[pins[i].particle].position);
}

void gel_solve_tethers(const gel_context *context, gel_particle *particles, const gel_tether *tethers, uint32_t count,
                       uint32_t layers)
{
    geli_sweep_items(context, geli_kernels_for(context)->tethers, &(tether_job){particles, tethers, count, layers},
                     count);
}

void gel_solve_anchors(gel_particle *particles, const gel_anchor *anchors, uint32_t count, float dt)
{
    for (const gel_anchor *anchor = anchors; anchor < anchors + count; anchor++) {
        gel_vec3 error = vec_all(0);
        mass_sum masses = {0};
        for (uint32_t k = 0; k < 4; k++) {
            const gel_particle *particle = &particles[anchor->particles[k]];
            float weight = anchor->weights[k];
            error = vec_add_scaled(error, vec_add(vec_sub(particle->position, anchor->target), particle->move), weight);
            masses = mass_sum_with(masses, weight, particle->inverse_mass);
        }
        float inverse_effective_mass = mass_sum_total(masses);
        if (!(inverse_effective_mass > 0))
            continue;
        gel_vec3 impulse = vec_scale(error, -1 / (inverse_effective_mass + anchor->compliance / (dt * dt)));
        for (uint32_t k = 0; k < 4; k++) {
            gel_particle *particle = &particles[anchor->particles[k]];
            particle->move = vec_add_scaled(particle->move, impulse, anchor->weights[k] * particle->inverse_mass);
        }
    }
}
