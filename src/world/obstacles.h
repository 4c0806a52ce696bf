/* Obstacles: their shapes, and where they are going. */
#ifndef GELATIN_WORLD_OBSTACLES_H
#define GELATIN_WORLD_OBSTACLES_H

#include "world/world_data.h"

/* A copy shares the shape. */
geli_obstacle geli_obstacle_copy(const geli_obstacle *source);
void geli_obstacle_clear(geli_obstacle *obstacle, const gel_context *context);

uint64_t geli_obstacle_hash(const geli_obstacle *obstacle, uint64_t hash);

/* Fills in the world's obstacle inputs for the coming frame. False if memory runs out. */
bool geli_plan_obstacles(gel_world *world);

/* Ends that frame. */
void geli_advance_obstacles(gel_world *world);

#endif
