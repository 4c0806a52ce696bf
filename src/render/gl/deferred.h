/* Deferred shading, for small triangles on software GL.
 *
 * When multisampling, llvmpipe shades every 4x4 block that a triangle touches, hidden or not: four times the pixels of
 * an ordinary model, and ten times those of a dense one. So such a batch only stores its samples in a G-buffer. Once
 * all else is drawn, each surface that shows in a pixel is lit once, and added to the resolved picture. */
#ifndef GELATIN_RENDER_GL_DEFERRED_H
#define GELATIN_RENDER_GL_DEFERRED_H

#include "render/gl/pass.h"
#include "render/gl/target.h"

/* A zeroed one is empty. */
typedef struct deferred_targets {
    target gbuffer, coverage;

    /* Each stored batch takes a new number, so that the G-buffer needs clearing only when they run out. */
    uint32_t first_number, next_number;
} deferred_targets;

void deferred_targets_destroy(deferred_targets *targets);

/* Notes in the pass which batches are worth deferring. */
void deferred_choose(pass *pass);

/* Stores them, with their depth in `multisample`, and leaves that bound. */
bool deferred_store(const pass *pass, deferred_targets *targets, target *multisample);

/* Adds them to `plain`, into which `multisample` has been resolved, and leaves that bound. */
bool deferred_light(const pass *pass, deferred_targets *targets, const target *multisample, target *plain);

#endif
