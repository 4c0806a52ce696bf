/* All that a picture shows, worked out as plain data: the camera, the environment, the lights, the faces with their
 * paint, and the lines and points. This is all that a renderer needs. Nothing in this folder uses GL. */
#ifndef GELATIN_RENDER_SCENE_DESCRIPTION_H
#define GELATIN_RENDER_SCENE_DESCRIPTION_H

#include "render/scene/lights.h"
#include "render/scene/strokes.h"

typedef struct scene_description {
    projection projection;
    quality quality; /* low, medium or high */
    gel_box bounds;  /* as scene_bounds gives them */
    environment environment;
    light_rig lights;
    drawable_list drawables;
    stroke_list strokes;
    texture_cache textures;
} scene_description;

/* With no uploader, each texture keeps its pixels. */
scene_description scene_description_make(const render_host *host, const texture_uploader *uploader);
void scene_description_free(scene_description *description);

/* Describes a picture, and borrows from its scene until the next call. `has_alpha` says whether the output can be
 * transparent. Meshes and textures are kept from one picture to the next, which changes only the time that it takes. */
bool scene_description_update(scene_description *description, const picture *picture, bool has_alpha, gel_error *error);

#endif
