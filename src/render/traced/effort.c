#include "render/traced/effort.h"

#include "base/vector.h"

const trace_effort draft_effort = {1, 1, 1, 0.04f, 8, 9000, 12, 48, 2.5f};
const trace_effort full_effort = {1, 25, 0.036f, 0.04f, 10, 100000, 48, 256, 2.5f};
const trace_effort converged_effort = {25, 400, 0.002f, 0.01f, 20, 2000000, MAX_KEY_RAYS, MAX_SKY_RAYS, 0.8f};

static uint32_t share_of(uint32_t whole, float divisor, uint32_t least)
{
    return (uint32_t)max_f((float)whole / divisor, (float)least);
}

/* Motion blur smooths what the lesser effort leaves. */
trace_effort effort_share(const trace_effort *whole, uint32_t count)
{
    trace_effort share = *whole;
    float root = sqrtf((float)count);
    share.min_samples = share_of(whole->min_samples, (float)count, 1);
    share.max_samples = share_of(whole->max_samples, (float)count, 1);
    share.tolerance *= root;
    share.photons = share_of(whole->photons, root, 1);
    share.cache_spacing *= sqrtf(root);
    return share;
}
