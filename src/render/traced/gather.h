/* The light that reaches one point of a surface, found by casting rays from it. */
#ifndef GELATIN_RENDER_TRACED_GATHER_H
#define GELATIN_RENDER_TRACED_GATHER_H

#include "render/traced/stage.h"

/* The fraction of the key light that comes straight. Photons carry the most of what translucent bodies let through.
 */
gel_vec3 gather_key(const stage *stage, gel_vec3 origin);

typedef struct sky_light {
    gel_vec3 irradiance;
    float openness; /* the fraction of the view that nothing but the floor blocks */
} sky_light;

/* How brightly the floor is lit at a point, 1 in the open, when seen from a distance in metres. */
typedef gel_vec3 floor_lighting_fn(const void *data, gel_vec3 point, float distance);

/* From the sky, through jelly, and after one bounce. */
sky_light gather_sky(const stage *stage, gel_vec3 origin, gel_vec3 normal, floor_lighting_fn *floor, const void *data);

#endif
