/* Keeps the list of bodies in step with the world as they are split, cut and made whole again. */
#ifndef GELATIN_CONTROL_PIECES_H
#define GELATIN_CONTROL_PIECES_H

#include "control/body_list.h"

/* Runs `split` or `cut`. The further pieces are added at the end of the list. */
bool pieces_make(body_list *bodies, gel_world *world, uint32_t index, const command *command, gel_error *error);

/* After gel_world_reset, which heals cuts. */
void pieces_follow_reset(body_list *bodies, const gel_world *world);

/* Removes the other pieces of what a body came from, which may change its index. It gives the definition of the whole,
 * and leaves the body itself for the caller to rebuild. */
bool pieces_gather(body_list *bodies, gel_world *world, uint32_t *index, gel_body_def *def, gel_error *error);

/* Splits such a body again once it is rebuilt, if it had been split. */
bool pieces_split_again(body_list *bodies, gel_world *world, uint32_t index, gel_error *error);

#endif
