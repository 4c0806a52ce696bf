/* Cuts faces of any shape into triangles. */
#ifndef GELATIN_MESH_PROCESS_TRIANGULATE_H
#define GELATIN_MESH_PROCESS_TRIANGULATE_H

#include "mesh/core/job.h"

/* Sets the mesh's triangle_count and triangle_corners. */
void geli_triangulate(geli_job *job);

/* Cuts a counter-clockwise polygon of the plane, which may be a keyhole, into count - 2 triangles of corner numbers. */
void geli_triangulate_flat(geli_job *job, const float (*points)[2], uint32_t count, uint32_t *triangles);

#endif
