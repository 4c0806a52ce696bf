/* Triangulation by monotone decomposition, the fallback for polygons on which ear clipping is slow. */
#ifndef GELATIN_MESH_PROCESS_MONOTONE_H
#define GELATIN_MESH_PROCESS_MONOTONE_H

#include "mesh/process/ear_index.h"

/* Writes count - 2 triangles of corner numbers, reading only the corners' positions. False if the sweep fails. */
bool geli_triangulate_monotone(geli_job *job, const geli_ear_index *polygon, uint32_t *triangles);

#endif
