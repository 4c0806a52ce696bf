/* Turns a simulation into a scene to draw or pick from. */
#ifndef GELATIN_APP_RUN_SCENE_BUILDER_H
#define GELATIN_APP_RUN_SCENE_BUILDER_H

#include "control/simulation.h"
#include "render/scene/scene.h"

/* A zeroed one is ready. */
typedef struct scene_builder {
    scene scene;
    buffer bodies, obstacles, paints, values, contacts, points;
} scene_builder;

void scene_builder_free(scene_builder *builder);

/* The bodies and obstacles alone, with `parts` as for gel_body_look. It lasts until the simulation changes. */
scene *scene_build_geometry(scene_builder *builder, simulation *simulation, uint32_t parts, gel_error *error);

/* All that `view` draws. */
scene *scene_build(scene_builder *builder, simulation *simulation, const view_settings *view, gel_error *error);

#endif
