/* A scene's node tree as a list, and its meshes' instances. */
#ifndef GELATIN_IMPORT_ASSIMP_NODES_H
#define GELATIN_IMPORT_ASSIMP_NODES_H

#include <assimp/scene.h>

#include "import/core/formats.h"
#include "import/core/sandbox.h"

/* In doubles, since a node may lie far from the origin. The last column translates. */
typedef struct affine {
    double rows[3][4];
} affine;

affine affine_of(const struct aiMatrix4x4 *matrix);
affine affine_product(const affine *a, const affine *b);
double affine_determinant(const affine *a);

/* Adds `weight` times the transformed point to `sum`. */
void affine_accumulate(const affine *a, struct aiVector3D point, double weight, double sum[3]);

typedef struct flat_node {
    const struct aiNode *node;
    uint32_t parent; /* an earlier one, or GEL_NONE */
    affine world;
} flat_node;

/* One mesh at one node. */
typedef struct instance {
    const struct aiMesh *mesh;
    uint32_t node;
    uint32_t *vertices; /* the model's vertex for each of the mesh's; they are numbered in order of first use */
    uint32_t first_vertex;
} instance;

typedef struct flat_scene {
    sandbox *box;
    const struct aiScene *scene;
    const format_row *format;
    flat_node *nodes;
    instance *instances;
    uint32_t node_count, instance_count;
    const flat_node **by_name;
} flat_scene;

/* It leaves the instances' vertices to the caller. */
flat_scene flatten_scene(sandbox *box, const struct aiScene *scene, const format_row *format);

/* The first node with this name, or GEL_NONE. */
uint32_t find_node(const flat_scene *flat, const char *name);

#endif
