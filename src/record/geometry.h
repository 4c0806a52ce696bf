/* What the geometry outputs share: where vertices are, how faces look, and whether the mesh has changed. */
#ifndef GELATIN_RECORD_GEOMETRY_H
#define GELATIN_RECORD_GEOMETRY_H

#include "record/writer.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "PC2 and GLB are written from arrays as they lie in memory");

/* One body is written in its file's units and axes, and several in those of the scene. */
void geometry_point(const record_frame *frame, const gel_body_view *body, uint32_t vertex, double point[3]);

/* The longest side of the largest body at rest, in those units. */
double geometry_size(const record_frame *frame);

/* A body has one finish if it is coated, or else its mesh's own. */
uint32_t geometry_finish_count(const record_frame *frame, uint32_t body);
const gel_finish *geometry_finish(const record_frame *frame, uint32_t body, uint32_t index);

/* An index for geometry_finish, or GEL_NONE. */
uint32_t geometry_face_finish(const record_frame *frame, uint32_t body, uint32_t face);

/* Pairs of vertices that stand for a mesh's `l` elements, then pairs that use each vertex still unused. A
 * lone point is paired with itself. Returns NULL if memory runs out; the caller frees the result. */
uint32_t *geometry_lines(const gel_mesh *mesh, size_t *pair_count);

/* Follows an animation whose mesh must stay as it was in the first frame. It starts as zeros. */
typedef struct fixed_geometry {
    const gel_mesh **meshes;
    uint32_t mesh_count;
    uint64_t frame_count;
    size_t vertex_count;
    gel_vec3 *points; /* the latest frame's vertices, less `origin` */
    double origin[3]; /* zero, unless the model is too far out for floats to hold its shape */
} fixed_geometry;

/* Fills `points`. Gives GEL_ERROR_LIMIT if the mesh has changed. */
gel_status fixed_geometry_take(fixed_geometry *self, const destination *to, const record_frame *frame,
                               gel_error *error);
void fixed_geometry_free(fixed_geometry *self);

#endif
