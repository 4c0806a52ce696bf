/* Draws scenes with OpenGL 3.3 core. Every call needs the context that the renderer was created in to be current. */
#ifndef GELATIN_RENDER_GL_RENDERER_H
#define GELATIN_RENDER_GL_RENDERER_H

#include "render/gl/context.h"
#include "render/hud/hud.h"
#include "render/scene/host.h"
#include "render/scene/picture.h"
#include "util/image.h"

typedef struct renderer renderer;

/* Quick: shaders are compiled, and textures read, when they are first needed. */
renderer *renderer_create(const render_host *host, gel_error *error);

/* Draws in the way that suits `device`, whatever the context's own is. The pictures are alike. */
renderer *renderer_create_for(gl_device device, const render_host *host, gel_error *error);
void renderer_destroy(renderer *renderer);

/* Draws into the window's back buffer, which needs a depth buffer and no multisampling. The caller swaps. */
bool renderer_draw(renderer *renderer, const picture *picture, gel_error *error);

/* The same, but the scene is an image of any size that another renderer has drawn, and only the overlay is added. */
bool renderer_present(renderer *renderer, const picture *picture, const image *image, gel_error *error);

/* Draws into width * height * 4 bytes of sRGB with straight alpha, top row first, and leaves the window alone. */
bool renderer_read(renderer *renderer, const picture *picture, uint8_t *pixels, gel_error *error);

/* Asks the host for every shader again. If one is broken, all the old ones stay, and the error has its log. */
bool renderer_reload_shaders(renderer *renderer, gel_error *error);

/* Forgets textures, so that they are read again when next drawn. */
void renderer_reload_textures(renderer *renderer);

#endif
