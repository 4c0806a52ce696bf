/* Reads a Radiance .hdr file as an equirectangular picture of all that surrounds the scene. */
#ifndef GELATIN_RENDER_TRACED_PANORAMA_H
#define GELATIN_RENDER_TRACED_PANORAMA_H

#include <gelatin/base.h>

#define PANORAMA_MAX_WIDTH 8192
#define PANORAMA_MAX_HEIGHT 4096

typedef struct panorama {
    uint32_t width, height;
    gel_vec3 *texels; /* linear light; the top row comes first */
} panorama;

/* `path` must be a regular file. On failure the error reads "path: cause", and the panorama is empty. */
bool panorama_load(const char *path, panorama *panorama, gel_error *error);
void panorama_free(panorama *panorama);

#endif
