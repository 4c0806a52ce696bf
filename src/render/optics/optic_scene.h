/* The optics of a picture, and a way to cast rays at them. */
#ifndef GELATIN_RENDER_OPTICS_OPTIC_SCENE_H
#define GELATIN_RENDER_OPTICS_OPTIC_SCENE_H

#include "render/optics/optic.h"
#include "render/scene/drawable_list.h"

typedef struct ray_hit {
    uint32_t optic, triangle;
    float u, v;     /* the weights of the second corner and the third */
    float distance; /* m */
} ray_hit;

/* Finds the first triangle, from either side, within `reach` along a unit direction. */
typedef bool ray_caster(const void *data, gel_vec3 origin, gel_vec3 direction, float reach, ray_hit *hit);

typedef struct optic_scene {
    optic *optics;
    uint32_t count;
    gel_box bounds; /* of the optics */
    bool floor;     /* it stops light from above */
    ray_caster *cast;
    const void *caster;
} optic_scene;

typedef bool drawable_filter(const drawable *drawable);

/* Makes an optic of each drawable that has faces and passes the filter. The floor and the caster are left to be set.
 * False if the arena runs out of memory. */
bool optic_scene_make(optic_scene *scene, geli_arena *arena, const drawable_list *drawables, drawable_filter *filter,
                      optic_use use);

/* For what lasts one picture. */
geli_arena picture_arena(void);

#endif
