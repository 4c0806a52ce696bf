/* Draws the pictures that need no GL: traced ones, and the polariscope's. One thread at a time may use a renderer. */
#ifndef GELATIN_RENDER_CPU_CPU_RENDERER_H
#define GELATIN_RENDER_CPU_CPU_RENDERER_H

#include "render/scene/host.h"
#include "render/scene/picture.h"
#include "render/traced/sampler.h"

typedef struct cpu_renderer cpu_renderer;

static inline bool cpu_renderer_draws(const view_settings *view)
{
    return view->quality == QUALITY_TRACED || view->coloring == COLORING_POLARISCOPE;
}

/* The context's scheduler shares out the work, and must outlast the renderer. */
cpu_renderer *cpu_renderer_create(const render_host *host, const gel_context *context, gel_error *error);
void cpu_renderer_destroy(cpu_renderer *renderer);

typedef struct cpu_request {
    const picture *picture;
    const trace_effort *effort;
    trace_progress progress;
    bool for_window; /* so it has no alpha and no depth of field */
} cpu_request;

/* Draws into width * height * 4 bytes of sRGB with straight alpha, top row first. */
bool cpu_renderer_read(cpu_renderer *renderer, const cpu_request *request, uint8_t *pixels, gel_error *error);

/* Of the last traced picture. */
trace_counts cpu_renderer_counts(const cpu_renderer *renderer);

/* Forgets textures and panoramas, so that they are read again when next drawn. */
void cpu_renderer_reload_images(cpu_renderer *renderer);

#endif
