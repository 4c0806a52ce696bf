/* Finds which samples of a grid a mesh encloses, however open or tangled it is. */
#ifndef GELATIN_MESH_REMESH_OCCUPANCY_H
#define GELATIN_MESH_REMESH_OCCUPANCY_H

#include "mesh/remesh/surface_net.h"

/* The grid is in the units of the mesh's positions, and starts all outside. */
void geli_find_occupancy(geli_job *job, const gel_mesh *mesh, const geli_grid *grid);

#endif
