/* What a directional light sees of the scene, rasterised on the CPU from the coarse meshes. That takes a small fraction
 * of the time of a second pass in software GL, and leaves maps that are cheap to blur.
 *
 * For a light, each point is projected along it to y = 0, so a texel is a place on the floor and its depths are
 * heights. */
#ifndef GELATIN_RENDER_GL_HEIGHT_MAP_H
#define GELATIN_RENDER_GL_HEIGHT_MAP_H

#include "render/scene/coarse_mesh.h"

#define HEIGHT_MAP_SIDE 256
#define HEIGHT_MAP_TEXELS (HEIGHT_MAP_SIDE * HEIGHT_MAP_SIDE)

/* Four floats that are worked on at once. */
typedef float float4 __attribute__((vector_size(16)));

/* A rectangle of the floor, cut into texels. */
typedef struct texel_grid {
    int columns, rows;
    float x, z;  /* of its corner */
    float texel; /* metres */
} texel_grid;

typedef struct height_map {
    texel_grid grid;
    gel_vec3 axes[3]; /* a point's x, height and z are its dot products with these */
    float top[HEIGHT_MAP_TEXELS], bottom[HEIGHT_MAP_TEXELS];
    /* The ids of the meshes at the top and the bottom, or GEL_NONE where there is nothing. */
    uint32_t highest[HEIGHT_MAP_TEXELS], lowest[HEIGHT_MAP_TEXELS];
} height_map;

/* The part of the floor that a box shades. Its y is left at 0. */
gel_box shadow_footprint(gel_box box, gel_vec3 light);

/* At most `side` texels each way. Sizes and corners come in steps, so shadows do not crawl as the area changes. */
texel_grid texel_grid_over(gel_box area, int side);

void height_map_clear(height_map *map, texel_grid grid, const gel_vec3 axes[3]);
void height_map_add(height_map *map, const coarse_mesh *coarse, uint32_t id);

/* A recursive (IIR) blur, nearly Gaussian, whose cost does not depend on its width. The width is in metres: `width`,
 * plus the first lane of each texel of `extra`, which is overwritten and may be NULL. */
void texel_grid_blur(texel_grid grid, float4 *texels, float width, float4 *extra);

#endif
