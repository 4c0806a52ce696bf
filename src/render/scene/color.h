/* Colour arithmetic. */
#ifndef GELATIN_RENDER_SCENE_COLOR_H
#define GELATIN_RENDER_SCENE_COLOR_H

#include <gelatin/base.h>

gel_vec3 srgb_to_linear(gel_vec3 color);
gel_vec3 linear_to_srgb(gel_vec3 color);

/* The rough brightness of an sRGB colour, 0 to 1. */
float color_luma(gel_vec3 color);

#endif
