/* A mesh's draw vertices and index lists. Needs no GL.
 *
 * The first draw vertices are the particles themselves. A particle gets more only where its corners differ: at a UV
 * seam, a hard edge or a change of vertex colour. So a plain dense mesh is drawn straight from its body's arrays. */
#ifndef GELATIN_RENDER_SCENE_LAYOUT_H
#define GELATIN_RENDER_SCENE_LAYOUT_H

#include <gelatin/mesh.h>

#include "control/view.h"

/* A fan is a run of corners round one particle that share a normal. This triangle adds to the fans of its corners. */
typedef struct hard_triangle {
    uint32_t triangle;
    uint32_t fans[3]; /* GEL_NONE where the particle's smooth normal serves */
} hard_triangle;

typedef struct draw_vertex {
    uint32_t particle;
    uint32_t corner; /* the first that uses it, for its UV and colour; GEL_NONE if it is on no face */
    uint32_t fan;    /* or GEL_NONE */
} draw_vertex;

typedef struct layout {
    uint32_t vertex_count;
    draw_vertex *vertices;

    uint32_t *indices;      /* 3 a triangle, sorted by finish; the triangles that have none come last */
    uint32_t *finish_start; /* in triangles; finish_count + 2 of them */

    uint32_t fan_count, hard_count;
    hard_triangle *hard;
} layout;

bool layout_build(layout *layout, const gel_mesh *mesh, shading shading);
void layout_free(layout *layout);

/* Writes a normal for each draw vertex, and never reads them back. `smooth` has one for each
 * particle, and `fans` is scratch for fan_count. */
void layout_normals(const layout *layout, const gel_mesh *mesh, const gel_vec3 *positions, const gel_vec3 *smooth,
                    gel_vec3 *fans, gel_vec3 *normals);

#endif
