/* Soft shadows: the light that reaches the floor, and maps of what shades the bodies. */
#ifndef GELATIN_RENDER_GL_SHADOWS_H
#define GELATIN_RENDER_GL_SHADOWS_H

#include "render/gl/height_map.h"
#include "render/gl/items.h"

/* The key, then four that stand for the sky. */
#define LIGHT_COUNT 5

#define OUTLINE_BAND 3 /* rows of texels */
#define OUTLINE_SIZE (2 * (RELIEF_SIDE / OUTLINE_BAND + 2))

typedef struct light {
    gel_vec3 toward;
    patch patch;
} light;

typedef struct shadows {
    light lights[LIGHT_COUNT];
    gel_box shaded; /* what the lights' maps cover; they hold heights from 0 at its bottom to 1 at its top */
    patch floor;
    gel_vec3 outline[OUTLINE_SIZE]; /* at low quality, a triangle strip over all of the floor that is shaded */
    uint32_t outline_count;
    GLuint floor_light, key_map, key_tint, sky_maps;

    relief relief;
    quad result[RELIEF_TEXELS], first[RELIEF_TEXELS], second[RELIEF_TEXELS];
} shadows;

/* NULL if memory runs out. */
shadows *shadows_create(void);
void shadows_destroy(shadows *shadows);

/* Works out every map that the quality uses, and binds them. The lights turn with the camera. */
void shadows_update(shadows *shadows, const items *items, const scene *scene, const lens *lens, quality quality);

#endif
