/* The finishes' patterns and bumps, as shaders/finishes.glsl, surface.glsl and faces.glsl draw them. */
#ifndef GELATIN_RENDER_TRACED_PATTERNS_H
#define GELATIN_RENDER_TRACED_PATTERNS_H

#include "render/scene/drawable.h"

/* A point of a surface in its rest shape, which is scaled to run from 0 to 1 along its longest side. */
typedef struct pattern_point {
    gel_vec3 position, face_normal, normal;
    float footprint; /* the size of a pixel there; finer detail is faded out */
    bool front;
} pattern_point;

#define PATTERN_FEATURES (FEATURE_SECTORS | FEATURE_THREADS | FEATURE_WEAVE)
#define BUMP_FEATURES (FEATURE_GRAIN | FEATURE_FOIL | FEATURE_SILK)

/* In sRGB. */
gel_vec3 pattern_color(const drawable *drawable, const pattern_point *point, gel_vec3 color);

/* What to add to the normal, in the rest shape. */
gel_vec3 pattern_slope(const drawable *drawable, const pattern_point *point);

#endif
