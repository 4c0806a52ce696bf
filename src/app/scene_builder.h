/* Turns a simulation into a scene to draw or pick from, at a frame or between two. */
#ifndef GELATIN_APP_SCENE_BUILDER_H
#define GELATIN_APP_SCENE_BUILDER_H

#include "control/simulation.h"
#include "render/scene/scene.h"

/* A zeroed one is ready. */
typedef struct staging {
    scene scene;
    buffer bodies, obstacles, paints, values, contacts, mixed;
    buffer earlier_views, earlier_points; /* what staging_remember kept */
    uint32_t earlier_count;
} staging;

void staging_free(staging *staging);

/* Keeps the present pose for mixing; call it just before a step. staging_forget is for a step that needs none. */
bool staging_remember(staging *staging, simulation *simulation, gel_error *error);
void staging_forget(staging *staging);

/* The bodies and obstacles alone, with `parts` as for gel_body_look. It lasts until the simulation changes. */
scene *staging_outline(staging *staging, simulation *simulation, uint32_t parts, gel_error *error);

/* All that `view` draws. A share below 1 mixes the remembered pose (0) with the present one (1). */
scene *staging_scene(staging *staging, simulation *simulation, const view_settings *view, float share,
                     gel_error *error);

#endif
