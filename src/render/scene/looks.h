/* What each material looks like. */
#ifndef GELATIN_RENDER_SCENE_LOOKS_H
#define GELATIN_RENDER_SCENE_LOOKS_H

#include <gelatin/world.h>

typedef struct look {
    uint32_t features;
    float roughness, highlight, coat, sheen;
    float wrap;     /* how far light reaches round past the edge of the lit side */
    float passing;  /* light let through a thin wall */
    gel_vec3 color; /* sRGB, for the first body that has none of its own */
} look;

extern const look look_scenery, look_plate, look_field, look_ghost;

const look *look_of(gel_material material);

/* With the gloss that the finish states, if any: Ks sets the highlight's strength, and Ns its width. */
look look_with_gloss(const look *base, const gel_finish *finish);

/* The first body has its material's colour, and the others take turns from a palette. */
gel_vec3 look_color(const look *look, uint32_t body_index);

gel_vec3 srgb_to_linear(gel_vec3 color);

#endif
