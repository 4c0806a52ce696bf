/* Draws scenes with OpenGL 3.3 core. Every call needs the context that the renderer was created in to be current. */
#ifndef GELATIN_RENDER_GL_RENDERER_H
#define GELATIN_RENDER_GL_RENDERER_H

#include "render/hud/hud.h"
#include "render/scene/camera.h"
#include "render/scene/scene.h"

/* The name under which the font, DejaVu Sans Mono, is asked for. Shaders go by their names in shaders/. */
#define RENDER_FONT "font.ttf"

typedef struct render_host {
    /* A shader's bytes, which need no final NUL and must last until the next call; or the font's, which must outlast
     * the renderer. NULL if there is no such thing. */
    const void *(*find)(void *user, const char *name, size_t *size);
    void (*warn)(void *user, const char *message); /* of a texture that cannot be used, once; may be NULL */
    void *user;
} render_host;

/* All that decides a picture: nothing is carried over from earlier ones. */
typedef struct picture {
    const scene *scene;
    const view_settings *view;
    const camera *camera;
    const hud *hud;  /* NULL for none; a teaching view's legend is drawn either way */
    quality quality; /* stands in for QUALITY_AUTO in the view; if this is automatic too, high */
    int width, height;
} picture;

typedef struct renderer renderer;

/* Quick: shaders are compiled, and textures read, when they are first needed. */
renderer *renderer_create(const render_host *host, gel_error *error);
void renderer_destroy(renderer *renderer);

/* Draws into the window's back buffer, which needs a depth buffer and no multisampling. The caller swaps. */
bool renderer_draw(renderer *renderer, const picture *picture, gel_error *error);

/* Waits until drawing has ended, for timing it. */
void renderer_finish(renderer *renderer);

/* Draws into width * height * 4 bytes of sRGB with straight alpha, top row first, and leaves the window alone. */
bool renderer_read(renderer *renderer, const picture *picture, uint8_t *pixels, gel_error *error);

/* Asks the host for every shader again. If one is broken, all the old ones stay, and the error has its log. */
bool renderer_reload_shaders(renderer *renderer, gel_error *error);

/* Forgets textures, so that they are read again when next drawn. */
void renderer_reload_textures(renderer *renderer);

#endif
