/* One mesh's buffers on the GPU. */
#ifndef GELATIN_RENDER_GL_MESH_BUFFERS_H
#define GELATIN_RENDER_GL_MESH_BUFFERS_H

#include "render/gl/programs.h"
#include "render/scene/layout.h"
#include "render/scene/proxy.h"

typedef enum index_list {
    INDICES_FACES,
    INDICES_EDGES,
    INDICES_PROXY,
    INDICES_COUNT
} index_list;

typedef struct surface {
    const gel_mesh *mesh; /* retained, so no other mesh can take its address: a torn body's mesh is always a new one */
    shading shading;
    layout layout;
    proxy proxy;
    gel_box rest;     /* in the mesh's units */
    float edge_share; /* a typical edge's length, as a share of the longest side */

    gel_box placed;   /* where scenery was last put, so that it is sent only once */
    gel_vec3 *fans;   /* scratch */
    bool shows_field; /* the colour buffer holds a teaching view's colours, not the file's */
    GLuint array, buffers[ATTRIBUTE_COUNT], lists[INDICES_COUNT];
} surface;

/* NULL if memory runs out. */
surface *surface_create(const gel_mesh *mesh, shading shading);
void surface_destroy(surface *surface);

/* Each takes one for each particle. With no normals they are worked out here. */
bool surface_move(surface *surface, const gel_vec3 *positions, const gel_vec3 *normals);

/* sRGB and alpha bytes for each particle; NULL brings back the file's vertex colours. */
bool surface_paint(surface *surface, const uint8_t *colors);

/* Binds the vertex array with one of its index lists, which are sent when first used. */
bool surface_bind(surface *surface, index_list list);

#endif
