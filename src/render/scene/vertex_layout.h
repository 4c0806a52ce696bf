/* A mesh's draw vertices and index lists.
 *
 * The first draw vertices are the particles themselves. A particle gets more only where its corners differ: at a UV
 * seam, a hard edge or a change of vertex colour. So a plain dense mesh is drawn straight from its body's arrays. */
#ifndef GELATIN_RENDER_SCENE_VERTEX_LAYOUT_H
#define GELATIN_RENDER_SCENE_VERTEX_LAYOUT_H

#include <gelatin/mesh.h>

#include "control/view.h"

/* A triangle that touches a hard edge, with the normal groups (see hard_edges.h) of its corners. */
typedef struct hard_triangle {
    uint32_t triangle;
    uint32_t groups[3]; /* GEL_NONE where the particle's smooth normal is used */
} hard_triangle;

typedef struct draw_vertex {
    uint32_t particle;
    uint32_t corner; /* the first that uses it, for its UV and colour; GEL_NONE if it is on no face */
    uint32_t group;  /* or GEL_NONE */
} draw_vertex;

typedef struct vertex_layout {
    uint32_t vertex_count;
    draw_vertex *vertices;

    uint32_t *indices;      /* 3 a triangle, sorted by finish; the triangles that have none come last */
    uint32_t *finish_start; /* in triangles; finish_count + 2 of them */

    uint32_t group_count, hard_count;
    hard_triangle *hard;
} vertex_layout;

bool vertex_layout_build(vertex_layout *layout, const gel_mesh *mesh, shading shading);
void vertex_layout_free(vertex_layout *layout);

/* Writes a normal for each draw vertex, and never reads them back, so `normals` may be a mapped buffer. `smooth` has
 * one for each particle, and `groups` is scratch for group_count. */
void vertex_layout_normals(const vertex_layout *layout, const gel_mesh *mesh, const gel_vec3 *positions,
                           const gel_vec3 *smooth, gel_vec3 *groups, gel_vec3 *normals);

#endif
