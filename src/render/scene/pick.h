/* What lies under the mouse. */
#ifndef GELATIN_RENDER_SCENE_PICK_H
#define GELATIN_RENDER_SCENE_PICK_H

#include "render/scene/camera.h"
#include "render/scene/scene.h"

typedef struct pick {
    gel_body body;
    uint32_t index; /* into scene.bodies */
    uint32_t particle;
    gel_vec3 position;  /* of the particle */
    gel_vec3 hit_point; /* where the mouse's ray met the body */
} pick;

/* Finds the nearest face under a pixel, or else an edge or segment within a few pixels of it. */
bool pick_body(const scene *scene, const projection *projection, float x, float y, pick *pick);

/* Where the picked particle should go now that the mouse is at this pixel: it keeps its offset from the mouse, in the
 * plane through `hit_point` that faces the camera. */
gel_vec3 pick_drag(const pick *pick, const projection *projection, float x, float y);

#endif
