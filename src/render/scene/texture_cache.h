/* Decoded textures, by path. */
#ifndef GELATIN_RENDER_SCENE_TEXTURE_CACHE_H
#define GELATIN_RENDER_SCENE_TEXTURE_CACHE_H

#include "render/scene/host.h"
#include "render/scene/image.h"

/* A zeroed one means no texture. */
typedef struct texture {
    bool loaded;
    image image;         /* empty if there is an uploader */
    uint32_t handle;     /* the uploader's */
    gel_vec3 mean_color; /* sRGB; it tints the shadow */
    bool cutout;         /* has holes, where alpha is under one half */
} texture;

/* For a renderer that keeps textures in memory of its own, so that they are not held twice. */
typedef struct texture_uploader {
    uint32_t max_side; /* larger images are halved until they fit */
    uint32_t (*upload)(const image *image, const char *path, gel_error *error); /* returns a handle, or 0 on failure */
    void (*release)(uint32_t handle);
} texture_uploader;

/* Set `host` and, if there is one, `uploader`. Zero the rest. */
typedef struct texture_cache {
    render_host host;
    texture_uploader uploader;
    struct texture_entry *entries;
    uint32_t count;
} texture_cache;

/* Reads the file the first time, and warns then if it cannot be used. A NULL or empty path gives no texture. The result
 * lasts until the cache is aged or cleared. */
texture texture_cache_get(texture_cache *cache, const char *path);

/* Call once a picture: evicts textures that have long gone unused. */
void texture_cache_age(texture_cache *cache);
void texture_cache_clear(texture_cache *cache);

#endif
