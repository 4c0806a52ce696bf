/* Moves a camera so that it frames its subject. */
#ifndef GELATIN_RENDER_SHOT_FOLLOW_H
#define GELATIN_RENDER_SHOT_FOLLOW_H

#include "render/scene/camera.h"

/* How many frames of the future camera_advance can use. */
#define CAMERA_LOOK_AHEAD 120

/* A steady camera frames no more than this many times the size of its subject. */
#define CAMERA_MAX_GROWTH 3.0f

typedef struct camera_subject {
    gel_box bounds;       /* of the bodies in this frame, which always stay in sight */
    const gel_box *ahead; /* those of the next frames, nearest first; NULL if they are never known */
    uint32_t ahead_count;
    bool floor;
    bool grabbed;    /* a body is grabbed, so the camera moves only to keep it in sight */
    gel_box scenery; /* added to the sides of `bounds`, for what else should be seen */
    float margin;    /* metres to show on every side of the bodies */
    gel_box focus;

    /* With 0 the camera closes in on the subject whenever it can. Otherwise it is steady: it keeps its opening view,
     * with room in it for the bodies to grow by this factor, and moves only if they leave that. */
    float growth;
} camera_subject;

/* Jumps to the subject: at the start, after `load`, and to frame the scene. */
void camera_snap(camera *camera, const camera_subject *subject);

/* For bodies that have jumped back to their start. If they are mostly in view the camera holds still, and gives them
 * time to fall into it. False if they are not, and it should be snapped. */
bool camera_hold(camera *camera, gel_box bounds);

/* Call once for each simulated frame, drawn or not. The same calls give the same bits. */
void camera_advance(camera *camera, const camera_settings *settings, const camera_subject *subject);

#endif
