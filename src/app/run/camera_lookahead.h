/* Plays the same commands two seconds ahead of a headless run, so that the camera can frame what is coming. */
#ifndef GELATIN_APP_RUN_CAMERA_LOOKAHEAD_H
#define GELATIN_APP_RUN_CAMERA_LOOKAHEAD_H

#include "control/player.h"
#include "render/scene/camera.h"

typedef struct camera_lookahead camera_lookahead;

camera_lookahead *camera_lookahead_create(const player_def *def, const script *plan, int64_t last_frame,
                                          gel_error *error);
void camera_lookahead_destroy(camera_lookahead *lookahead);

/* Fills subject->ahead with the scene's bounds in the frames after this one, up to the next camera cut. `frame` must
 * not decrease from one call to the next. */
void camera_lookahead_predict(camera_lookahead *lookahead, int64_t frame, camera_subject *subject);

#endif
