/* A level of detail for shadows and thickness: a dense mesh reduced by vertex clustering on a fixed grid. */
#ifndef GELATIN_RENDER_SCENE_COARSE_MESH_H
#define GELATIN_RENDER_SCENE_COARSE_MESH_H

#include <gelatin/mesh.h>

typedef struct coarse_mesh {
    uint32_t particle_count, triangle_count;
    uint32_t *particles;           /* those of the mesh that it keeps */
    uint32_t *triangles;           /* 3 a triangle, into `particles` */
    gel_vec3 *positions, *scratch; /* one for each of `particles` */
} coarse_mesh;

/* A mesh with few triangles is kept whole. Free the result even if this fails. */
bool coarse_mesh_build(coarse_mesh *coarse, const gel_mesh *mesh);
void coarse_mesh_free(coarse_mesh *coarse);

/* Takes a position for each particle of the mesh. */
void coarse_mesh_move(coarse_mesh *coarse, const gel_vec3 *positions);

#endif
