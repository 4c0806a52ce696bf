/* A texture as a finish states it: a colour image, a mask, and what the alpha means. Drawing and exporting both read it
 * through this, so they agree on where its holes are. */
#ifndef GELATIN_UTIL_TEXTURE_SOURCE_H
#define GELATIN_UTIL_TEXTURE_SOURCE_H

#include <gelatin/mesh.h>

#include "util/image.h"

/* Whether a colour texture's alpha cuts holes. */
typedef enum cutout {
    CUTOUT_AUTO,
    CUTOUT_ON,
    CUTOUT_OFF
} cutout;

/* Either image may be absent. */
typedef struct texture_source {
    gel_image color, mask;
    gel_alpha_mode alpha_mode;
    float alpha_cutoff;
} texture_source;

static inline bool image_is_present(const gel_image *image)
{
    return image->path || image->data;
}

static inline bool texture_is_present(const texture_source *source)
{
    return image_is_present(&source->color) || image_is_present(&source->mask);
}

/* What to call it in a message. */
const char *texture_name(const texture_source *source);

/* What the user asked for in place of a model's own texture. */
typedef struct texture_choice {
    bool replaces;    /* the model's colour texture is left out; its mask stays */
    const char *path; /* of another, or NULL */
    cutout cutout;
} texture_choice;

/* For the faces of one finish; any number past the last stands for those that have none. */
texture_source texture_source_of(const gel_mesh *mesh, uint32_t finish, texture_choice choice);

/* What multiplies a colour texture or vertex colours: the hue of the finish, which may be NULL. Beside those, exporters
 * write a Kd of grey or even black. */
gel_vec3 pattern_tint(const gel_finish *finish);

/* An order for sorting, as strcmp gives. */
int texture_sources_compare(const texture_source *a, const texture_source *b);

static inline bool texture_sources_equal(const texture_source *a, const texture_source *b)
{
    return texture_sources_compare(a, b) == 0;
}

/* Decodes it into one image, which is white if there is only a mask. `mode` is never left unstated, and with
 * GEL_ALPHA_MASK the holes are where the alpha is under one half. */
bool texture_source_load(const texture_source *source, image *image, gel_alpha_mode *mode, gel_error *error);

#endif
