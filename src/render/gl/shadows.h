/* Soft shadows: the light that reaches the floor, and shadow maps for the bodies. */
#ifndef GELATIN_RENDER_GL_SHADOWS_H
#define GELATIN_RENDER_GL_SHADOWS_H

#include "render/gl/bindings.h"
#include "render/gl/height_map.h"
#include "render/scene/description.h"
#include "render/scene/lights.h"

/* The key light, then the sky's samples. */
#define LIGHT_COUNT (1 + SKY_SAMPLE_COUNT)

#define OUTLINE_BAND 3 /* rows of texels */
#define OUTLINE_SIZE (2 * (HEIGHT_MAP_SIDE / OUTLINE_BAND + 2))

typedef struct shadow_light {
    gel_vec3 direction;
    texel_grid grid;
} shadow_light;

typedef struct shadows {
    shadow_light lights[LIGHT_COUNT];
    gel_box bounds; /* what the lights' maps cover; they hold heights from 0 at its bottom to 1 at its top */
    texel_grid floor;
    gel_vec3 outline[OUTLINE_SIZE]; /* at low quality, a triangle strip over all of the floor that is shaded */
    uint32_t outline_count;
    GLuint floor_light, key_map, key_tint, sky_maps;

    /* Scratch. */
    height_map map;
    float4 result[HEIGHT_MAP_TEXELS], first[HEIGHT_MAP_TEXELS], second[HEIGHT_MAP_TEXELS];
} shadows;

/* NULL if memory runs out. */
shadows *shadows_create(void);
void shadows_destroy(shadows *shadows);

/* Works out every map that the quality uses, and binds them. */
void shadows_update(shadows *shadows, const scene_description *scene);

#endif
