/* Strain, speed and pins as colours. The scales are fixed, so a colour means the same in every frame. */
#ifndef GELATIN_RENDER_SCENE_FIELDS_H
#define GELATIN_RENDER_SCENE_FIELDS_H

#include "render/scene/scene.h"

#define LEGEND_STOPS 5

/* sRGB, for the markers and their legends. */
#define PIN_COLOR ((gel_vec3){0.13f, 0.15f, 0.22f})
#define CORE_COLOR ((gel_vec3){0.1f, 0.42f, 0.85f})
#define CONTACT_COLOR ((gel_vec3){1.0f, 0.62f, 0.05f})

typedef struct legend {
    const char *title;
    const char *labels[LEGEND_STOPS];
    gel_vec3 stops[LEGEND_STOPS]; /* sRGB, evenly spaced */
} legend;

/* NULL for a colouring that is not a field. */
const legend *field_legend(coloring coloring);

/* sRGB and alpha bytes for each particle, which the caller frees. NULL if memory runs out. */
uint8_t *field_colors(const scene_body *body, coloring coloring);

#endif
