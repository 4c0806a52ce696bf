/* Where a body's clip puts it. A body that plays has a target for each slot, which its particles are sprung to; what is
 * drawn is the clip's own pose, plus how far they are from those. The clip is performed where the body starts. */
#ifndef GELATIN_WORLD_BODY_CLIP_POSE_H
#define GELATIN_WORLD_BODY_CLIP_POSE_H

#include <gelatin/animation.h>

#include "world/body/body.h"

/* Where the clip is in a frame of its playing. */
static inline float geli_clip_seconds(const gel_clip *clip, uint32_t frame)
{
    return clip->seconds > 0 ? (float)fmod((double)frame / GEL_FRAME_RATE, clip->seconds) : 0;
}

/* Gives a body that should play, and has no targets, those of its present frame. One that is still at its start, or
 * that follows exactly, is put in that pose. False if memory runs out. */
bool geli_take_up_clip(geli_body *body);

/* Starts the targets on their way to the next frame. */
void geli_advance_clip(geli_body *body);

/* Adds to each position the place that the clip now gives that particle of the mesh. */
void geli_add_clip_pose(const geli_body *body, gel_vec3 *positions);

#endif
