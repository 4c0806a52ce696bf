/* Gives a piece the pose, motion and dents that it had as part of a body. */
#ifndef GELATIN_WORLD_BODY_PIECE_POSE_H
#define GELATIN_WORLD_BODY_PIECE_POSE_H

#include "world/body/body.h"

/* `origins` are those of the piece's particles on the whole's mesh, and `places` are where the whole's are. The piece
 * ends up moved by `shift`. False if memory runs out. */
bool geli_pose_piece(geli_body *piece, const geli_body *whole, const gel_origin *origins, const gel_vec3 *places,
                     gel_vec3 shift);

/* Gives it the pins and the regions that lie on it, once it is posed. False likewise. */
bool geli_select_on_piece(geli_body *piece, const geli_body *whole, const gel_origin *origins);

/* A point of one shape's rest pose in another's body units, where both are of meshes in one file's units. */
gel_vec3 geli_rest_in(const geli_shape *to, const geli_shape *from, gel_vec3 point);

#endif
