#include "render/traced/effort.h"

#include "base/vector.h"

/* The numbers of photons are for a picture of this size, and go as its width, within these factors. */
#define USUAL_PIXELS (1280.0f * 720)
#define MIN_SIZE 0.1f
#define MAX_SIZE 2.0f

const trace_effort draft_effort = {.min_samples = 1,
                                   .max_samples = 1,
                                   .tolerance = 1,
                                   .min_power = 0.04f,
                                   .max_surfaces = 8,
                                   .photons = 30000,
                                   .spotlit_photons = 50000,
                                   .key_rays = 12,
                                   .sky_rays = 48,
                                   .cache_spacing = 2.5f};

const trace_effort full_effort = {.min_samples = 1,
                                  .max_samples = 25,
                                  .tolerance = 0.034f,
                                  .min_power = 0.04f,
                                  .max_surfaces = 10,
                                  .photons = 110000,
                                  .spotlit_photons = 600000,
                                  .key_rays = 48,
                                  .sky_rays = 256,
                                  .cache_spacing = 2.5f};

const trace_effort converged_effort = {.min_samples = 25,
                                       .max_samples = 400,
                                       .tolerance = 0.002f,
                                       .min_power = 0.01f,
                                       .max_surfaces = 20,
                                       .photons = 2000000,
                                       .spotlit_photons = 4000000,
                                       .key_rays = MAX_KEY_RAYS,
                                       .sky_rays = MAX_SKY_RAYS,
                                       .cache_spacing = 0.8f};

static uint32_t share_of(uint32_t whole, float divisor)
{
    return (uint32_t)max_f((float)whole / divisor, 1);
}

/* Motion blur smooths what the lesser effort leaves. */
trace_effort effort_for(const trace_effort *whole, const picture *picture)
{
    trace_effort share = *whole;
    float count = max_f((float)picture->sample_count, 1), root = sqrtf(count);
    float size = clamp(sqrtf((float)picture->width * (float)picture->height / USUAL_PIXELS), MIN_SIZE, MAX_SIZE);
    share.min_samples = share_of(whole->min_samples, count);
    share.max_samples = share_of(whole->max_samples, count);
    share.tolerance *= root;
    share.photons = share_of(whole->photons, root / size);
    share.spotlit_photons = share_of(whole->spotlit_photons, count / size);
    share.cache_spacing *= sqrtf(root);
    return share;
}
