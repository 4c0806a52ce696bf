/* Finds a mesh's hard edges. They divide the corners round a particle into normal groups, each of which shares one
 * normal. */
#ifndef GELATIN_UTIL_HARD_EDGES_H
#define GELATIN_UTIL_HARD_EDGES_H

#include <gelatin/mesh.h>

typedef enum shading {
    SHADING_AUTO, /* the file's hard edges, or creases where it states none */
    SHADING_SMOOTH,
    SHADING_FLAT,
    SHADING_COUNT
} shading;

/* Particle p has corners[start[p]] to corners[start[p + 1] - 1]. */
typedef struct normal_groups {
    uint32_t *start, *corners;
    uint32_t *corner_group; /* GEL_NONE at a particle that is smooth all round */
    uint32_t count;
} normal_groups;

bool normal_groups_build(normal_groups *groups, const gel_mesh *mesh, shading shading);
void normal_groups_free(normal_groups *groups);

#endif
