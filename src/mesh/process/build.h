/* Turns a raw mesh into a gel_mesh: welds, repairs, orients, finds edges and triangulates. */
#ifndef GELATIN_MESH_PROCESS_BUILD_H
#define GELATIN_MESH_PROCESS_BUILD_H

#include "mesh/process/raw_mesh.h"

/* Fills in the job's mesh, consuming `raw`. raw->face_finish is left holding indices into finish_names. */
void geli_build_mesh(geli_job *job, geli_raw_mesh *raw);

#endif
