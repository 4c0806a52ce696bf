/* The vertex and index buffers of each drawable's mesh. */
#ifndef GELATIN_RENDER_GL_MESH_BUFFERS_H
#define GELATIN_RENDER_GL_MESH_BUFFERS_H

#include "render/gl/bindings.h"
#include "render/scene/drawable_list.h"

typedef enum index_list {
    INDICES_FACES,
    INDICES_EDGES,
    INDICES_COARSE,
    INDICES_COUNT
} index_list;

typedef struct mesh_buffers {
    uint64_t mesh_id, pose_revision; /* of what has been uploaded */
    bool holds_field;                /* the colour buffer holds a field's colours, not the file's */
    GLuint vertex_array, attributes[ATTRIBUTE_COUNT], indices[INDICES_COUNT];
} mesh_buffers;

/* A zeroed one is empty. */
typedef struct mesh_buffer_list {
    mesh_buffers *items; /* one for each drawable */
    uint32_t count;
} mesh_buffer_list;

/* Uploads what has changed since the last picture, and deletes the buffers of meshes that have gone. False if memory
 * runs out. */
bool mesh_buffers_update(mesh_buffer_list *list, const drawable_list *drawables);
void mesh_buffers_destroy(mesh_buffer_list *list);

/* Binds the vertex array with one of its index lists, which are uploaded when first used. Only INDICES_COARSE can fail,
 * if memory runs out. */
bool mesh_buffers_bind(mesh_buffers *buffers, const draw_mesh *mesh, index_list list);

#endif
