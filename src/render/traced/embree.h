/* Ray casts by Embree 3 or 4, in a build that has it. */
#ifndef GELATIN_RENDER_TRACED_EMBREE_H
#define GELATIN_RENDER_TRACED_EMBREE_H

#include "render/optics/optic_scene.h"

/* Fails, saying what to install, in a build without Embree. */
bool embree_check(gel_error *error);

/* A zeroed one is ready. */
typedef struct embree {
    void *device, *scene;
    gel_box bounds;
} embree;

/* Builds a hierarchy over the optics, which it borrows until the next call, and sets their `cast` and `caster`. Any
 * thread may then cast. */
bool embree_attach(embree *embree, optic_scene *optics, gel_error *error);
void embree_free(embree *embree);

#endif
