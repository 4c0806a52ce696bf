/* What surrounds the bodies: the backdrop, and the floor at y = 0 with its grid. */
#ifndef GELATIN_RENDER_SCENE_ENVIRONMENT_H
#define GELATIN_RENDER_SCENE_ENVIRONMENT_H

#include "control/view.h"

/* The floor fades into the backdrop this far from the camera's target, in radii of the framed scene. */
#define FLOOR_FADE_RADII 5.0f
#define GRID_LINE_HALF_WIDTH 0.011f /* in squares */

/* Colours are sRGB. */
typedef struct environment {
    gel_vec3 backdrop_color;
    gel_vec3 floor_color; /* at its brightest, under the camera's target */
    gel_vec3 grid_color;
    float spread;         /* 0 to 1: from a round pool, to a floor that reaches a level horizon behind the scene */
    float grid_frequency; /* lines a metre */
    bool has_floor, has_grid;
    bool flat;        /* floor and backdrop are one colour */
    bool dark;        /* what is drawn on it must be light */
    bool transparent; /* backdrop and floor are left out, but not the shadows on the floor */
} environment;

typedef struct environment_def {
    const view_settings *view;
    bool has_floor;
    bool has_alpha;  /* the output can be transparent, as a window cannot */
    bool quick;      /* make them one colour if the user has not asked for two, since that is quicker to draw */
    float body_size; /* of a typical body, in metres */
} environment_def;

environment environment_make(const environment_def *def);

#endif
