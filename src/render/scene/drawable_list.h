/* Lists the drawables of a picture, keeping the draw meshes of the last one. */
#ifndef GELATIN_RENDER_SCENE_DRAWABLE_LIST_H
#define GELATIN_RENDER_SCENE_DRAWABLE_LIST_H

#include "render/scene/drawable.h"
#include "render/scene/picture.h"

/* A zeroed one is empty. */
typedef struct drawable_list {
    drawable *items; /* the bodies in the scene's order, then the visible obstacles, then the plates */
    uint32_t count;
    float body_size; /* the mean over the bodies, in metres; 1 if there are none */

    face_batch *batches;
    const gel_mesh *shapes[GEL_OBSTACLE_CYLINDER + 1]; /* by kind; each is made when first drawn */
    uint64_t last_mesh_id;
} drawable_list;

/* False if memory runs out. */
bool drawable_list_update(drawable_list *list, const picture *picture, texture_cache *textures);
void drawable_list_free(drawable_list *list);

#endif
