/* The size of a mesh as its file gives it. */
#ifndef GELATIN_BASE_MESH_SIZE_H
#define GELATIN_BASE_MESH_SIZE_H

#include <gelatin/mesh.h>

/* In the file's units. */
static inline double geli_longest_side(const gel_mesh *mesh)
{
    double longest = 0;
    for (uint32_t axis = 0; axis < 3; axis++)
        longest = mesh->high[axis] - mesh->low[axis] > longest ? mesh->high[axis] - mesh->low[axis] : longest;
    return longest;
}

#endif
