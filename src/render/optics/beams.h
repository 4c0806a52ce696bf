/* Follows the view's beams through a scene, and keeps their paths. */
#ifndef GELATIN_RENDER_OPTICS_BEAMS_H
#define GELATIN_RENDER_OPTICS_BEAMS_H

#include "render/optics/mesh_caster.h"

typedef struct path_point {
    gel_vec3 position;
    float power;    /* the mean over the colours of the fraction that arrives here */
    gel_vec3 color; /* of the light that leaves, in linear light */
    bool in_color;  /* that light is inside a body, and has taken its colour from it alone */
} path_point;

/* A ray's brightest branch from its start, or a weaker one from where it forks off. */
typedef struct beam_path {
    uint32_t first, count; /* points */
    bool brightest;
    uint32_t siblings; /* how many rays lie side by side in its beam */
} beam_path;

/* A zeroed one is empty. */
typedef struct beam_paths {
    const path_point *points;
    const beam_path *paths;
    uint32_t path_count;

    geli_arena arena;
    optic_scene scene;
    mesh_caster caster;
} beam_paths;

/* Borrows the drawables until the next call. */
bool beam_paths_trace(beam_paths *beams, const picture *picture, const drawable_list *drawables, gel_error *error);
void beam_paths_free(beam_paths *beams);

#endif
