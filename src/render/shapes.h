/* Meshes for the obstacles that have none. Each function returns NULL if memory runs out. */
#ifndef GELATIN_RENDER_SHAPES_H
#define GELATIN_RENDER_SHAPES_H

#include <gelatin/mesh.h>

const gel_mesh *shape_ball(void);
const gel_mesh *shape_block(void);

/* The mesh's positions, stretched to fill a box. The caller frees them. */
gel_vec3 *shape_fit(const gel_mesh *mesh, gel_box bounds);

#endif
