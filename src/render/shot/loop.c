#include "render/shot/loop.h"

#include <stdlib.h>

#include "base/matrix.h"
#include "render/shot/pose_blend.h"
#include "util/text.h"

/* The blend takes a third of the clip, and at most this many frames. */
#define MAX_BLEND_FRAMES GEL_FRAME_RATE

/* One instant of the blend: the same poses with the look of the clip's end, and with that of the lead-in. */
typedef struct blended {
    snapshot own, lead;
    float weight;
} blended;

struct loop {
    int64_t first, last, blend_frames;
    int64_t earliest; /* the first frame of the lead-in that has no cut between it and the clip */

    /* From the partner of the last unblended frame to the clip's second frame. */
    snapshot lead_in[MAX_BLEND_FRAMES + 3];
    snapshot partner; /* what the latest frame blends toward */
    pose_blend blend, extrapolation;
    blended previous, present;
};

static int64_t lead_in_start(const loop *loop)
{
    return loop->first - 1 - loop->blend_frames;
}

static snapshot *lead_in_at(loop *loop, int64_t frame)
{
    return &loop->lead_in[frame - lead_in_start(loop)];
}

loop *loop_create(int64_t first_frame, int64_t last_frame)
{
    loop *made = calloc(1, sizeof *made);
    if (!made)
        return NULL;
    int64_t third = (last_frame - first_frame + 3) / 3;
    made->first = first_frame;
    made->last = last_frame;
    made->blend_frames = third < MAX_BLEND_FRAMES ? third : MAX_BLEND_FRAMES;
    made->earliest = lead_in_start(made) > 0 ? lead_in_start(made) : 0;
    return made;
}

void loop_destroy(loop *loop)
{
    if (!loop)
        return;
    for (size_t i = 0; i < COUNT_OF(loop->lead_in); i++)
        snapshot_free(&loop->lead_in[i]);
    snapshot *const others[] = {&loop->partner, &loop->previous.own, &loop->previous.lead, &loop->present.own,
                                &loop->present.lead};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        snapshot_free(others[i]);
    free(loop);
}

static bool is_lead_in(const loop *loop, int64_t frame)
{
    return frame >= lead_in_start(loop) && frame <= loop->first + 1;
}

bool loop_blends_frame(const loop *loop, int64_t frame)
{
    return frame > loop->last - loop->blend_frames && frame <= loop->last;
}

bool loop_needs_frame(const loop *loop, int64_t frame)
{
    return is_lead_in(loop, frame) || loop_blends_frame(loop, frame) || loop_blends_frame(loop, frame + 1);
}

/* A cut is a command that changes the picture between two steps. */
static bool keep_lead_in(loop *loop, int64_t frame, const picture *previous, const picture *present, gel_error *error)
{
    snapshot *before = frame > loop->earliest ? lead_in_at(loop, frame - 1) : NULL;
    bool cut = before && !pictures_are_equal(&before->picture, previous);
    if (frame > loop->first)
        return snapshot_take(lead_in_at(loop, frame), cut ? &before->picture : present, error);
    if (cut) {
        loop->earliest = frame - 1;
        if (!snapshot_take(before, previous, error))
            return false;
    }
    if (before && !scenes_share_bodies(&before->scene, present->scene))
        loop->earliest = frame;
    return snapshot_take(lead_in_at(loop, frame), present, error);
}

static bool find_partner(loop *loop, int64_t frame, gel_error *error)
{
    int64_t wanted = frame - (loop->last + 1 - loop->first), missing = loop->earliest - wanted;
    if (!snapshot_take(&loop->partner, &lead_in_at(loop, missing > 0 ? loop->earliest : wanted)->picture, error))
        return false;
    if (missing > 0) {
        const picture *next = &lead_in_at(loop, loop->earliest + 1)->picture;
        pose_blend_advance(&loop->extrapolation, &loop->partner.picture, next, -(float)missing);
        pose_blend_apply(&loop->extrapolation, &loop->partner, next);
    }
    return true;
}

static bool blend_with_partner(loop *loop, const picture *own, blended *result, gel_error *error)
{
    if (!snapshot_take(&result->own, own, error) || !snapshot_take(&result->lead, &loop->partner.picture, error))
        return false;
    pose_blend_apply(&loop->blend, &result->own, &loop->partner.picture);
    pose_mix(&result->lead, &result->own.picture, 1);
    result->lead.picture.width = own->width;
    result->lead.picture.height = own->height;
    result->weight = loop->blend.weight;
    return true;
}

bool loop_add_frame(loop *loop, int64_t frame, const picture *previous, const picture *present, gel_error *error)
{
    if (is_lead_in(loop, frame) && !keep_lead_in(loop, frame, previous, present, error))
        return false;
    int64_t done = frame - (loop->last - loop->blend_frames);
    if (done < 0)
        return true;
    if ((done > 0 && !blend_with_partner(loop, previous, &loop->previous, error)) || !find_partner(loop, frame, error))
        return false;
    pose_blend_advance(&loop->blend, present, &loop->partner.picture, ease((float)done / (float)loop->blend_frames));
    return blend_with_partner(loop, present, &loop->present, error);
}

const scene *loop_scene(const loop *loop)
{
    return &loop->present.own.scene;
}

float loop_exposures(const loop *loop, exposure exposures[2])
{
    const blended *previous = &loop->previous, *present = &loop->present;
    exposures[0].previous = &previous->own.picture;
    exposures[0].present = &present->own.picture;
    exposures[1].previous = &previous->lead.picture;
    exposures[1].present = &present->lead.picture;
    if (pictures_look_alike(&present->own.picture, &present->lead.picture))
        return 0;
    return clamp(previous->weight + (present->weight - previous->weight) * exposures[0].time, 0, 1);
}
