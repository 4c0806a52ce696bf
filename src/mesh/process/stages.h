/* The stages of geli_build_mesh that work on the raw mesh, in the order in which they run. */
#ifndef GELATIN_MESH_PROCESS_STAGES_H
#define GELATIN_MESH_PROCESS_STAGES_H

#include "mesh/process/raw_mesh.h"

/* Makes the mesh's vertices and particles, and renumbers corners and links to them. A corner of a collapsed face may
 * become GEL_NONE. */
void geli_weld(geli_job *job, geli_draft *draft);

void geli_gather_groups(geli_job *job, const geli_draft *draft);

/* Drops collapsed and repeated faces, and repeated corners. */
void geli_clean_faces(geli_job *job, geli_draft *draft);

/* Makes corner_normal hold the mesh's corner_smooth, or NULL. */
void geli_match_normals(geli_job *job, geli_draft *draft);

/* Winds the faces consistently and outward, given their sides. */
void geli_orient(geli_job *job, const geli_draft *draft, geli_pairs *sides);

#endif
