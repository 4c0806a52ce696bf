#include "render/traced/glow.h"

#define SCATTERING 0.5f /* for each size of the body */

/* The radiance that it scatters toward the eye: for each unit of the key's fluence, and from the sky. */
#define KEY_GLOW 0.4f
#define AMBIENT_GLOW 0.1f
#define GLOW_DEPTH 0.25f /* sizes: the path whose colour the glow has, as light is scattered many times */
#define GLOW_SAMPLES 2

static quad decay(gel_vec3 absorption, float distance)
{
    return quad_from(attenuation(absorption, distance));
}

gel_vec3 glow_along(const stage *stage, const volume_grid *glows, const light_ray *from, light_ray *to)
{
    const winding *within = &from->inside[from->depth - 1];
    const drawable *drawable = within->optic->drawable;
    if (drawable->shading->features & FEATURE_GLASS)
        return vec_all(0);
    const volume_grid *glow = &glows[within->optic - stage->optics.optics];
    float step = (to->length - from->length) / GLOW_SAMPLES, scattering = SCATTERING / drawable->size;
    gel_vec3 extinction = vec_add(within->absorption, vec_all(scattering));
    quad left = decay(extinction, step), power = quad_from(from->power), sum = {0};
    quad ambient = (quad){1, 1, 1, 0} * (AMBIENT_GLOW * stage->sky.ambient);
    for (int i = 0; i < GLOW_SAMPLES; i++, power *= left) {
        gel_vec3 point = vec_mix(from->origin, to->origin, ((float)i + 0.4f) / GLOW_SAMPLES);
        quad fluence = glow->nodes ? grid_mix(glow->nodes, volume_grid_cell(glow, point)) : (quad){0};
        sum += power * (ambient + fluence * quad_from(stage->sky.key.color) * KEY_GLOW);
    }
    sum *= decay(within->absorption, GLOW_DEPTH * drawable->size) * (1 - left) * scattering /
           (quad){extinction.x, extinction.y, extinction.z, 1};
    to->power = vec_scale(to->power, expf(-scattering * step * GLOW_SAMPLES));
    return quad_xyz(sum);
}
