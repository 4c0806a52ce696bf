#include "render/gl/textures.h"

#include <stdlib.h>
#include <string.h>

#include "base/vector.h"
#include "render/scene/image.h"
#include "util/text.h"

#define IDLE_PICTURES 600

/* Larger images are halved: 8,192 pixels a side already take 360 MB. */
#define LARGEST_SIDE 8192

static void halve(image *image)
{
    size_t width = (image->width + 1) / 2;
    size_t height = (image->height + 1) / 2;
    for (size_t y = 0; y < height; y++) {
        const uint8_t *upper = &image->pixels[2 * y * image->width * 4];
        const uint8_t *lower = 2 * y + 1 < image->height ? upper + (size_t)image->width * 4 : upper;
        for (size_t i = 0; i < 4 * width; i++) {
            size_t left = i / 4 * 8 + i % 4;
            size_t right = left / 4 + 1 < image->width ? left + 4 : left;
            image->pixels[y * width * 4 + i] =
                (uint8_t)((upper[left] + upper[right] + lower[left] + lower[right] + 2) / 4);
        }
    }
    image->width = (uint32_t)width;
    image->height = (uint32_t)height;
}

static void measure(texture *texture, const image *image)
{
    size_t count = (size_t)image->width * image->height;
    uint64_t sums[3] = {0, 0, 0};
    size_t clear = 0;
    for (size_t i = 0; i < 4 * count; i += 4) {
        for (size_t c = 0; c < 3; c++)
            sums[c] += image->pixels[i + c];
        clear += image->pixels[i + 3] < 128;
    }
    texture->mean = vec_scale(vec((float)sums[0], (float)sums[1], (float)sums[2]), 1 / (255 * (float)count));
    /* Some programs write an alpha of 0 throughout, and mean nothing by it. */
    texture->holes = clear > 0 && clear < count;
}

static bool upload(texture *texture, gel_error *error)
{
    image image;
    if (!image_load(texture->path, &image, error))
        return false;
    GLint largest = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    uint32_t limit = largest < LARGEST_SIDE ? (uint32_t)largest : LARGEST_SIDE;
    while (image.width > limit || image.height > limit)
        halve(&image);
    measure(texture, &image);
    texture->name = new_texture(UNIT_PICTURE, GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)image.width, (GLsizei)image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 image.pixels);
    image_free(&image);
    glGenerateMipmap(GL_TEXTURE_2D);
    if (glGetError() != GL_OUT_OF_MEMORY)
        return true;
    glDeleteTextures(1, &texture->name);
    texture->name = 0;
    return set_error(error, GEL_ERROR_MEMORY, "%s: not enough graphics memory for this texture", texture->path);
}

texture textures_find(textures *textures, const char *path, const render_host *host)
{
    if (!path || !*path)
        return (texture){0};
    for (uint32_t i = 0; i < textures->count; i++) {
        if (!strcmp(textures->all[i].path, path)) {
            textures->all[i].idle = 0;
            return textures->all[i];
        }
    }
    texture *grown = realloc(textures->all, (textures->count + 1) * sizeof *grown);
    if (!grown)
        return (texture){0};
    textures->all = grown;
    texture fresh = {.path = strdup(path)};
    if (!fresh.path)
        return fresh;
    gel_error error;
    if (!upload(&fresh, &error) && host->warn)
        host->warn(host->user, error.message);
    textures->all[textures->count++] = fresh;
    return fresh;
}

static void forget(texture *texture)
{
    glDeleteTextures(1, &texture->name);
    free(texture->path);
}

void textures_age(textures *textures)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < textures->count; i++) {
        if (++textures->all[i].idle > IDLE_PICTURES)
            forget(&textures->all[i]);
        else
            textures->all[kept++] = textures->all[i];
    }
    textures->count = kept;
}

void textures_clear(textures *textures)
{
    for (uint32_t i = 0; i < textures->count; i++)
        forget(&textures->all[i]);
    free(textures->all);
    *textures = (struct textures){0};
}
