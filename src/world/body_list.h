/* The world's list of bodies, in the order of their handles. */
#ifndef GELATIN_WORLD_BODY_LIST_H
#define GELATIN_WORLD_BODY_LIST_H

#include "world/world_data.h"

/* GEL_NONE for a bad handle. */
uint32_t geli_index_of(const gel_world *world, gel_body body);

/* NULL for a bad handle. */
geli_body *geli_find_body(const gel_world *world, gel_body body);
gel_status geli_no_such_body(gel_error *error);

/* Fails if the body is NULL, or its mesh has no such particle. */
gel_status geli_check_particle(const geli_body *body, uint32_t particle, gel_error *error);

/* To replace all bodies or none, make the new ones in the work list. Then adopt them, or, if memory has run out,
 * abandon them. */
void geli_adopt_work_list(gel_world *world, uint32_t count);
gel_status geli_abandon_work_list(gel_world *world, uint32_t count, gel_error *error);

#endif
