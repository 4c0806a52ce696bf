/* What holds particles to the scene: pins, tethers, anchors and planes. */
#include "physics/kernels.h"
#include "physics/quad.h"
#include "physics/vector.h"

void gel_hold_pins(gel_particle *particles, const gel_pin *pins, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        particles[pins[i].particle].position = pins[i].target;
        particles[pins[i].particle].move = vec_all(0);
    }
}

void gel_solve_tethers(const gel_context *context, gel_particle *particles, const gel_tether *tethers, uint32_t count)
{
    geli_sweep_items(context, geli_kernels_for(context)->tethers, &(tether_job){particles, tethers}, count);
}

void gel_solve_anchors(gel_particle *particles, const gel_anchor *anchors, uint32_t count, float dt)
{
    for (const gel_anchor *anchor = anchors; anchor < anchors + count; anchor++) {
        gel_vec3 error = vec_all(0);
        float mobility = 0, heaviest_weight = 0;
        for (uint32_t k = 0; k < 4; k++) {
            const gel_particle *particle = &particles[anchor->particles[k]];
            float weight = anchor->weights[k];
            error = vec_add_scaled(error, vec_add(vec_sub(particle->position, anchor->target), particle->move), weight);
            mobility += weight * weight * particle->inverse_mass;
            heaviest_weight = greater(heaviest_weight, weight * particle->inverse_mass);
        }
        /* No particle moves more than twice the error, even if those with most of the weight are held. */
        mobility = greater(mobility, heaviest_weight / 2);
        if (!(mobility > 0))
            continue;
        gel_vec3 impulse = vec_scale(error, -1 / (mobility + anchor->compliance / (dt * dt)));
        for (uint32_t k = 0; k < 4; k++) {
            gel_particle *particle = &particles[anchor->particles[k]];
            particle->move = vec_add_scaled(particle->move, impulse, anchor->weights[k] * particle->inverse_mass);
        }
    }
}

enum {
    GROUP = 4
};

typedef struct plane_job {
    gel_particle *particles;
    gel_plane plane;
    uint32_t touching[MAX_SLICES];
} plane_job;

static bool collide_particle(gel_particle *particle, const gel_plane *plane)
{
    float rise = vec_dot(plane->normal, particle->move);
    float needed = lesser(plane->offset - vec_dot(plane->normal, particle->position), plane->recovery);
    if (!(needed > rise && particle->inverse_mass > 0))
        return false;
    gel_vec3 slide = vec_add_scaled(particle->move, plane->normal, -rise);
    float length = vec_length(slide), grip = plane->friction * (needed - rise);
    particle->move = vec_add_scaled(vec_scale(plane->normal, needed), slide, length > grip ? 1 - grip / length : 0);
    return true;
}

/* Most particles are well clear, so they are first passed over a few at a time, by the least that each term of their
 * height can be. For a plane along the axes that is exact. */
static void collide_slice(void *data, uint32_t slice, uint32_t first, uint32_t end)
{
    plane_job *job = data;
    const gel_plane plane = job->plane;
    const quad normal = quad_from(plane.normal);
    uint32_t touching = 0;
    for (gel_particle *group = job->particles + first; first < end; first += GROUP, group += GROUP) {
        if (end - first >= GROUP) {
            quad least = quad_place(group) * normal;
#pragma GCC unroll 8
            for (uint32_t i = 1; i < GROUP; i++)
                least = quad_min(least, quad_place(&group[i]) * normal);
            if (quad_sum3(least) > plane.offset)
                continue;
        }
        for (uint32_t i = 0; i < GROUP && first + i < end; i++)
            touching += collide_particle(&group[i], &plane);
    }
    job->touching[slice] = touching;
}

uint32_t gel_collide_plane(const gel_context *context, gel_particle *particles, uint32_t count, const gel_plane *plane)
{
    plane_job job = {.particles = particles, .plane = *plane};
    uint32_t slices = geli_sweep_slices(context, collide_slice, &job, count), touching = 0;
    for (uint32_t i = 0; i < slices; i++)
        touching += job.touching[i];
    return touching;
}
