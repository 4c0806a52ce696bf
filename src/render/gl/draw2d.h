/* Collects text and flat shapes, in pixels from the top left corner, and draws them in one call. */
#ifndef GELATIN_RENDER_GL_DRAW2D_H
#define GELATIN_RENDER_GL_DRAW2D_H

#include "render/gl/programs.h"
#include "render/hud/font.h"

/* sRGB and opacity, 0 to 1. */
typedef struct ink {
    float red, green, blue, alpha;
} ink;

typedef struct point {
    float x, y;
} point;

typedef struct type {
    int size;
    float advance, line; /* from one character to the next, and one line to the next */
} type;

typedef struct sketch sketch;

sketch *sketch_create(const render_host *host, gel_error *error);
void sketch_destroy(sketch *sketch);

type sketch_type(const sketch *sketch, float size);

void sketch_box(sketch *sketch, rect box, float radius, ink ink);
void sketch_ramp(sketch *sketch, rect box, ink left, ink right);
void sketch_line(sketch *sketch, point from, point to, float width, ink ink);

/* Writes one line from its top left corner, ending in an ellipsis if it has more than `room` characters. Returns the x
 * at which it ends. */
float sketch_text(sketch *sketch, type type, point at, ink ink, const char *text, int room);

/* Draws what has been collected into the bound framebuffer, and forgets it. */
bool sketch_draw(sketch *sketch, programs *programs, gel_error *error);

#endif
