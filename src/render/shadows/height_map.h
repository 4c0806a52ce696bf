/* What a directional light sees of the scene, rasterised on the processor from the coarse meshes, and a blur for it. */
#ifndef GELATIN_RENDER_SHADOWS_HEIGHT_MAP_H
#define GELATIN_RENDER_SHADOWS_HEIGHT_MAP_H

#include "render/shadows/shadow_plan.h"

#define HEIGHT_MAP_TEXELS (MAX_SHADOW_SIDE * MAX_SHADOW_SIDE)

typedef struct height_map {
    texel_grid grid;
    gel_vec3 axes[3]; /* a point's x, height and z are its dot products with these */
    float top[HEIGHT_MAP_TEXELS], bottom[HEIGHT_MAP_TEXELS];
    /* The ids of the meshes at the top and the bottom, or GEL_NONE where there is nothing. */
    uint32_t highest[HEIGHT_MAP_TEXELS], lowest[HEIGHT_MAP_TEXELS];
} height_map;

void height_map_clear(height_map *map, texel_grid grid, const gel_vec3 axes[3]);

/* `upper_only` leaves out the triangles that face away from the light, which a closed mesh's top does not need. */
void height_map_add(height_map *map, const coarse_mesh *coarse, uint32_t id, bool upper_only);

/* A recursive (IIR) blur, nearly Gaussian, whose cost does not depend on its width. The width is in texels: `width`,
 * plus the first lane of each texel of `extra`, which is overwritten and may be NULL. */
void texel_grid_blur(texel_grid grid, float4 *texels, float width, float4 *extra);

#endif
