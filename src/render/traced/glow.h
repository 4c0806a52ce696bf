/* The light that jelly scatters toward the eye from within. */
#ifndef GELATIN_RENDER_TRACED_GLOW_H
#define GELATIN_RENDER_TRACED_GLOW_H

#include "render/optics/volume_grid.h"
#include "render/traced/stage.h"

/* Single scattering along a straight line between two states of a ray inside a body, times its power. It dims the ray
 * that arrives. `glows` are those of photons_send. */
gel_vec3 glow_along(const stage *stage, const volume_grid *glows, const light_ray *from, light_ray *to);

#endif
