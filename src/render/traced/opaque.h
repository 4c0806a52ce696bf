/* The light that an opaque surface scatters toward the eye, and how much of a mirror it is. */
#ifndef GELATIN_RENDER_TRACED_OPAQUE_H
#define GELATIN_RENDER_TRACED_OPAQUE_H

#include "render/traced/light_cache.h"

typedef struct opaque_light {
    gel_vec3 radiance;
    gel_vec3 mirror; /* the fraction of a reflected ray that is to be added */
} opaque_light;

/* `footprint` is the size of a pixel there, in metres. */
opaque_light opaque_shade(const light_cache *cache, const surface_point *point, const surface_paint *paint,
                          gel_vec3 direction, float footprint);

/* The part of a patterned jelly that is lit as a surface, so that its pattern shows. */
gel_vec3 cloudy_shade(const light_cache *cache, const surface_point *point, const surface_paint *paint);

#endif
