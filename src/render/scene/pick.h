/* What lies under the mouse. */
#ifndef GELATIN_RENDER_SCENE_PICK_H
#define GELATIN_RENDER_SCENE_PICK_H

#include "render/scene/camera.h"
#include "render/scene/scene.h"

typedef struct pick {
    gel_body body;
    uint32_t index; /* into scene.bodies, or scene.obstacles */
    uint32_t particle;
    gel_vec3 position;  /* of what is to be dragged: at first the particle, or the point that was hit */
    gel_vec3 hit_point; /* where the mouse's ray met it */
    gel_obstacle obstacle;
} pick;

/* Finds the nearest face under a pixel, or else an edge or segment within a few pixels of it. */
bool pick_body(const scene *scene, const projection *projection, float x, float y, pick *pick);

/* Finds the nearest obstacle that is drawn under a pixel. It leaves `body` 0. */
bool pick_obstacle(const scene *scene, const projection *projection, float x, float y, pick *pick);

/* Where `position` should go now that the mouse is at this pixel: it keeps its offset from the mouse, in the
 * plane through `hit_point` that faces the camera. */
gel_vec3 pick_drag(const pick *pick, const projection *projection, float x, float y);

#endif
