/* Skins, morph targets and clips. */
#ifndef GELATIN_IMPORT_ASSIMP_SKELETON_H
#define GELATIN_IMPORT_ASSIMP_SKELETON_H

#include <gelatin/animation.h>

#include "import/assimp/nodes.h"

/* Where each of an instance's vertices is in the nodes' own pose, less `origin`. */
gel_vec3 *pose_instance(const flat_scene *flat, const instance *placed, const double origin[3]);

/* For instances whose vertices have been numbered. It has no clips if the scene has none. */
gel_rig convert_rig(const flat_scene *flat, uint32_t vertex_count);

#endif
