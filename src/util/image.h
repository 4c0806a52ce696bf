/* Decodes PNG, JPEG, TGA and BMP images, told apart by content. */
#ifndef GELATIN_UTIL_IMAGE_H
#define GELATIN_UTIL_IMAGE_H

#include <gelatin/base.h>

#define IMAGE_MAX_SIDE 16384

/* An uncompressed image of the largest size, with room to spare. */
#define IMAGE_MAX_FILE_SIZE (1200L << 20)

typedef struct image {
    uint32_t width, height;
    uint8_t *pixels; /* sRGB red, green, blue and straight alpha; the top row comes first */
} image;

/* Only regular files are opened. On failure the error reads "path: cause", and the image is empty. */
bool image_load(const char *path, image *image, gel_error *error);
bool image_decode(const void *data, size_t size, const char *name, image *image, gel_error *error);
void image_free(image *image);

/* "png", "jpg", "bmp" or "tga", by a file's content; empty if it is none of those. */
const char *image_extension(const void *data, size_t size);

#endif
