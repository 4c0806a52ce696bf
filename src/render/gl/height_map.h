/* What a distant light sees of the scene, worked out on the CPU from the proxies. That is a small fraction of what
 * software GL takes for a second pass over the mesh, and leaves maps that are cheap to blur. Needs no GL.
 *
 * For a light, each point is slid along it to y = 0, so a texel is a place on the floor and its depths are heights. */
#ifndef GELATIN_RENDER_GL_HEIGHT_MAP_H
#define GELATIN_RENDER_GL_HEIGHT_MAP_H

#include "render/scene/proxy.h"

#define RELIEF_SIDE 256
#define RELIEF_TEXELS (RELIEF_SIDE * RELIEF_SIDE)

/* Four floats that are worked on at once. */
typedef float quad __attribute__((vector_size(16)));

/* A patch of the floor, cut into texels. */
typedef struct patch {
    int columns, rows;
    float x, z;  /* of its corner */
    float texel; /* metres */
} patch;

typedef struct relief {
    patch patch;
    gel_vec3 axes[3]; /* a point's x, height and z are its dot products with these */
    float top[RELIEF_TEXELS], bottom[RELIEF_TEXELS];
    uint32_t highest[RELIEF_TEXELS], lowest[RELIEF_TEXELS]; /* whose those are, or GEL_NONE where there is nothing */
} relief;

/* The floor that a box shades. Its y is left at 0. */
gel_box relief_shade_of(gel_box box, gel_vec3 light);

/* At most `side` texels each way. Sizes and corners come in steps, so shadows do not crawl as the area changes. */
patch patch_over(gel_box area, int side);

void relief_start(relief *relief, patch patch, const gel_vec3 axes[3]);
void relief_add(relief *relief, const proxy *proxy, uint32_t thing);

/* A nearly Gaussian blur whose cost does not depend on its width. The width is in metres: `width`, plus the first part
 * of each texel of `extra`, which is used up and may be NULL. */
void patch_blur(patch patch, quad *texels, float width, quad *extra);

#endif
