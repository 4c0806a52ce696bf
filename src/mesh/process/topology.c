#include "mesh/process/topology.h"

#include "base/union_find.h"

#include <stdlib.h>

geli_pair_set geli_find_sides(geli_job *job, uint32_t max_segments)
{
    gel_mesh *mesh = job->mesh;
    geli_pair_set sides = geli_pair_set_make(job, mesh->particle_count, (size_t)geli_corner_count(mesh) + max_segments);
    uint8_t *faces = geli_scratch(job, geli_corner_count(mesh), 1);
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        uint32_t end = mesh->face_start[f + 1], from = geli_corner_particle(mesh, end - 1);
        for (uint32_t c = mesh->face_start[f]; c < end; c++) {
            uint32_t to = geli_corner_particle(mesh, c), known = sides.count, side = geli_intern_edge(&sides, from, to);
            if (side == known)
                faces[side] = 1;
            else if (faces[side] < UINT8_MAX)
                faces[side]++;
            from = to;
        }
    }
    /* Memory is at its peak just after this, and about half of each array was not needed. */
    size_t capacity = (size_t)sides.count + max_segments;
    sides.ends = geli_scratch_resize(job, sides.ends, capacity, 2 * sizeof(uint32_t));
    sides.index.next = geli_scratch_resize(job, sides.index.next, capacity, sizeof(uint32_t));
    mesh->edge_count = sides.count;
    mesh->edge_faces = geli_scratch_resize(job, faces, sides.count, 1);
    return sides;
}

static void find_parts(geli_job *job)
{
    gel_mesh *mesh = job->mesh;
    uint32_t *parts = geli_owned_alloc(job, mesh->particle_count, sizeof *parts);
    sets_start(parts, mesh->particle_count);
    for (size_t e = 0; e < (size_t)mesh->edge_count + mesh->segment_count; e++)
        sets_join(parts, mesh->edges[2 * e], mesh->edges[2 * e + 1]);
    mesh->part_count = sets_number(parts, mesh->particle_count);
    mesh->particle_part = parts;
}

void geli_count_open_edges(gel_mesh *mesh)
{
    uint32_t open = 0, branched = 0;
    for (uint32_t e = 0; e < mesh->edge_count; e++) {
        open += mesh->edge_faces[e] < 2;
        branched += mesh->edge_faces[e] > 2;
    }
    mesh->open_edge_count = open;
    mesh->branched_edge_count = branched;
    mesh->closed = mesh->face_count && !open && !branched;
}

void geli_finish_edges(geli_job *job, const geli_pair_set *edges)
{
    gel_mesh *mesh = job->mesh;
    geli_hash_index_free(job, &edges->index);
    mesh->segment_count = edges->count - mesh->edge_count;
    mesh->edges = geli_owned_adopt(job, edges->ends, edges->count, 2 * sizeof(uint32_t));
    mesh->edge_faces = geli_owned_adopt(job, (void *)mesh->edge_faces, mesh->edge_count, 1);
    geli_count_open_edges(mesh);
    find_parts(job);
}

void geli_find_triangle_particles(geli_job *job)
{
    gel_mesh *mesh = job->mesh;
    if (mesh->triangle_count == mesh->face_count && geli_has_identity_vertices(mesh)) {
        mesh->triangle_particles = mesh->corner_vertex;
        return;
    }
    uint32_t *particles = geli_owned_alloc(job, mesh->triangle_count, 3 * sizeof *particles);
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++)
        particles[i] = geli_corner_particle(mesh, mesh->triangle_corners[i]);
    mesh->triangle_particles = particles;
}

static int compare_indices(const void *first, const void *second)
{
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

void geli_sort_indices(uint32_t *indices, uint32_t count)
{
    qsort(indices, count, sizeof *indices, compare_indices);
}

uint32_t gel_mesh_find_particle(const gel_mesh *mesh, uint32_t vertex_number)
{
    const uint32_t *found =
        bsearch(&vertex_number, mesh->vertex_number, mesh->vertex_count, sizeof *found, compare_indices);
    return found ? mesh->vertex_particle[found - mesh->vertex_number] : GEL_NONE;
}
