/* The renderer, its context and its shaders, none of which start until a picture is needed. */
#ifndef GELATIN_APP_CANVAS_H
#define GELATIN_APP_CANVAS_H

#include "app/model_cache.h"
#include "app/scene_builder.h"
#include "render/gl/context.h"
#include "render/gl/renderer.h"

/* Set the first three and zero the rest. */
typedef struct canvas {
    model_cache *cache;
    const char *shader_folder; /* or NULL */
    bool windowed;             /* a window's context is current */
    bool lost;                 /* with its display, so GL must not be called */
    offscreen *offscreen;
    renderer *renderer;
    char *shader; /* the last one read from the folder */
    buffer pixels;
} canvas;

bool canvas_start(canvas *canvas, gel_error *error);
void canvas_free(canvas *canvas);

/* The picture's pixels, top row first, until the next call. NULL on an error. */
const uint8_t *canvas_read(canvas *canvas, const picture *picture, gel_error *error);

#endif
