/* The static part of a GLB: vertices split as glTF needs them, primitives, materials and images. */
#ifndef GELATIN_RECORD_GLB_SCENE_H
#define GELATIN_RECORD_GLB_SCENE_H

#include "record/geometry.h"
#include "record/glb/gltf.h"

/* glTF gives a vertex one UV and one normal. The first vertices are those of the other outputs, in the same order, and
 * the copies that seams and hard edges need come after. */
typedef struct glb_vertex {
    uint32_t source; /* into a frame's points */
    uint32_t normal; /* the index of one vertex among those that share a normal */
} glb_vertex;

typedef struct glb_scene {
    gltf document; /* with one mesh, whose primitives lack positions, normals and targets */
    char *bytes;   /* the start of the binary chunk, which document.binary writes */
    size_t byte_count;
    glb_vertex *vertices;
    size_t vertex_count;
    uint32_t *triangles; /* 3 vertices each */
    size_t triangle_count;
} glb_scene;

/* The scene starts as zeros. */
gel_status glb_scene_build(glb_scene *scene, const destination *to, const record_frame *frame, gel_error *error);
void glb_scene_free(glb_scene *scene);

#endif
