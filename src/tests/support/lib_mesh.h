/* Checks on meshes, shared by the tests and the fuzzers. Each returns what is wrong, or NULL. */
#ifndef GELATIN_TESTS_LIB_MESH_H
#define GELATIN_TESTS_LIB_MESH_H

#include <gelatin/mesh.h>

/* Indices in range, names printable, and whatever else a user of the arrays relies on to stay within them. */
const char *mesh_check_ranges(const gel_mesh *mesh);

/* Also that edges, parts and counts agree with the faces. */
const char *mesh_check_topology(const gel_mesh *mesh);

/* Compares everything that a .gelmesh keeps, bit for bit, but for where textures are. */
const char *mesh_difference(const gel_mesh *a, const gel_mesh *b);

/* The caller frees it. */
void *mesh_encoded(const gel_mesh *mesh, const char *folder, size_t *size);

/* Reads any bytes. They must be refused cleanly, or give a mesh that survives encoding, posing, slicing,
 * splitting and subdividing. */
const char *mesh_check_input(const void *data, size_t size, const char *folder);

/* The same for a .gelmesh whose checksums are first recomputed, so that the validation behind them is reached. */
const char *mesh_check_with_fixed_checksums(const void *data, size_t size);

#endif
