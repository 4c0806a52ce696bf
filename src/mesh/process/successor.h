/* What remeshing and slicing share: a mesh that is built afresh, and inherits from another. */
#ifndef GELATIN_MESH_PROCESS_SUCCESSOR_H
#define GELATIN_MESH_PROCESS_SUCCESSOR_H

#include "mesh/process/raw_mesh.h"

/* Where a point in the units of a mesh's positions lies in its file. */
static inline geli_point geli_file_point(const gel_mesh *mesh, gel_vec3 point)
{
    return (geli_point){{mesh->origin[0] + mesh->unit * point.x, mesh->origin[1] + mesh->unit * point.y,
                         mesh->origin[2] + mesh->unit * point.z}};
}

/* geli_build_mesh, for a raw mesh whose face_finish, if it has one, counts the source's finishes. A particle joins the
 * groups that hold both of its parents: `parents` has two of the source's particles for each raw point. */
void geli_build_successor(geli_job *job, geli_raw_mesh *raw, const gel_mesh *source, const uint32_t *parents);

/* For each particle of the job's mesh, a raw point that became it. The array is scratch. */
uint32_t *geli_particle_points(geli_job *job);

#endif
