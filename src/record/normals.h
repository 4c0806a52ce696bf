/* A mesh's normals, shared between the corners of faces as the window shares them. */
#ifndef GELATIN_RECORD_NORMALS_H
#define GELATIN_RECORD_NORMALS_H

#include "util/hard_edges.h"

/* A face is flat if it shares no normal with another. The normals of the other faces come first. */
typedef struct corner_normals {
    const gel_mesh *mesh; /* borrowed */
    uint32_t *of_corner;
    uint32_t count, smooth_count;
} corner_normals;

/* False if memory runs out; it must be freed either way. */
bool corner_normals_build(corner_normals *self, const gel_mesh *mesh, shading shading);
void corner_normals_free(corner_normals *self);

/* Writes `count` unit normals, given a point for each of the mesh's vertices. */
void corner_normals_find(const corner_normals *self, const gel_vec3 *points, gel_vec3 *normals);

#endif
