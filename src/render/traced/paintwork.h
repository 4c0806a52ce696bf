/* The colour, opacity and bumps of an optic at a point. */
#ifndef GELATIN_RENDER_TRACED_PAINTWORK_H
#define GELATIN_RENDER_TRACED_PAINTWORK_H

#include "render/optics/transport.h"

/* Each array has an item for each draw vertex, and is NULL if no batch needs it. */
typedef struct paintwork {
    float *uvs;
    uint8_t *colors;
    gel_vec3 *rest, *tangents;
    gel_vec3 *batch_colors; /* linear: the mean of each batch */
    bool see_through;       /* some of it lets a ray go straight on */
} paintwork;

/* If memory runs out, the arena says so. */
paintwork paintwork_make(geli_arena *arena, const optic *optic);

typedef struct surface_paint {
    const face_batch *batch;
    gel_vec3 color; /* linear */
    float opacity;
    gel_vec3 normal;  /* with any bumps */
    gel_vec3 tangent; /* along silk's threads; not of unit length */
} surface_paint;

/* `footprint` is the size of a pixel there, in metres. */
surface_paint paintwork_at(const paintwork *paintwork, const surface_point *point, gel_vec3 direction, float footprint);

/* A quicker guess, in linear light, for what is seen only dimly. */
gel_vec3 paintwork_mean_color(const paintwork *paintwork, const surface_point *point);

/* A factor for a ray that has just crossed a surface, so that even the thinnest edge of a body has some of its colour.
 */
gel_vec3 skin_tint(const light_ray *before, const light_ray *after, const surface_point *point);

#endif
