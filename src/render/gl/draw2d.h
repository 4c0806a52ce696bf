/* Draws a 2D draw list over the picture, in one call. */
#ifndef GELATIN_RENDER_GL_DRAW2D_H
#define GELATIN_RENDER_GL_DRAW2D_H

#include "render/gl/programs.h"
#include "render/hud/draw_list.h"

typedef struct draw2d {
    GLuint vertex_array, buffer, atlas;
} draw2d;

draw2d draw2d_create(void);
void draw2d_destroy(draw2d *draw2d);

/* Draws into the bound framebuffer, uploading the font's atlas first if it has changed. */
bool draw2d_draw(const draw2d *draw2d, draw_list *list, programs *programs, gel_error *error);

#endif
