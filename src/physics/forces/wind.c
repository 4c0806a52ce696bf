/* Aerodynamic drag and lift on triangles, in a wind with seeded gusts. */
#include <gelatin/forces.h>

#include "physics/forces/noise.h"

enum {
    GUSTS = 3
};

/* Coefficients of a flat plate: face on, at a glancing angle, and along its surface. */
#define DRAG 1.2f
#define LIFT 1.0f
#define SKIN_FRICTION 0.04f

typedef struct wind_field {
    gel_vec3 mean;
    float gust_speed;
    plane_wave gusts[GUSTS];
} wind_field;

/* Gusts from 3 m down to 0.6 m long drift downwind, which is what sends waves along a flag. */
static wind_field make_wind_field(const gel_wind *wind)
{
    float speed = vec_length(wind->velocity);
    wind_field field = {.mean = wind->velocity, .gust_speed = speed * wind->gusts / (float)GUSTS};
    for (uint32_t i = 0; i < GUSTS; i++) {
        float wavenumber = 0.33f + 0.63f * (float)i;
        plane_wave *gust = &field.gusts[i];
        *gust = make_plane_wave(wind->seed, 16 + i, wind->time, min_f(0.5f * speed * wavenumber, 8), 0.4f * wavenumber);
        gust->wave_vector = vec_add_scaled(gust->wave_vector, vec_unit(wind->velocity), wavenumber);
    }
    return field;
}

static gel_vec3 air_velocity(const wind_field *field, gel_vec3 point)
{
    gel_vec3 velocity = field->mean;
    if (!vec_within(point, 1e5f))
        return velocity;
    for (uint32_t i = 0; i < GUSTS; i++)
        velocity = vec_add_scaled(velocity, field->gusts[i].polarisation,
                                  field->gust_speed * plane_wave_at(&field->gusts[i], point));
    return velocity;
}

void gel_blow(const gel_wind *wind, const gel_particle *particles, const uint32_t *triangles, uint32_t triangle_count,
              gel_vec3 *accelerations)
{
    wind_field field = make_wind_field(wind);
    for (const uint32_t *corners = triangles; triangle_count > 0; triangle_count--, corners += 3) {
        const gel_particle *a = &particles[corners[0]], *b = &particles[corners[1]], *c = &particles[corners[2]];
        gel_vec3 normal = triangle_normal(a->position, b->position, c->position);
        float area = vec_length(normal) / 2;
        if (!(area > 0))
            continue;
        normal = vec_scale(normal, 0.5f / area);
        gel_vec3 centre = vec_scale(vec_add(vec_add(a->position, b->position), c->position), 1.0f / 3);
        gel_vec3 relative = vec_add_scaled(air_velocity(&field, centre), vec_add(vec_add(a->move, b->move), c->move),
                                           -1 / (3 * wind->dt));
        float normal_speed = vec_dot(relative, normal);
        gel_vec3 tangential = vec_add_scaled(relative, normal, -normal_speed);

        /* Drag coefficients for each corner, in kg/s. A corner has about six triangles, and they are limited so that
         * together they cannot reverse its relative velocity within the duration. */
        float scale = wind->density * area / 6, tangential_speed = vec_length(tangential);
        float pressure = scale * (DRAG * fabsf(normal_speed) + LIFT * tangential_speed),
              friction = scale * SKIN_FRICTION * tangential_speed;
        float inverse_max_drag = 6 * wind->duration * max_f(a->inverse_mass, max_f(b->inverse_mass, c->inverse_mass));
        gel_vec3 force =
            vec_add_scaled(vec_scale(normal, normal_speed * pressure / max_f(1, pressure * inverse_max_drag)),
                           tangential, friction / max_f(1, friction * inverse_max_drag));
        for (uint32_t k = 0; k < 3; k++)
            accelerations[corners[k]] =
                vec_add_scaled(accelerations[corners[k]], force, particles[corners[k]].inverse_mass);
    }
}
