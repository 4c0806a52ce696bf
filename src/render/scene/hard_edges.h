/* Finds a mesh's hard edges. Needs no GL. */
#ifndef GELATIN_RENDER_SCENE_HARD_EDGES_H
#define GELATIN_RENDER_SCENE_HARD_EDGES_H

#include <gelatin/mesh.h>

#include "control/view.h"

/* Particle p has corners[start[p]] to corners[start[p + 1] - 1]. */
typedef struct fans {
    uint32_t *start, *corners;
    uint32_t *corner_fan; /* GEL_NONE at a particle that is smooth all round */
    uint32_t count;
} fans;

bool fans_build(fans *fans, const gel_mesh *mesh, shading shading);
void fans_free(fans *fans);

#endif
