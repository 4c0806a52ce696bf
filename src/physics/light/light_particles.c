/* Light as particles: Verlet through a varying index, and Snell and Fresnel at a surface. */
#include <gelatin/light.h>

#include "base/vector.h"

gel_light_particle gel_launch_light(const gel_medium *medium, gel_vec3 position, gel_vec3 direction)
{
    gel_index_sample here = medium->sample(medium->data, position);
    return (gel_light_particle){position, vec_scale(direction, sqrtf(here.square)), here.acceleration};
}

void gel_step_light(const gel_medium *medium, gel_light_particle *particles, uint32_t count, float step)
{
    for (uint32_t i = 0; i < count; i++) {
        gel_light_particle *particle = &particles[i];
        gel_vec3 midway = vec_add_scaled(particle->velocity, particle->acceleration, step / 2);
        particle->position = vec_add_scaled(particle->position, midway, step);
        particle->acceleration = medium->sample(medium->data, particle->position).acceleration;
        particle->velocity = vec_add_scaled(midway, particle->acceleration, step / 2);
    }
}

gel_interface gel_cross_interface(gel_vec3 direction, gel_vec3 normal, float from, float to)
{
    float along = vec_dot(direction, normal), incoming = fabsf(along), ratio = from / to;
    gel_interface crossed = {.reflected = vec_add_scaled(direction, normal, -2 * along), .reflectance = 1};
    float outgoing_squared = 1 - ratio * ratio * (1 - incoming * incoming);
    if (!(outgoing_squared > 0))
        return crossed;
    float outgoing = sqrtf(outgoing_squared);
    float across = (ratio * incoming - outgoing) / (ratio * incoming + outgoing);
    float within = (incoming - ratio * outgoing) / (incoming + ratio * outgoing);
    crossed.reflectance = (across * across + within * within) / 2;
    crossed.refracted = vec_add_scaled(vec_scale(direction, ratio), normal, copysignf(outgoing, along) - ratio * along);
    return crossed;
}
