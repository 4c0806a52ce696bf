/* What the geometry outputs share: vertex positions, bodies' sizes and names, and detecting that the mesh has changed.
 */
#ifndef GELATIN_RECORD_GEOMETRY_H
#define GELATIN_RECORD_GEOMETRY_H

#include "record/destination.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "binary formats are written as arrays lie in memory");

/* One body is written in its file's units and axes, and several in those of the scene. */
void geometry_point(const record_frame *frame, const gel_body_view *body, uint32_t vertex, double point[3]);

/* The longest side at rest of one body, and of the largest, in those units. */
double geometry_body_size(const record_frame *frame, uint32_t body);
double geometry_size(const record_frame *frame);

/* The name of the model's file, without its folder or extension. */
void geometry_name(const gel_mesh *mesh, char name[FILE_PATH_SIZE]);

/* Pairs of vertices: first the mesh's `l` elements, then one pair for each vertex that nothing else uses, so that
 * importers keep it. A lone point is paired with itself. The caller frees it; NULL if memory runs out. */
uint32_t *geometry_lines(const gel_mesh *mesh, size_t *pair_count);

/* The state of an output whose topology must stay as it was in the first frame. It starts as zeros. */
typedef struct fixed_topology {
    const gel_mesh **meshes;
    uint32_t mesh_count;
    uint64_t frame_count;
    size_t vertex_count;
    gel_vec3 *points; /* the latest frame's vertices, less `origin` */
    double origin[3]; /* zero, unless the model is too far out for floats to hold its shape */
} fixed_topology;

/* Fills `points`. Gives GEL_ERROR_LIMIT if the mesh has changed. */
gel_status fixed_topology_add_frame(fixed_topology *self, const destination *to, const record_frame *frame,
                                    gel_error *error);
void fixed_topology_free(fixed_topology *self);

#endif
