/* Decodes PNG, JPEG, TGA and BMP images, told apart by content. */
#ifndef GELATIN_RENDER_SCENE_IMAGE_H
#define GELATIN_RENDER_SCENE_IMAGE_H

#include <gelatin/base.h>

#define IMAGE_MAX_SIDE 16384

typedef struct image {
    uint32_t width, height;
    uint8_t *pixels; /* sRGB red, green, blue and straight alpha; the top row comes first */
} image;

/* Only regular files are opened. On failure the error reads "path: cause", and the image is empty. */
bool image_load(const char *path, image *image, gel_error *error);
bool image_decode(const void *data, size_t size, const char *name, image *image, gel_error *error);
void image_free(image *image);

#endif
