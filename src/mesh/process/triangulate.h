/* Cuts faces of any shape into triangles. */
#ifndef GELATIN_MESH_PROCESS_TRIANGULATE_H
#define GELATIN_MESH_PROCESS_TRIANGULATE_H

#include "mesh/core/job.h"

/* Sets the mesh's triangle_count and triangle_corners. */
void geli_triangulate(geli_job *job);

#endif
