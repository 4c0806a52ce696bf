/* The floor and the backdrop. Where nothing shades them they have the very colours that the GL renderer draws. */
#ifndef GELATIN_RENDER_TRACED_GROUND_H
#define GELATIN_RENDER_TRACED_GROUND_H

#include "render/traced/light_cache.h"

/* Colours are in linear light. */
typedef struct ground {
    const light_cache *cache;
    gel_vec3 backdrop, pool, grid;
    bool shows_panorama; /* in place of the backdrop */
} ground;

ground ground_make(const light_cache *cache, const view_settings *view);

/* What a ray from the eye sees, premultiplied, if it meets no optic. It has landed on the floor, or it has not. */
gel_vec4 ground_seen(const ground *ground, const light_ray *ray, bool on_floor);

/* What any other ray finds on the floor. Far out, that fades to `beyond`. */
gel_vec3 ground_radiance(const ground *ground, const light_ray *ray, gel_vec3 beyond);

#endif
