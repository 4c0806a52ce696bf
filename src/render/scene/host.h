/* What a renderer needs from the program that uses it: its shaders and fonts, and somewhere to send warnings. */
#ifndef GELATIN_RENDER_SCENE_HOST_H
#define GELATIN_RENDER_SCENE_HOST_H

#include <stdbool.h>
#include <stddef.h>

/* The names under which DejaVu Sans Mono and DejaVu Sans are asked for. Shaders go by their names in shaders/. */
#define RENDER_FONT "font.ttf"
#define RENDER_CAPTION_FONT "caption.ttf"

typedef struct render_host {
    /* A shader's bytes, which need no final NUL and must last until the next call; or a font's, which must outlast
     * the renderer. NULL if there is no file of that name. */
    const void *(*find)(void *user, const char *name, size_t *size);
    void (*warn)(void *user, const char *message); /* of a texture that cannot be used, once; may be NULL */
    void *user;
    bool custom_shaders; /* they may not be the built-in ones, so nothing can be assumed of where or how they draw */
} render_host;

#endif
