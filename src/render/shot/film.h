/* Averages pictures in linear light. Pixels are sRGB with straight alpha, four bytes each. */
#ifndef GELATIN_RENDER_SHOT_FILM_H
#define GELATIN_RENDER_SHOT_FILM_H

#include "util/memory.h"

/* A zeroed one is empty. */
typedef struct film {
    size_t pixel_count;
    buffer sums;   /* four floats a pixel, premultiplied by alpha */
    buffer pixels; /* the developed picture */
} film;

bool film_clear(film *film, size_t pixel_count, gel_error *error);
void film_free(film *film);

/* The weights of all that is added must come to 1. */
void film_add(film *film, const uint8_t *pixels, float weight);

/* The mean, with `overlay` laid over it as the renderer would draw it. It lasts until the film is cleared. */
const uint8_t *film_develop(film *film, const uint8_t *overlay);

#endif
