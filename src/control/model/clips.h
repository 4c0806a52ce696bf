/* Finds the clip that `play` names. */
#ifndef GELATIN_CONTROL_MODEL_CLIPS_H
#define GELATIN_CONTROL_MODEL_CLIPS_H

#include <gelatin/mesh.h>

/* `name` is a clip's, in any case and with or without what comes before a |, or its number from 1. NULL gives GEL_NONE.
 * The error lists the clips that there are. `mesh` may be NULL. */
bool clip_find(const gel_mesh *mesh, const char *name, uint32_t *clip, gel_error *error);

#endif
