/* Writes a part's positions and normals, as its mesh or as a morph target. */
#ifndef GELATIN_RECORD_GLB_POSE_H
#define GELATIN_RECORD_GLB_POSE_H

#include "record/glb/part.h"

/* The byte that stands for 1. */
#define GLB_BYTE_UNIT 127

typedef struct glb_pose {
    const gel_vec3 *points, *normals; /* with `normals` NULL, it shares those of the target before it */
    bool is_target;
    bool byte_points, byte_normals; /* for numbers from -1 to 1; needs KHR_mesh_quantization */
} glb_pose;

/* Claims the next views of the binary chunk, and gives each primitive its range of them. */
void glb_pose_describe(gltf *document, const glb_part *part, glb_pose pose);

/* Writes the bytes of those views. False, with errno set, on failure. */
bool glb_pose_write(FILE *file, const glb_part *part, glb_pose pose);

#endif
