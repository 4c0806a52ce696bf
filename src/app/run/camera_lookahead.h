/* Plays the same commands two seconds ahead of a headless run, so that the camera can frame what is coming. */
#ifndef GELATIN_APP_RUN_CAMERA_LOOKAHEAD_H
#define GELATIN_APP_RUN_CAMERA_LOOKAHEAD_H

#include "control/player.h"
#include "render/shot/follow.h"

typedef struct camera_lookahead camera_lookahead;

camera_lookahead *camera_lookahead_create(const player_def *def, const script *plan, int64_t last_frame,
                                          gel_error *error);
void camera_lookahead_destroy(camera_lookahead *lookahead);

/* The bodies' bounds in the frames after this one, up to the next camera cut or reset. `frame` must not decrease from
 * one call to the next. */
const gel_box *camera_lookahead_predict(camera_lookahead *lookahead, int64_t frame, uint32_t *count);

#endif
