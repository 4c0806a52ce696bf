/* Mesh obstacles that play a clip. They collide as particles with no inverse mass, so they push and grip as they bend.
 */
#ifndef GELATIN_WORLD_OBSTACLE_CLIPS_H
#define GELATIN_WORLD_OBSTACLE_CLIPS_H

#include "world/world_data.h"

/* A mesh in one frame of a clip, where it was added. It never changes, and snapshots share it. */
typedef struct geli_obstacle_pose {
    atomic_uint ref_count;
    gel_context context;
    uint32_t clip, frame;
    gel_box bounds;
    gel_vec3 positions[];
} geli_obstacle_pose;

/* NULL if memory runs out. */
geli_obstacle_pose *geli_obstacle_pose_create(const geli_obstacle_shape *shape, uint32_t clip, uint32_t frame);

/* Both accept NULL. */
geli_obstacle_pose *geli_obstacle_pose_retain(geli_obstacle_pose *pose);
void geli_obstacle_pose_release(geli_obstacle_pose *pose);

/* Makes the obstacle's next pose, and writes the way there into its input. False if memory runs out. */
bool geli_plan_obstacle_clip(geli_obstacle *obstacle, geli_obstacle_input *input);

#endif
