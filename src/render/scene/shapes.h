/* Meshes for sphere, box and cylinder obstacles, and the bounds, normals and tangents of any mesh. */
#ifndef GELATIN_RENDER_SCENE_SHAPES_H
#define GELATIN_RENDER_SCENE_SHAPES_H

#include <gelatin/world.h>

/* Any kind but GEL_OBSTACLE_MESH. Its bounds are a cube. NULL if memory runs out. */
const gel_mesh *shape_create(gel_obstacle_kind kind);

/* Takes a point of a shape, with its cube reaching ±1, to where it is in one that reaches ±half. */
gel_vec3 shape_stretch(gel_obstacle_kind kind, gel_vec3 point, gel_vec3 half);

/* In the mesh's units. */
gel_box shape_bounds(const gel_mesh *mesh);

/* Writes a smooth normal for each particle. */
void shape_normals(const gel_mesh *mesh, const gel_vec3 *positions, gel_vec3 *normals);

/* Writes a unit tangent for each particle: the way in which its rest position's part along `axis` rises fastest. */
void shape_tangents(const gel_mesh *mesh, const gel_vec3 *positions, gel_vec3 axis, gel_vec3 *tangents);

#endif
