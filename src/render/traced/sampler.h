/* Shares camera rays among the pixels: a few each, then more in rounds where the error is still large. */
#ifndef GELATIN_RENDER_TRACED_SAMPLER_H
#define GELATIN_RENDER_TRACED_SAMPLER_H

#include "render/traced/camera_ray.h"

typedef struct trace_counts {
    uint64_t samples;
    uint64_t entered, lost; /* of those, as in ray_sample */
} trace_counts;

typedef struct sampling {
    const gel_context *context;
    trace_progress progress;
    uint32_t first_sample; /* so that pictures which will be averaged do not repeat one another's samples */
    bool lens;             /* depth of field is wanted */
} sampling;

/* Writes sRGB with premultiplied alpha. False if the arena runs out of memory, or the picture is abandoned. */
bool sampler_run(const lit_stage *lit, const sampling *sampling, geli_arena *arena, uint8_t *pixels,
                 trace_counts *counts);

#endif
