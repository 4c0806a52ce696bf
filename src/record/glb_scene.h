/* The part of a GLB that stays still: vertices as glTF wants them, primitives, materials and images. */
#ifndef GELATIN_RECORD_GLB_SCENE_H
#define GELATIN_RECORD_GLB_SCENE_H

#include <stdio.h>

#include "record/geometry.h"
#include "record/gltf.h"

/* glTF gives a vertex one UV and one normal. The first vertices are those of the other outputs, in the same order, and
 * the copies that seams and hard edges need come after. */
typedef struct glb_vertex {
    uint32_t source; /* into a frame's points */
    uint32_t normal; /* vertices with the same number, which is one of theirs, share a normal */
} glb_vertex;

typedef struct glb_scene {
    gltf document; /* with one mesh, whose primitives lack positions, normals and targets */
    FILE *stream;  /* writes `bytes` */
    char *bytes;   /* the start of the binary chunk */
    size_t byte_count;
    glb_vertex *vertices;
    size_t vertex_count;
    uint32_t *triangles; /* 3 vertices each */
    size_t triangle_count;
} glb_scene;

/* The scene starts as zeros. */
gel_status glb_scene_build(glb_scene *scene, const destination *to, const record_frame *frame, gel_error *error);
void glb_scene_free(glb_scene *scene);

/* Adds `size` bytes and their padding to the binary chunk, for a view that has just been claimed. */
void glb_scene_store(glb_scene *scene, const void *data, size_t size);

/* Returns the material's index. `finish` may be NULL, for a plain one. */
int glb_add_material(glb_scene *scene, const destination *to, const gel_finish *finish, bool has_uvs);

/* glTF's colours are in linear light. */
float glb_linear(float srgb);

#endif
