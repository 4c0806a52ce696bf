/* The geometry of one body or obstacle: what is derived once from its mesh, and its pose in this picture. */
#ifndef GELATIN_RENDER_SCENE_DRAW_MESH_H
#define GELATIN_RENDER_SCENE_DRAW_MESH_H

#include <gelatin/world.h>

#include "render/scene/coarse_mesh.h"
#include "render/scene/vertex_layout.h"

typedef struct draw_mesh {
    uint64_t id; /* never reused or 0, so a renderer can key its buffers by it */
    const gel_mesh
        *source; /* retained, so no other mesh can take its address: a torn body's mesh is always a new one */
    shading shading;
    vertex_layout layout;
    gel_box rest_bounds;    /* in the mesh's units */
    gel_box pattern_bounds; /* likewise: those of the whole, so that a cut leaves a pattern where it was */
    float edge_fraction;    /* the mean length of an edge, over the longest side */

    uint64_t pose_revision;              /* changes when the next three do */
    const gel_vec3 *positions, *normals; /* one for each particle, in the scene's space; the normals are smooth */
    coarse_mesh coarse;
    uint8_t *field_colors; /* sRGB and alpha bytes for each particle, or NULL; owned */

    bool has_tangents; /* draw_mesh_find_tangents has run since the pose changed */

    gel_obstacle_view placed; /* of the last draw_mesh_place; its start_bounds are empty if the pose is not that */
    gel_vec3 *own_positions, *own_normals, *group_normals, *tangents;
} draw_mesh;

/* NULL if memory runs out. */
draw_mesh *draw_mesh_create(const gel_mesh *source, shading shading, uint64_t id);
void draw_mesh_destroy(draw_mesh *mesh);

/* Borrows both arrays. If `normals` is NULL they are computed. False if memory runs out. */
bool draw_mesh_set_pose(draw_mesh *mesh, const gel_vec3 *positions, const gel_vec3 *normals);

/* Poses it as an obstacle. One that has not moved keeps its pose. */
bool draw_mesh_place(draw_mesh *mesh, const gel_obstacle_view *obstacle);

/* Finds, at each particle, the way along the posed surface that leads along an axis of the rest shape. False if memory
 * runs out. */
bool draw_mesh_find_tangents(draw_mesh *mesh, gel_vec3 axis);

/* Each of these writes one value for each draw vertex, and reads none back, so `out` may be a mapped buffer. */
void draw_mesh_write_positions(const draw_mesh *mesh, void *out);      /* gel_vec3 */
void draw_mesh_write_normals(const draw_mesh *mesh, void *out);        /* gel_vec3, split at hard edges */
void draw_mesh_write_rest_positions(const draw_mesh *mesh, void *out); /* gel_vec3, in the mesh's units */
void draw_mesh_write_tangents(const draw_mesh *mesh, void *out);       /* gel_vec3; needs has_tangents */
void draw_mesh_write_uvs(const draw_mesh *mesh, void *out);            /* 2 floats; the source must have UVs */
void draw_mesh_write_colors(const draw_mesh *mesh, void *out);         /* 4 bytes; needs draw_mesh_has_colors */

/* A field's colours take the place of the file's vertex colours. */
static inline bool draw_mesh_has_colors(const draw_mesh *mesh)
{
    return mesh->field_colors || mesh->source->vertex_colors;
}

#endif
