/* One moment of the world, as plain data to draw or pick from. Everything is borrowed. */
#ifndef GELATIN_RENDER_SCENE_SCENE_H
#define GELATIN_RENDER_SCENE_SCENE_H

#include <gelatin/stress.h>

#include "control/view.h"

/* A particle's last Verlet step, as offsets from where it is now. */
typedef struct verlet_mark {
    uint32_t particle;
    gel_vec3 was, inertia;
} verlet_mark;

typedef struct scene_body {
    gel_body_view view;  /* looked at with view_parts(); positions may be replaced, as by interpolated ones */
    const float *values; /* one a particle, for COLORING_STRAIN and COLORING_SPEED; else NULL */
    const paint *paint;  /* NULL: that of the view settings */

    /* The inside of a solid, for its index and its stress. With none, it is taken to be at rest. */
    const gel_material_point *points;
    uint32_t point_count;
    float density; /* kg/m³; set with the points */

    const verlet_mark *marks; /* for COLORING_VERLET */
    uint32_t mark_count;
} scene_body;

typedef struct scene {
    const scene_body *bodies;
    uint32_t body_count;
    const gel_obstacle_view *obstacles;
    const collider_look *obstacle_looks; /* one for each, or NULL for the defaults */
    uint32_t obstacle_count;
    const gel_vec3 *contacts; /* for COLORING_CONTACTS */
    uint32_t contact_count;
    uint32_t mark_frames; /* the length of the step that the bodies' marks show */
    bool floor;
    gel_body active;  /* marked when there are several bodies; 0 for none, as in a recording */
    gel_body grabbed; /* 0 if no body is */
    uint32_t grabbed_particle;
    gel_vec3 grab_target;
} scene;

/* The bodies, but for scraps that have torn off and blown away. A unit cube if there are none. */
gel_box scene_body_bounds(const scene *scene);

/* Those, and the visible obstacles that are not far larger than they are. */
gel_box scene_bounds(const scene *scene);

bool scene_hides_obstacle(const scene *scene, uint32_t index);

/* Of the part above the floor. */
gel_box scene_obstacle_bounds(const scene *scene, uint32_t index);

/* Widens `bounds` to hold the visible part of an obstacle that lies within `reach`. */
gel_box scene_add_obstacle_part(const scene *scene, uint32_t index, gel_box bounds, gel_box reach);

/* Where a corner of its start_bounds is now, numbered as for box_vertex. */
gel_vec3 obstacle_corner(const gel_obstacle_view *obstacle, uint32_t corner);

#endif
