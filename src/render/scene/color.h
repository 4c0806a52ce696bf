/* Colour arithmetic. */
#ifndef GELATIN_RENDER_SCENE_COLOR_H
#define GELATIN_RENDER_SCENE_COLOR_H

#include <gelatin/base.h>

gel_vec3 srgb_to_linear(gel_vec3 color);
gel_vec3 linear_to_srgb(gel_vec3 color);

/* From premultiplied linear light to premultiplied sRGB. */
void color_to_bytes(gel_vec3 color, float alpha, uint8_t bytes[4]);

/* Makes the alpha of `count` such pixels straight. */
void unpremultiply_alpha(uint8_t *pixels, size_t count);

/* The rough brightness of an sRGB colour, 0 to 1. */
float color_luma(gel_vec3 color);

#endif
