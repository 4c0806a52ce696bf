/* What every pass of the tracer reads: the optics, their paint, and the sky. */
#ifndef GELATIN_RENDER_TRACED_STAGE_H
#define GELATIN_RENDER_TRACED_STAGE_H

#include "render/traced/paintwork.h"
#include "render/traced/sky.h"

typedef struct stage {
    const scene_description *description;
    const trace_effort *effort;
    optic_scene optics;
    paintwork *paintworks; /* one for each optic */
    sky sky;
    float pixel_angle; /* radians */
} stage;

static inline const paintwork *stage_paintwork(const stage *stage, const surface_point *point)
{
    return &stage->paintworks[point->optic - stage->optics.optics];
}

#endif
