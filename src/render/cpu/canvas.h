/* A picture in memory, and 2D draw lists drawn onto it as the GL renderer would. */
#ifndef GELATIN_RENDER_CPU_CANVAS_H
#define GELATIN_RENDER_CPU_CANVAS_H

#include "render/hud/draw_list.h"

typedef struct canvas {
    uint8_t *pixels; /* sRGB with premultiplied alpha, top row first */
    int width, height;
} canvas;

/* False if the list has run out of memory. */
bool canvas_draw(const canvas *canvas, const draw_list *list);

#endif
