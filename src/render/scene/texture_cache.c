#include "render/scene/texture_cache.h"

#include <stdlib.h>
#include <string.h>

#include "base/vector.h"
#include "util/memory.h"

#define MAX_IDLE_PICTURES 600

/* Larger images are halved: 8,192 pixels a side already take 360 MB. */
#define MAX_SIDE 8192

typedef struct texture_entry {
    texture_source source; /* only to compare with; its paths are those below */
    char *paths[2];
    texture texture;
    uint32_t idle; /* pictures since it was last asked for */
} texture_entry;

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

/* Of what is not a hole. */
static gel_vec3 mean_color(const image *image)
{
    uint64_t sums[3] = {0, 0, 0}, weights = 0;
    for (size_t i = 0; i < (size_t)4 * image->width * image->height; i += 4) {
        for (size_t c = 0; c < 3; c++)
            sums[c] += (uint64_t)image->pixels[i + c] * image->pixels[i + 3];
        weights += image->pixels[i + 3];
    }
    return vec_scale(vec((float)sums[0], (float)sums[1], (float)sums[2]), 1 / (255 * max_f((float)weights, 1)));
}

static bool load(const texture_uploader *uploader, const texture_source *source, texture *texture, gel_error *error)
{
    struct texture fresh = {.loaded = true, .has_color = image_is_present(&source->color)};
    if (!texture_source_load(source, &fresh.image, &fresh.alpha_mode, error))
        return false;
    uint32_t limit = uploader->upload && uploader->max_side < MAX_SIDE ? uploader->max_side : MAX_SIDE;
    while (fresh.image.width > limit || fresh.image.height > limit)
        halve(&fresh.image);
    fresh.mean_color = mean_color(&fresh.image);
    if (uploader->upload) {
        fresh.handle = uploader->upload(&fresh.image, texture_name(source), error);
        image_free(&fresh.image);
        if (!fresh.handle)
            return false;
    }
    *texture = fresh;
    return true;
}

texture texture_cache_get(texture_cache *cache, const texture_source *source)
{
    if (!texture_is_present(source))
        return (texture){0};
    for (uint32_t i = 0; i < cache->count; i++) {
        if (texture_sources_equal(&cache->entries[i].source, source)) {
            cache->entries[i].idle = 0;
            return cache->entries[i].texture;
        }
    }
    texture_entry *grown = realloc(cache->entries, (cache->count + 1) * sizeof *grown);
    if (!grown)
        return (texture){0};
    cache->entries = grown;
    texture_entry entry = {.source = *source};
    entry.source.color.path = entry.paths[0] = source->color.path ? or_exit(strdup(source->color.path)) : NULL;
    entry.source.mask.path = entry.paths[1] = source->mask.path ? or_exit(strdup(source->mask.path)) : NULL;
    gel_error error;
    if (!load(&cache->uploader, source, &entry.texture, &error) && cache->host.warn)
        cache->host.warn(cache->host.user, error.message);
    cache->entries[cache->count++] = entry;
    return entry.texture;
}

static void evict(const texture_cache *cache, texture_entry *entry)
{
    if (entry->texture.handle)
        cache->uploader.release(entry->texture.handle);
    image_free(&entry->texture.image);
    free(entry->paths[0]);
    free(entry->paths[1]);
}

void texture_cache_age(texture_cache *cache)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < cache->count; i++) {
        if (++cache->entries[i].idle > MAX_IDLE_PICTURES)
            evict(cache, &cache->entries[i]);
        else
            cache->entries[kept++] = cache->entries[i];
    }
    cache->count = kept;
}

void texture_cache_clear(texture_cache *cache)
{
    for (uint32_t i = 0; i < cache->count; i++)
        evict(cache, &cache->entries[i]);
    free(cache->entries);
    cache->entries = NULL;
    cache->count = 0;
}
