/* Defaults and limits of the definition structs. */
#ifndef GELATIN_WORLD_DEFS_H
#define GELATIN_WORLD_DEFS_H

#include <gelatin/world.h>

#include "base/versioned.h"

/* Each reads the caller's struct, which may be from an older and shorter header, into a whole one, and checks it. */
gel_status geli_read_world_def(const gel_world_def *given, gel_world_def *def, gel_error *error);
gel_status geli_read_body_def(const gel_body_def *given, gel_body_def *def, gel_error *error);

/* Fails unless low <= value <= high. */
gel_status geli_check_range(const char *name, float value, float low, float high, gel_error *error);

/* Fails unless it is GEL_NONE or one of the mesh's, which may be NULL. */
gel_status geli_check_clip(const gel_mesh *mesh, uint32_t clip, gel_error *error);

#endif
