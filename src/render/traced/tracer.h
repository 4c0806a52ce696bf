/* Draws the faces, floor and backdrop of a scene description by tracing light. It needs Embree, and no GL. */
#ifndef GELATIN_RENDER_TRACED_TRACER_H
#define GELATIN_RENDER_TRACED_TRACER_H

#include "render/traced/embree.h"
#include "render/traced/sampler.h"

/* A zeroed one is ready. */
typedef struct tracer {
    embree embree;
    surroundings surroundings;
    geli_arena arena;
    optic_scene optics;  /* of the last picture, for casts until the next */
    trace_counts counts; /* likewise */
} tracer;

typedef struct trace_request {
    const scene_description *scene; /* its textures must have kept their pixels */
    const view_settings *view;
    const trace_effort *effort;
    sampling sampling;
} trace_request;

/* Writes sRGB with premultiplied alpha, top row first. The same request gives the same bytes on any number of threads.
 * A picture that its progress report abandons is an error too. */
bool tracer_draw(tracer *tracer, const trace_request *request, uint8_t *pixels, gel_error *error);
void tracer_free(tracer *tracer);

#endif
