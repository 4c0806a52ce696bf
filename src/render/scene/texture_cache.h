/* Decoded textures, by their sources. */
#ifndef GELATIN_RENDER_SCENE_TEXTURE_CACHE_H
#define GELATIN_RENDER_SCENE_TEXTURE_CACHE_H

#include "render/scene/host.h"
#include "util/texture_source.h"

/* A zeroed one means no texture. */
typedef struct texture {
    bool loaded;
    image image;               /* empty if there is an uploader */
    uint32_t handle;           /* the uploader's */
    gel_vec3 mean_color;       /* sRGB; it tints the shadow */
    bool has_color;            /* else it is only a mask */
    gel_alpha_mode alpha_mode; /* a mask has holes where the alpha is under one half */
} texture;

static inline bool texture_is_see_through(const texture *texture)
{
    return texture->loaded && texture->alpha_mode != GEL_ALPHA_OPAQUE;
}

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

/* Reads it the first time, and warns then if it cannot be used. A source with no image gives no texture. The result
 * lasts until the cache is aged or cleared. */
texture texture_cache_get(texture_cache *cache, const texture_source *source);

/* Call once a picture: evicts textures that have long gone unused. */
void texture_cache_age(texture_cache *cache);
void texture_cache_clear(texture_cache *cache);

#endif
