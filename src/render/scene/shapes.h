/* Meshes for sphere and box obstacles, and the bounds and normals of any mesh. NULL means memory ran out. */
#ifndef GELATIN_RENDER_SCENE_SHAPES_H
#define GELATIN_RENDER_SCENE_SHAPES_H

#include <gelatin/mesh.h>

const gel_mesh *shape_sphere(void);
const gel_mesh *shape_box(void);

/* The mesh's positions, stretched to fill a box. The caller frees them. */
gel_vec3 *shape_fit(const gel_mesh *mesh, gel_box bounds);

/* In the mesh's units. */
gel_box shape_bounds(const gel_mesh *mesh);

/* Writes a smooth normal for each particle. */
void shape_normals(const gel_mesh *mesh, const gel_vec3 *positions, gel_vec3 *normals);

#endif
