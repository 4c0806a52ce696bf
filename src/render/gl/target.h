/* Framebuffers, which are made again only when their size or kind changes. */
#ifndef GELATIN_RENDER_GL_TARGET_H
#define GELATIN_RENDER_GL_TARGET_H

#include <gelatin/base.h>

#include "render/gl/bindings.h"
#include "render/gl/pixel_rect.h"

typedef enum target_kind {
    TARGET_PLAIN,       /* RGBA8 with depth */
    TARGET_MULTISAMPLE, /* the same with 4 samples */
    TARGET_HEIGHTS,     /* RG32F with depth */
    TARGET_WORDS,       /* RG32UI; this and the rest have no depth */
    TARGET_HALF,        /* RGBA16F */
    TARGET_FLOAT,       /* RGBA32F */
    TARGET_GBUFFER,     /* RG32UI with 4 samples */
    TARGET_WIDE_GBUFFER /* RGBA32UI with 4 samples */
} target_kind;

/* A zeroed one is empty. */
typedef struct target {
    GLuint framebuffer, color, depth;
    target_kind kind;
    int width, height;
} target;

bool target_matches(const target *target, target_kind kind, int width, int height);

/* Binds the target and sets the viewport. */
bool target_bind(target *target, target_kind kind, int width, int height, gel_error *error);

/* Binds a target that has no depth of its own, with the size and the depth of `lender`. */
bool target_bind_with_depth(target *target, target_kind kind, const struct target *lender, gel_error *error);
void target_destroy(target *target);

/* Copies the colour within `rect` to a framebuffer of the same size, and leaves that bound. */
void target_copy(const target *target, pixel_rect rect, GLuint framebuffer);

#endif
