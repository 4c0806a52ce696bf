/* The two renderers, the GL context and the shader files. Nothing is started until a picture is needed. */
#ifndef GELATIN_APP_RUN_GRAPHICS_H
#define GELATIN_APP_RUN_GRAPHICS_H

#include "app/inputs/model_cache.h"
#include "render/cpu/cpu_renderer.h"
#include "render/gl/context.h"
#include "render/gl/renderer.h"

/* Set the first three and zero the rest. */
typedef struct graphics {
    model_cache *cache;
    const char *shader_folder; /* or NULL */
    bool windowed;             /* a window's context is current */
    bool lost;                 /* the display has gone, so GL must not be called */
    offscreen *offscreen;
    renderer *renderer;
    cpu_renderer *cpu_renderer;
    trace_progress progress; /* of traced recordings, for the whole of an exposure */
    bool images_reloaded;    /* a window clears it once its refiner knows */
    uint32_t revision;       /* changes when the last pixels no longer stand for their scene, as on a reload */
    char *shader;            /* the last one read from the folder */
    buffer pixels;
} graphics;

render_host graphics_host(graphics *graphics);

/* Starts the GL renderer. */
bool graphics_start(graphics *graphics, gel_error *error);
void graphics_free(graphics *graphics);

/* Forgets textures and panoramas, so that they are read again when next drawn. */
void graphics_reload_images(graphics *graphics);

/* Reads the shaders again, if GL has started. If one is broken, the old ones stay. */
bool graphics_reload_shaders(graphics *graphics, gel_error *error);

/* The picture's pixels, top row first, until the next call. NULL on an error. */
const uint8_t *graphics_read_pixels(graphics *graphics, const picture *picture, gel_error *error);

#endif
