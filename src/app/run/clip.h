/* The part of a run that videos, .pc2, .npy and .glb hold: --trim and --loop. */
#ifndef GELATIN_APP_RUN_CLIP_H
#define GELATIN_APP_RUN_CLIP_H

#include "app/cli/options.h"
#include "app/run/viewport.h"
#include "render/shot/loop.h"

typedef struct clip {
    int64_t first, last; /* `last` is OPEN_END if the clip ends when the run does */
    loop *loop;          /* or NULL */
} clip;

/* `last_frame` is the run's, or UNTIMED. */
bool clip_plan(clip *clip, const options *options, int64_t last_frame, gel_error *error);
void clip_free(clip *clip);

/* Whether the viewport must keep the start of the step to this frame. */
bool clip_needs_frame(const clip *clip, int64_t frame);

/* Call for every frame, before it is written. After a failure the clip no longer loops. */
bool clip_add_frame(clip *clip, viewport *viewport, gel_error *error);

/* The loop if it blends this frame, or else NULL. */
const loop *clip_blend(const clip *clip, int64_t frame);

/* The frames from a video's picture at `time` to its next. A loop adjusts `interval` to hold a whole number of them. */
double clip_fit_interval(const clip *clip, double time, double interval);

#endif
