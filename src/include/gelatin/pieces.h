/* Retained mode: bodies that come apart. world.h has the world itself.
 *
 * Each piece is a body on a mesh of its own, with the pose, motion, dents, pins, regions and stiffness that it had as
 * part of the whole. The first keeps the handle and its place in the list, and the others are added at the end.
 * Pieces play no clip. If there would be only one, nothing changes. `piece_count` may be NULL. */
#ifndef GELATIN_PIECES_H
#define GELATIN_PIECES_H

#include "world.h"

/* Each loose part becomes a body, in the mesh's order. Parts that gel_body_def.glue would join by itself stay
 * together. */
GEL_API gel_status gel_body_split(gel_world *world, gel_body body, uint32_t *piece_count, gel_error *error);

/* Slices a body along the plane through a point of the scene. The pieces get cut faces, unless they are of cloth that
 * is open or has collapsed, and are set a collision gap apart. The largest is the first, and slivers are dropped.
 * gel_world_reset makes the body whole again. */
GEL_API gel_status gel_body_cut(gel_world *world, gel_body body, gel_vec3 point, gel_vec3 normal, uint32_t *piece_count,
                                gel_error *error);

#endif
