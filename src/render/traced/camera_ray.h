/* Follows a ray from the eye, along both branches at each translucent surface, and sums the light that comes back. */
#ifndef GELATIN_RENDER_TRACED_CAMERA_RAY_H
#define GELATIN_RENDER_TRACED_CAMERA_RAY_H

#include "render/optics/volume_grid.h"
#include "render/traced/ground.h"

/* A stage, once its photons have been sent. */
typedef struct lit_stage {
    const stage *stage;
    const volume_grid *glows;
    light_cache cache;
    ground ground;
    light_ray at_eye; /* knows the bodies that the eye is inside */
} lit_stage;

typedef struct ray_sample {
    gel_vec4 color; /* linear, premultiplied and tone mapped */
    bool met_optic;
    bool entered, lost; /* a translucent body; and left one without crossing its surface */
} ray_sample;

/* `phase`, from 0 to 1, picks the wavelengths if the ray is dispersed. */
ray_sample camera_ray_trace(const lit_stage *lit, gel_vec3 origin, gel_vec3 direction, float phase);

#endif
