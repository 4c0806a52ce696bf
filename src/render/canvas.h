/* Collects text and flat shapes, in pixels from the top left corner, and draws them in one call. */
#ifndef GELATIN_RENDER_CANVAS_H
#define GELATIN_RENDER_CANVAS_H

#include "render/font.h"
#include "render/programs.h"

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

typedef struct canvas canvas;

canvas *canvas_create(const render_host *host, gel_error *error);
void canvas_destroy(canvas *canvas);

type canvas_type(const canvas *canvas, float size);

void canvas_box(canvas *canvas, rect box, float radius, ink ink);
void canvas_ramp(canvas *canvas, rect box, ink left, ink right);
void canvas_line(canvas *canvas, point from, point to, float width, ink ink);

/* Writes one line from its top left corner, ending in an ellipsis if it has more than `room` characters. Returns the x
 * at which it ends. */
float canvas_text(canvas *canvas, type type, point at, ink ink, const char *text, int room);

/* Draws what has been collected into the bound framebuffer, and forgets it. */
bool canvas_draw(canvas *canvas, programs *programs, gel_error *error);

#endif
