/* Chooses the neighbours that measure a shell's curvature, and builds plates from them. */
#ifndef GELATIN_WORLD_SHAPE_STENCILS_H
#define GELATIN_WORLD_SHAPE_STENCILS_H

#include "world/shape/shape.h"

/* A plate whose stencils reach this many rings of faces out. A wider one than 1 makes up the shortfall of the shape's
 * own. NULL if memory runs out. */
gel_plate *geli_build_plate(const geli_shape *shape, uint32_t rings, geli_arena *arena);

#endif
