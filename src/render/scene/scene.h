/* One moment of the world, as plain data to draw or pick from. Everything is borrowed. */
#ifndef GELATIN_RENDER_SCENE_SCENE_H
#define GELATIN_RENDER_SCENE_SCENE_H

#include <gelatin/world.h>

#include "control/view.h"

typedef struct scene_body {
    gel_body_view view;  /* looked at with view_parts(); positions may be replaced, as by interpolated ones */
    const float *values; /* one a particle, for COLORING_STRAIN and COLORING_SPEED; else NULL */
    const paint *paint;  /* NULL: that of the view settings */
} scene_body;

typedef struct scene {
    const scene_body *bodies;
    uint32_t body_count;
    const gel_obstacle_view *obstacles;
    const collider_look *obstacle_looks; /* one for each, or NULL for the defaults */
    uint32_t obstacle_count;
    const gel_vec3 *contacts; /* for COLORING_CONTACTS */
    uint32_t contact_count;
    bool floor;
    gel_body active;  /* marked when there are several bodies; 0 for none, as in a recording */
    gel_body grabbed; /* 0 if no body is */
    uint32_t grabbed_particle;
    gel_vec3 grab_target;
} scene;

/* What a camera should frame: the bodies, and obstacles that are not far larger than they are. */
gel_box scene_bounds(const scene *scene);

#endif
