/* A mesh's area and volume, and whether it is flat. */
#ifndef GELATIN_MESH_PROCESS_MEASURE_H
#define GELATIN_MESH_PROCESS_MEASURE_H

#include <gelatin/mesh.h>

/* Sets area, volume and flat from the triangles. */
void geli_measure(gel_mesh *mesh);

#endif
