/* Turns a simulation into a scene to draw or pick from, at a frame or between two. */
#ifndef GELATIN_APP_RUN_SCENE_BUILDER_H
#define GELATIN_APP_RUN_SCENE_BUILDER_H

#include "control/simulation.h"
#include "render/scene/scene.h"

/* A zeroed one is ready. */
typedef struct scene_builder {
    scene scene;
    buffer bodies, obstacles, paints, values, contacts, interpolated;
    buffer previous_views, previous_points; /* the saved poses */
    uint32_t previous_count;
} scene_builder;

void scene_builder_free(scene_builder *builder);

/* Saves the present poses for interpolation; call it just before a step. */
bool scene_builder_save_poses(scene_builder *builder, simulation *simulation, gel_error *error);
void scene_builder_discard_poses(scene_builder *builder);

/* The bodies and obstacles alone, with `parts` as for gel_body_look. It lasts until the simulation changes. */
scene *scene_build_geometry(scene_builder *builder, simulation *simulation, uint32_t parts, gel_error *error);

/* All that `view` draws. `fraction` interpolates from the saved poses (0) to the present ones (1). */
scene *scene_build(scene_builder *builder, simulation *simulation, const view_settings *view, float fraction,
                   gel_error *error);

#endif
