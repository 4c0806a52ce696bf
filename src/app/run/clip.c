#include "app/run/clip.h"

#include <inttypes.h>
#include <math.h>

bool clip_plan(clip *clip, const options *options, int64_t last_frame, gel_error *error)
{
    const frame_range *trim = &options->trim;
    int64_t end = last_frame == UNTIMED ? OPEN_END : last_frame;
    int64_t latest = trim->last == OPEN_END ? trim->first : trim->last;

    /* A run of 3 s has frames 0 to 179, but 3s, which is frame 180, is a fair name for its end. */
    if (trim->first > end || latest - trim->last_in_seconds > end)
        return set_error(error, GEL_ERROR_ARGUMENT,
                         "--trim needs frame %" PRId64 ", but the run ends at frame %" PRId64
                         "; lengthen the run, or trim it earlier",
                         latest, end);
    bool loops = options->given[OPTION_LOOP];
    *clip = (struct clip){trim->first, loops && end < trim->last ? end : trim->last, NULL};
    if (!loops)
        return true;
    if (clip->last == OPEN_END)
        return set_error(error, GEL_ERROR_ARGUMENT,
                         "--loop needs an end: --trim A:B, --frames N or --duration SECONDS");
    if (clip->last - clip->first + 1 < LOOP_MIN_FRAMES)
        return set_error(error, GEL_ERROR_ARGUMENT, "--loop needs a clip of at least %d frames", LOOP_MIN_FRAMES);
    clip->loop = loop_create(clip->first, clip->last);
    return clip->loop || set_out_of_memory(error);
}

void clip_free(clip *clip)
{
    loop_destroy(clip->loop);
    clip->loop = NULL;
}

bool clip_needs_frame(const clip *clip, int64_t frame)
{
    return clip->loop && loop_needs_frame(clip->loop, frame);
}

bool clip_add_frame(clip *clip, viewport *viewport, gel_error *error)
{
    int64_t frame = viewport->player->frame;
    picture present;
    if (!clip_needs_frame(clip, frame) ||
        (viewport_picture(viewport, &present, error) &&
         loop_add_frame(clip->loop, frame, viewport_previous(viewport), &present, error)))
        return true;
    clip_free(clip);
    return false;
}

const loop *clip_blend(const clip *clip, int64_t frame)
{
    return clip->loop && loop_blends_frame(clip->loop, frame) ? clip->loop : NULL;
}

double clip_fit_interval(const clip *clip, double time, double interval)
{
    if (!clip->loop)
        return interval;
    double left = (double)clip->last + 1 - time;
    return left / fmax(round(left / interval), 1);
}
