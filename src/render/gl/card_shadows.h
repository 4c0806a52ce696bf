/* Makes the maps of a shadow plan with shaders, in a few dozen small draws. They agree with those of cpu_shadows.h. */
#ifndef GELATIN_RENDER_GL_CARD_SHADOWS_H
#define GELATIN_RENDER_GL_CARD_SHADOWS_H

#include "render/gl/pass.h"
#include "render/gl/target.h"

/* A zeroed one is empty. */
typedef struct card_shadows {
    target heights; /* a tile for each view of the scene */
    target scratch[4];
    target floor_light, key_map, key_tint;
    GLuint sky_maps, casters;
} card_shadows;

void card_shadows_destroy(card_shadows *shadows);

/* Draws and binds the maps of a plan that has square ones, above low quality. The floor's grid is then widened to its
 * texture. */
bool card_shadows_draw(card_shadows *shadows, const pass *pass, shadow_plan *plan);

#endif
