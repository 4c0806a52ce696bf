/* Closes a clip into a loop. Its last frames blend, pose by pose, into the frames that came before its first, so the
 * last leads into the first as the frame before the first did. Frames from before the start of the run, or before a
 * cut, are extrapolated backward. */
#ifndef GELATIN_RENDER_SHOT_LOOP_H
#define GELATIN_RENDER_SHOT_LOOP_H

#include "render/shot/exposure.h"

#define LOOP_MIN_FRAMES 3

typedef struct loop loop;

/* NULL if memory runs out. */
loop *loop_create(int64_t first_frame, int64_t last_frame);
void loop_destroy(loop *loop);

/* Whether loop_add_frame needs this frame. */
bool loop_needs_frame(const loop *loop, int64_t frame);

/* `previous` is the picture as the step to this frame began; NULL for frame 0. */
bool loop_add_frame(loop *loop, int64_t frame, const picture *previous, const picture *present, gel_error *error);

/* Whether this frame is blended. If so, the calls below give it, once it has been added. */
bool loop_blends_frame(const loop *loop, int64_t frame);

const scene *loop_scene(const loop *loop);

/* What no pose can blend, such as a colour, a tear or a body that only one side has, is cross-faded. This fills in the
 * pictures of two exposures with the same poses, and returns the second one's weight: 0 if they would look alike. */
float loop_exposures(const loop *loop, exposure exposures[2]);

#endif
