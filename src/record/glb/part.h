/* One glTF mesh, made of one body or several. It has a primitive for each material, with vertices of its own. */
#ifndef GELATIN_RECORD_GLB_PART_H
#define GELATIN_RECORD_GLB_PART_H

#include "record/glb/gltf.h"
#include "record/materials.h"
#include "record/normals.h"

/* A pose of a part is a point for each of its bodies' vertices, and their normals. glTF gives a vertex one UV and one
 * normal, so a primitive has the vertices that it uses in their order, then the copies that seams and hard edges need.
 */
typedef struct glb_vertex {
    uint32_t point, normal; /* the normal is GEL_NONE in a line or a point */
} glb_vertex;

typedef struct glb_primitive {
    size_t first_vertex, vertex_count;
    uint32_t material; /* into the material table */
    int mode;
} glb_primitive;

typedef struct glb_part {
    int mesh;       /* in the document */
    cJSON *entries; /* that mesh's array of primitives */
    uint32_t body_count;
    corner_normals *bodies;
    size_t point_count, normal_count;
    glb_vertex *vertices;
    size_t vertex_count;
    glb_primitive *primitives;
    size_t primitive_count;
} glb_part;

/* Adds a mesh of these bodies of the table's frame, whose primitives lack only their poses and materials. The part
 * starts as zeros, and borrows the bodies' meshes. False if memory runs out; it must be freed either way. */
bool glb_part_build(glb_part *part, gltf *document, const material_table *materials, uint32_t first_body,
                    uint32_t body_count);
void glb_part_free(glb_part *part);

void glb_part_find_normals(const glb_part *part, const gel_vec3 *points, gel_vec3 *normals);

/* Adds a node that shows it, named for its model if it has only one. `index` may be NULL. */
cJSON *glb_part_add_node(gltf *document, const glb_part *part, int *index);

#endif
