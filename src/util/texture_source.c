#include "util/texture_source.h"

#include <stdlib.h>
#include <string.h>

#include "base/vector.h"
#include "util/text.h"

enum {
    CLEAR_ALPHA = 16, /* below it, a pixel counts as clear */
    SOLID_ALPHA = 240,
    EDGE_PIXELS = 2 /* how far from a hole a half-clear pixel is part of its edge */
};

/* Of an image's pixels: how many may be half clear, away from any edge, in a hard mask. */
#define MAX_SOFT_UNSTATED 0.15
#define MAX_SOFT_BLENDED 0.01

const char *texture_name(const texture_source *source)
{
    const gel_image *named = image_is_present(&source->color) ? &source->color : &source->mask;
    return named->path ? named->path : named->name;
}

texture_source texture_source_of(const gel_mesh *mesh, uint32_t finish, texture_choice choice)
{
    bool has_finish = finish < mesh->finish_count;
    gel_finish_maps maps = has_finish ? mesh->finish_maps[finish] : gel_default_finish_maps();
    texture_source source = {.color.path = choice.path, .alpha_cutoff = 0.5f};
    if (!mesh->corner_uv)
        return (texture_source){0};
    if (has_finish && !choice.replaces) {
        source.color = maps.color != GEL_NONE ? mesh->images[maps.color]
                                              : (gel_image){.path = mesh->finishes[finish].texture_path};
        source.alpha_mode = maps.alpha_mode;
        source.alpha_cutoff = maps.alpha_cutoff;
    }
    if (maps.mask != GEL_NONE)
        source.mask = mesh->images[maps.mask];
    if (choice.cutout != CUTOUT_AUTO)
        source.alpha_mode = choice.cutout == CUTOUT_ON ? GEL_ALPHA_MASK : GEL_ALPHA_OPAQUE;
    return source;
}

gel_vec3 pattern_tint(const gel_finish *finish)
{
    gel_vec3 color = finish ? finish->diffuse : vec_all(1);
    float peak = vec_peak(color);
    return peak > 0 ? vec_scale(color, 1 / peak) : vec_all(1);
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_images(const gel_image *a, const gel_image *b)
{
    if (a->path || b->path)
        return a->path && b->path ? strcmp(a->path, b->path) : !b->path - !a->path;
    return a->size != b->size ? ORDER(a->size, b->size) : ORDER(a->hash, b->hash);
}

int texture_sources_compare(const texture_source *a, const texture_source *b)
{
    int order = compare_images(&a->color, &b->color);
    order = order ? order : compare_images(&a->mask, &b->mask);
    order = order ? order : ORDER(a->alpha_mode, b->alpha_mode);
    return order ? order : ORDER(a->alpha_cutoff, b->alpha_cutoff);
}

static bool load(const gel_image *source, image *image, gel_error *error)
{
    return source->path ? image_load(source->path, image, error)
                        : image_decode(source->data, source->size, source->name, image, error);
}

static uint8_t *pixel_at(const image *image, size_t x, size_t y)
{
    return &image->pixels[4 * (y * image->width + x)];
}

static bool is_beside_a_hole(const image *image, size_t x, size_t y)
{
    bool found = false;
    for (size_t d = 1; d <= EDGE_PIXELS; d++)
        found |= (x >= d && pixel_at(image, x - d, y)[3] < CLEAR_ALPHA) ||
                 (y >= d && pixel_at(image, x, y - d)[3] < CLEAR_ALPHA) ||
                 (x + d < image->width && pixel_at(image, x + d, y)[3] < CLEAR_ALPHA) ||
                 (y + d < image->height && pixel_at(image, x, y + d)[3] < CLEAR_ALPHA);
    return found;
}

static bool is_solid(const image *image)
{
    for (size_t i = 3; i < (size_t)4 * image->width * image->height; i += 4)
        if (image->pixels[i] < SOLID_ALPHA)
            return false;
    return true;
}

/* Fractions of an image's pixels. Those that are half clear at the edge of a hole are in none. */
typedef struct alpha_census {
    double clear, solid, soft;
} alpha_census;

static alpha_census count_alphas(const image *image)
{
    size_t clear = 0, solid = 0, soft = 0;
    for (size_t y = 0; y < image->height; y++) {
        for (size_t x = 0; x < image->width; x++) {
            uint8_t alpha = pixel_at(image, x, y)[3];
            clear += alpha < CLEAR_ALPHA;
            solid += alpha >= SOLID_ALPHA;
            soft += alpha >= CLEAR_ALPHA && alpha < SOLID_ALPHA && !is_beside_a_hole(image, x, y);
        }
    }
    double count = (double)image->width * image->height;
    return (alpha_census){(double)clear / count, (double)solid / count, (double)soft / count};
}

/* A mask is clear or solid but for its edges; gloss takes the values between. Some programs write an alpha of 0
 * throughout, and many mark a hard mask, or none, for blending. */
static gel_alpha_mode judge_alpha(const image *image, gel_alpha_mode stated)
{
    if (stated == GEL_ALPHA_OPAQUE || is_solid(image))
        return GEL_ALPHA_OPAQUE;
    if (stated == GEL_ALPHA_MASK)
        return stated;
    alpha_census census = count_alphas(image);
    bool has_holes = census.clear > 0 && census.solid > 0;
    if (stated == GEL_ALPHA_BLEND)
        return has_holes && census.soft < MAX_SOFT_BLENDED ? GEL_ALPHA_MASK : GEL_ALPHA_BLEND;
    return has_holes && census.soft < MAX_SOFT_UNSTATED ? GEL_ALPHA_MASK : GEL_ALPHA_OPAQUE;
}

/* Makes an opaque image solid, and shifts a mask's alpha so that its cutoff is at one half. */
static void settle_alpha(image *image, gel_alpha_mode mode, float cutoff)
{
    float shift = mode == GEL_ALPHA_OPAQUE ? 255 : mode == GEL_ALPHA_MASK ? 128 - ceilf(255 * cutoff) : 0;
    for (size_t i = 3; shift != 0 && i < (size_t)4 * image->width * image->height; i += 4)
        image->pixels[i] = (uint8_t)clamp((float)image->pixels[i] + shift, 0, 255);
}

/* A mask with no alpha of its own is read by its brightness. But Blender names the colour texture as the mask too,
 * whether it has an alpha or not, and then only that counts. */
static void mask_to_alpha(image *mask, bool is_the_color)
{
    if (is_the_color || !is_solid(mask))
        return;
    for (uint8_t *p = mask->pixels; p < mask->pixels + (size_t)4 * mask->width * mask->height; p += 4)
        p[3] = (uint8_t)((p[0] + 2 * p[1] + p[2] + 2) / 4);
}

static const uint8_t *nearest_pixel(const image *from, const image *frame, size_t x, size_t y)
{
    return pixel_at(from, x * from->width / frame->width, y * from->height / frame->height);
}

/* The result is as fine as the finer of the two. */
static bool lay_mask(image *color, const image *mask, gel_error *error)
{
    image both = {color->width > mask->width ? color->width : mask->width,
                  color->height > mask->height ? color->height : mask->height, NULL};
    both.pixels = reallocarray(NULL, (size_t)both.width * both.height, 4);
    if (!both.pixels)
        return set_out_of_memory(error);
    for (size_t y = 0; y < both.height; y++) {
        for (size_t x = 0; x < both.width; x++) {
            uint8_t *pixel = pixel_at(&both, x, y), opacity = nearest_pixel(mask, &both, x, y)[3];
            memcpy(pixel, color->pixels ? nearest_pixel(color, &both, x, y) : (const uint8_t[]){255, 255, 255, 255}, 4);
            pixel[3] = opacity < pixel[3] ? opacity : pixel[3];
        }
    }
    image_free(color);
    *color = both;
    return true;
}

static bool add_mask(const texture_source *source, image *color, gel_alpha_mode *mode, gel_error *error)
{
    image mask = {0};
    if (!load(&source->mask, &mask, error))
        return false;
    mask_to_alpha(&mask, compare_images(&source->color, &source->mask) == 0);
    if (*mode == GEL_ALPHA_OPAQUE && !is_solid(&mask))
        *mode = GEL_ALPHA_MASK;
    bool laid = lay_mask(color, &mask, error);
    image_free(&mask);
    return laid;
}

bool texture_source_load(const texture_source *source, image *image, gel_alpha_mode *mode, gel_error *error)
{
    *image = (struct image){0};
    *mode = GEL_ALPHA_OPAQUE;
    if (image_is_present(&source->color)) {
        if (!load(&source->color, image, error))
            return false;
        *mode = judge_alpha(image, source->alpha_mode);
        settle_alpha(image, *mode, source->alpha_cutoff);
    }
    if (!image_is_present(&source->mask) || add_mask(source, image, mode, error))
        return true;
    image_free(image);
    return false;
}
