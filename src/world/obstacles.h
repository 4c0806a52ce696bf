/* Fixed obstacles. */
#ifndef GELATIN_WORLD_OBSTACLES_H
#define GELATIN_WORLD_OBSTACLES_H

#include "world/world_data.h"

void geli_obstacle_release(geli_obstacle *obstacle);

#endif
