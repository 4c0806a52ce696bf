#include "util/hard_edges.h"

#include <stdlib.h>

#include "base/union_find.h"
#include "base/vector.h"

/* Where the file states no smoothing, faces that meet at more than 55 degrees make a hard edge: a hexagonal prism keeps
 * its corners, and an octagonal one looks round. */
#define CREASE_COSINE 0.5736f

typedef struct finder {
    const gel_mesh *mesh;
    normal_groups *groups;
    uint32_t *corner_face;
    gel_vec3 *face_normals;
    uint32_t *leaving; /* for each particle, the last corner seen with a side that leads to it */
    uint32_t *sets;    /* of corners */
} finder;

static uint32_t particle_at(const gel_mesh *mesh, uint32_t corner)
{
    return mesh->vertex_particle[mesh->corner_vertex[corner]];
}

static void list_corners(normal_groups *groups, const gel_mesh *mesh, uint32_t corner_count)
{
    for (uint32_t c = 0; c < corner_count; c++)
        groups->start[particle_at(mesh, c) + 2]++;
    for (uint32_t p = 0; p < mesh->particle_count; p++)
        groups->start[p + 2] += groups->start[p + 1];
    for (uint32_t c = 0; c < corner_count; c++)
        groups->corners[groups->start[particle_at(mesh, c) + 1]++] = c;
}

static void measure_faces(finder *finder)
{
    const gel_mesh *mesh = finder->mesh;
    const uint32_t *particles = mesh->triangle_particles;
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        gel_vec3 normal = vec_all(0);
        for (uint32_t c = mesh->face_start[f]; c < mesh->face_start[f + 1]; c++)
            finder->corner_face[c] = f;
        for (uint32_t c = mesh->face_start[f] + 2; c < mesh->face_start[f + 1]; c++, particles += 3)
            normal = vec_add(normal, triangle_normal(mesh->positions[particles[0]], mesh->positions[particles[1]],
                                                     mesh->positions[particles[2]]));
        finder->face_normals[f] = vec_unit(normal);
    }
}

static uint32_t neighbour(const finder *finder, uint32_t corner, bool forward)
{
    const uint32_t *start = &finder->mesh->face_start[finder->corner_face[corner]];
    uint32_t next = corner + 1 < start[1] ? corner + 1 : start[0];
    uint32_t previous = corner > start[0] ? corner - 1 : start[1] - 1;
    return particle_at(finder->mesh, forward ? next : previous);
}

static void join_by_angle(finder *finder, uint32_t particle, const uint32_t *corners, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        finder->leaving[neighbour(finder, corners[i], true)] = corners[i];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = finder->leaving[neighbour(finder, corners[i], false)];
        gel_vec3 a = finder->face_normals[finder->corner_face[corners[i]]];
        gel_vec3 b = finder->face_normals[finder->corner_face[other]];
        if (particle_at(finder->mesh, other) == particle &&
            (vec_dot(a, b) > CREASE_COSINE || vec_is_zero(a) || vec_is_zero(b)))
            sets_join(finder->sets, corners[i], other);
    }
}

/* Only the last few corners are searched, which keeps the time linear even with 100,000 faces at one particle. */
static void join_as_stated(finder *finder, const uint32_t *corners, uint32_t count)
{
    const uint32_t *smooth = finder->mesh->corner_smooth;
    for (uint32_t i = 1; i < count; i++) {
        uint32_t j = i - 1;
        while (j > 0 && i - j < 64 && smooth[corners[j]] != smooth[corners[i]])
            j--;
        if (smooth[corners[j]] == smooth[corners[i]])
            sets_join(finder->sets, corners[i], corners[j]);
    }
}

static void number_groups(finder *finder, const uint32_t *corners, uint32_t count)
{
    uint32_t roots = 0;
    for (uint32_t i = 0; i < count; i++)
        roots += finder->sets[corners[i]] == corners[i];
    uint32_t *corner_group = finder->groups->corner_group;
    for (uint32_t i = 0; roots > 1 && i < count; i++) {
        uint32_t root = sets_root(finder->sets, corners[i]);
        corner_group[corners[i]] = root == corners[i] ? finder->groups->count++ : corner_group[root];
    }
}

static bool find_groups(normal_groups *groups, const gel_mesh *mesh, uint32_t corner_count, shading shading)
{
    finder finder = {mesh,
                     groups,
                     calloc(corner_count, sizeof(uint32_t)),
                     calloc(mesh->face_count, sizeof(gel_vec3)),
                     calloc(mesh->particle_count, sizeof(uint32_t)),
                     calloc(corner_count, sizeof(uint32_t))};
    bool allocated = finder.corner_face && finder.face_normals && finder.leaving && finder.sets;
    if (allocated) {
        sets_start(finder.sets, corner_count);
        measure_faces(&finder);
    }
    for (uint32_t p = 0; allocated && p < mesh->particle_count; p++) {
        const uint32_t *corners = &groups->corners[groups->start[p]];
        uint32_t count = groups->start[p + 1] - groups->start[p];
        if (shading == SHADING_AUTO && mesh->corner_smooth)
            join_as_stated(&finder, corners, count);
        else if (shading == SHADING_AUTO)
            join_by_angle(&finder, p, corners, count);
        number_groups(&finder, corners, count);
    }
    free(finder.corner_face);
    free(finder.face_normals);
    free(finder.leaving);
    free(finder.sets);
    return allocated;
}

bool normal_groups_build(normal_groups *groups, const gel_mesh *mesh, shading shading)
{
    uint32_t corner_count = mesh->face_count ? mesh->face_start[mesh->face_count] : 0;
    *groups = (struct normal_groups){calloc((size_t)mesh->particle_count + 2, sizeof(uint32_t)),
                                     calloc((size_t)corner_count + 1, sizeof(uint32_t)),
                                     calloc((size_t)corner_count + 1, sizeof(uint32_t)), 0};
    if (!groups->start || !groups->corners || !groups->corner_group)
        return false;
    list_corners(groups, mesh, corner_count);
    for (uint32_t c = 0; c < corner_count; c++)
        groups->corner_group[c] = GEL_NONE;
    return !corner_count || shading == SHADING_SMOOTH || find_groups(groups, mesh, corner_count, shading);
}

void normal_groups_free(normal_groups *groups)
{
    free(groups->start);
    free(groups->corners);
    free(groups->corner_group);
    *groups = (struct normal_groups){0};
}
