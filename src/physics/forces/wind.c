#include <gelatin/forces.h>

#include "physics/forces/noise.h"

enum {
    GUSTS = 3
};

/* Coefficients of a flat plate: face on, at a glancing angle, and along its surface. */
#define DRAG 1.2f
#define LIFT 1.0f
#define SKIN_FRICTION 0.04f

typedef struct air {
    gel_vec3 mean;
    float gust_speed;
    ripple gusts[GUSTS];
} air;

/* Gusts from 3 m down to 0.6 m long drift downwind, which is what sends waves along a flag. */
static air start_air(const gel_wind *wind)
{
    float speed = vec_length(wind->velocity);
    air made = {.mean = wind->velocity, .gust_speed = speed * wind->gusts / GUSTS};
    for (uint32_t i = 0; i < GUSTS; i++) {
        float turns_a_metre = 0.33f + 0.63f * (float)i;
        ripple *gust = &made.gusts[i];
        *gust =
            make_ripple(wind->seed, 16 + i, wind->time, min_f(0.5f * speed * turns_a_metre, 8), 0.4f * turns_a_metre);
        gust->travel = vec_add_scaled(gust->travel, vec_unit(wind->velocity), turns_a_metre);
    }
    return made;
}

static gel_vec3 air_velocity(const air *flow, gel_vec3 point)
{
    gel_vec3 velocity = flow->mean;
    if (!vec_within(point, 1e5f))
        return velocity;
    for (uint32_t i = 0; i < GUSTS; i++)
        velocity = vec_add_scaled(velocity, flow->gusts[i].sway, flow->gust_speed * ripple_at(&flow->gusts[i], point));
    return velocity;
}

void gel_blow(const gel_wind *wind, const gel_particle *particles, const uint32_t *triangles, uint32_t triangle_count,
              gel_vec3 *accelerations)
{
    air flow = start_air(wind);
    for (const uint32_t *corners = triangles; triangle_count > 0; triangle_count--, corners += 3) {
        const gel_particle *a = &particles[corners[0]], *b = &particles[corners[1]], *c = &particles[corners[2]];
        gel_vec3 normal = triangle_normal(a->position, b->position, c->position);
        float area = vec_length(normal) / 2;
        if (!(area > 0))
            continue;
        normal = vec_scale(normal, 0.5f / area);
        gel_vec3 centre = vec_scale(vec_add(vec_add(a->position, b->position), c->position), 1.0f / 3);
        gel_vec3 relative = vec_add_scaled(air_velocity(&flow, centre), vec_add(vec_add(a->move, b->move), c->move),
                                           -1 / (3 * wind->dt));
        float across = vec_dot(relative, normal);
        gel_vec3 along = vec_add_scaled(relative, normal, -across);

        /* Force for each m/s, on each corner, in kg/s. A corner has about six triangles, and together they must not
         * take more than its whole relative speed within the duration. */
        float share = wind->density * area / 6, glancing = vec_length(along);
        float pressure = share * (DRAG * fabsf(across) + LIFT * glancing), friction = share * SKIN_FRICTION * glancing;
        float mobility = 6 * wind->duration * max_f(a->inverse_mass, max_f(b->inverse_mass, c->inverse_mass));
        gel_vec3 force = vec_add_scaled(vec_scale(normal, across * pressure / max_f(1, pressure * mobility)), along,
                                        friction / max_f(1, friction * mobility));
        for (uint32_t k = 0; k < 3; k++)
            accelerations[corners[k]] =
                vec_add_scaled(accelerations[corners[k]], force, particles[corners[k]].inverse_mass);
    }
}
