/* How much work a traced picture is given. None of it depends on the time taken, so a picture can be made again. */
#ifndef GELATIN_RENDER_TRACED_EFFORT_H
#define GELATIN_RENDER_TRACED_EFFORT_H

#include "render/scene/picture.h"

#define MAX_KEY_RAYS 256
#define MAX_SKY_RAYS 2048

typedef struct trace_effort {
    uint32_t min_samples, max_samples; /* a pixel */
    float tolerance;                   /* the error at which a pixel takes more, as a fraction of white */
    float min_power;                   /* a weaker branch of a camera ray is not followed */
    uint32_t max_surfaces;
    uint32_t photons, spotlit_photons; /* from the key light: in the studio, and where it is the only light */
    uint32_t key_rays, sky_rays; /* for each point of the light cache; the second are spread over the whole sphere */
    float cache_spacing;         /* pixels between its points for the key light */
} trace_effort;

/* For a window while things move; for recordings; and for measuring their error. */
extern const trace_effort draft_effort, full_effort, converged_effort;

/* Less for a small picture, and for one of several that will be averaged. */
trace_effort effort_for(const trace_effort *whole, const picture *picture);

/* Is called from any thread as a picture is traced, with the fraction done. Returning false abandons the picture. */
typedef struct trace_progress {
    bool (*report)(void *user, float fraction); /* may be NULL */
    void *user;
} trace_progress;

static inline bool progress_report(const trace_progress *progress, float fraction)
{
    return !progress->report || progress->report(progress->user, fraction);
}

#endif
