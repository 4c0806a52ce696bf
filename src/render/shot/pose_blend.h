/* Moves a snapshot's bodies, obstacles and camera toward their poses in another picture. What has no match there, and
 * every colour and setting, stays as it is. */
#ifndef GELATIN_RENDER_SHOT_POSE_BLEND_H
#define GELATIN_RENDER_SHOT_POSE_BLEND_H

#include "render/shot/snapshot.h"

/* For poses a frame apart: particles go in straight lines. A weight outside 0 to 1 extrapolates. */
void pose_mix(snapshot *snapshot, const picture *other, float weight);

/* For poses far apart, where straight lines would crush a body that has turned: each body turns as a whole, and only
 * its deformation is mixed. The blend runs over many frames while both sides move, and remembers how far it has turned
 * each thing, so that it never flips to the other way round. A zeroed one is at weight 0. */
typedef struct pose_blend {
    float weight;
    float yaw_gap; /* degrees from the camera to the other's */
    struct blend_turn {
        gel_quat whole, done; /* from the own pose to the other's, and to the blended one */
    } bodies[GEL_MAX_BODIES], obstacles[GEL_MAX_OBSTACLES];
} pose_blend;

/* Goes on to the next frame's poses and weight. A negative weight extrapolates: turning goes on evenly, and all other
 * motion dies away. */
void pose_blend_advance(pose_blend *blend, const picture *own, const picture *other, float weight);
void pose_blend_apply(const pose_blend *blend, snapshot *snapshot, const picture *other);

#endif
