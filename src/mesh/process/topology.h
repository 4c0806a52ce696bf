/* Finds the edges, connected parts and triangle particles of the job's mesh from its faces. */
#ifndef GELATIN_MESH_PROCESS_TOPOLOGY_H
#define GELATIN_MESH_PROCESS_TOPOLOGY_H

#include "mesh/core/hash_index.h"
#include "mesh/process/dvec3.h"

/* Whether vertex v is `v` line v + 1 and particle v, as in most large files. Both arrays then share one geli_owned_iota
 * array. */
static inline bool geli_has_identity_vertices(const gel_mesh *mesh)
{
    return mesh->vertex_number == mesh->vertex_particle + 1;
}

static inline bool geli_flipped_every_face(const gel_mesh *mesh)
{
    return mesh->face_count && mesh->flipped_face_count == mesh->face_count;
}

static inline uint32_t geli_corner_count(const gel_mesh *mesh)
{
    return mesh->face_start[mesh->face_count];
}

/* A face's triangles run from this to the next face's. */
static inline uint32_t geli_first_triangle(const gel_mesh *mesh, uint32_t face)
{
    return mesh->face_start[face] - 2 * face;
}

static inline uint32_t geli_corner_particle(const gel_mesh *mesh, uint32_t corner)
{
    uint32_t vertex = mesh->corner_vertex[corner];
    return geli_has_identity_vertices(mesh) ? vertex : mesh->vertex_particle[vertex];
}

static inline geli_dvec3 geli_corner_position(const gel_mesh *mesh, uint32_t corner)
{
    return geli_dvec3_of(mesh->positions[geli_corner_particle(mesh, corner)]);
}

/* The distinct sides of the faces, numbered in the order of the first corner at which each ends, with capacity for
 * `max_segments` more. Sets edge_count and edge_faces; the latter is scratch until geli_finish_edges. */
geli_pair_set geli_find_sides(geli_job *job, uint32_t max_segments);

/* Takes the sides, to which the caller has added any segments, as the mesh's edges, and finds the parts. */
void geli_finish_edges(geli_job *job, const geli_pair_set *edges);

/* Sets closed, open_edge_count and branched_edge_count from edge_faces. */
void geli_count_open_edges(gel_mesh *mesh);

void geli_find_triangle_particles(geli_job *job);

/* Sorts distinct indices. */
void geli_sort_indices(uint32_t *indices, uint32_t count);

#endif
