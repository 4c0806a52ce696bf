/* Meshes and measures for the tests of cloth. */
#ifndef GELATIN_TESTS_LIB_CLOTH_H
#define GELATIN_TESTS_LIB_CLOTH_H

#include "tests/support/lib_scenes.h"

typedef enum cloth_faces {
    CLOTH_QUADS,
    CLOTH_TRIANGLES,
    CLOTH_UNEVEN /* triangles cut either way, with their inner vertices moved */
} cloth_faces;

/* A point of a surface, for u and v from 0 to 1. */
typedef gel_vec3 cloth_surface(float u, float v, const float *parameters);

/* Adds a grid of `across` by `along` cells. Those before column `even_columns` are never uneven. */
typedef struct cloth_grid {
    cloth_surface *surface;
    float parameters[5];
    uint32_t across, along;
    cloth_faces faces;
    uint32_t even_columns;
} cloth_grid;

void mesh_builder_grid(mesh_builder *parts, cloth_grid grid);
const gel_mesh *mesh_grid(cloth_grid grid);

/* A level rectangle that faces up. The parameters are its corner's x, y and z, and its lengths along x and z. */
cloth_surface cloth_level;

/* A square metre that stands nearly on its edge, with a slight wave. */
cloth_surface cloth_upright;

/* An uneven tube 1 m high. */
cloth_surface cloth_tube;

/* Cloth with no pins, `drop` metres up, in a default world. */
scene cloth_drop(const gel_context *context, const gel_mesh *mesh, float drop);

/* Among all the bodies of the world, each with itself included. */
uint32_t cloth_crossings(gel_world *world);

#endif
