/* The static part of a GLB: meshes, materials and images. */
#ifndef GELATIN_RECORD_GLB_SCENE_H
#define GELATIN_RECORD_GLB_SCENE_H

#include "record/geometry.h"
#include "record/glb/part.h"

typedef struct glb_scene {
    gltf document; /* with no nodes, and no poses in its primitives */
    char *bytes;   /* the start of the binary chunk, which document.binary writes */
    size_t byte_count;
    glb_part *parts;
    uint32_t part_count;
} glb_scene;

/* Makes a part of each body if `apart`, and else one of them all. The scene starts as zeros, and borrows the frame's
 * meshes. */
gel_status glb_scene_build(glb_scene *scene, const destination *to, const record_frame *frame, bool apart,
                           gel_error *error);

/* Brings `bytes` and `byte_count` up to date. False if memory has run out at any time. */
bool glb_scene_flush(glb_scene *scene);
void glb_scene_free(glb_scene *scene);

#endif
