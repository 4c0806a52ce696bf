/* What the makers of a mesh with a rig share. */
#ifndef GELATIN_MESH_CORE_RIG_H
#define GELATIN_MESH_CORE_RIG_H

#include "mesh/core/job.h"

#include <gelatin/animation.h>

/* Each array that is made of 32-bit words, with its count. That is all but the clips. */
/* clang-format off */
#define GELI_RIG_ARRAYS(DO) \
    DO(nodes, node_count) DO(bones, bone_count) DO(influences, influence_count) DO(points, point_count) \
    DO(offsets, offset_count) DO(morphs, morph_count) DO(keys, key_count) DO(tracks, track_count)
/* clang-format on */

/* Whether it has a clip and a point for each of the mesh's vertices, and every index and number is in range. */
bool geli_rig_is_valid(const gel_rig *rig, const gel_mesh *mesh);

/* A copy that belongs to the job's mesh. */
const gel_rig *geli_owned_rig(geli_job *job, const gel_rig *rig);

#endif
