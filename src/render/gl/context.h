/* Getting OpenGL 3.3 core ready, with a window or with no display at all. */
#ifndef GELATIN_RENDER_GL_CONTEXT_H
#define GELATIN_RENDER_GL_CONTEXT_H

#include <gelatin/base.h>

typedef struct offscreen offscreen;

/* Makes an EGL context current on this thread and loads GL. NULL, with an error, if there is none to be had. */
offscreen *offscreen_create(gel_error *error);
void offscreen_destroy(offscreen *offscreen);

/* Loads GL for a window's context, which must be current. */
bool context_load(gel_error *error);

typedef enum gl_device {
    DEVICE_CARD,
    DEVICE_SOFTWARE /* the processor runs the shaders, as with Mesa's llvmpipe */
} gl_device;

/* What the current context draws with. */
gl_device context_device(void);

#endif
