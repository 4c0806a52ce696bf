/* Gives a new body its pose: the start pose, or that of the body that it replaces. */
#ifndef GELATIN_WORLD_BODY_POSE_H
#define GELATIN_WORLD_BODY_POSE_H

#include "world/body/body.h"

/* Gives a new body the regions and the pins of `from`, which may be NULL; see geli_restore_pins. False if memory runs
 * out. */
bool geli_restore_selections(geli_body *body, const geli_body *from, bool keep_pins);

/* A new body in its start pose, with the settings of `state` and the pins of `from`, which may be NULL. */
geli_body *geli_body_at_start(const gel_context *context, const geli_state *state, geli_shape *shape,
                              const geli_body *from);

/* Gives a body on another structure the pose and motion of `from`. */
void geli_transfer_pose(geli_body *body, geli_body *from);

#endif
