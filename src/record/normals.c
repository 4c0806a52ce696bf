#include "record/normals.h"

#include <stdlib.h>

#include "base/vector.h"

/* A particle that is smooth all round, or one of the groups at another. */
typedef struct normal_source {
    uint32_t corner_count;
    uint32_t number; /* from 1; 0 until it has one */
} normal_source;

static size_t source_of(const gel_mesh *mesh, const normal_groups *groups, uint32_t corner)
{
    uint32_t group = groups->corner_group[corner];
    return group == GEL_NONE ? mesh->vertex_particle[mesh->corner_vertex[corner]]
                             : (size_t)mesh->particle_count + group;
}

static void number_faces(corner_normals *self, const normal_groups *groups, normal_source *sources, bool smooth)
{
    const gel_mesh *mesh = self->mesh;
    for (const uint32_t *start = mesh->face_start; start < mesh->face_start + mesh->face_count; start++) {
        bool shares = false;
        for (uint32_t c = start[0]; c < start[1]; c++)
            shares |= sources[source_of(mesh, groups, c)].corner_count > 1;
        for (uint32_t c = start[0]; shares == smooth && c < start[1]; c++) {
            normal_source *source = &sources[source_of(mesh, groups, c)];
            source->number = source->number ? source->number : ++self->count;
            self->of_corner[c] = source->number - 1;
        }
    }
}

bool corner_normals_build(corner_normals *self, const gel_mesh *mesh, shading shading)
{
    *self = (corner_normals){.mesh = mesh};
    if (mesh->face_count == 0)
        return true;
    uint32_t corner_count = mesh->face_start[mesh->face_count];
    normal_groups groups;
    bool built = normal_groups_build(&groups, mesh, shading);
    normal_source *sources = calloc((size_t)mesh->particle_count + groups.count, sizeof *sources);
    self->of_corner = calloc(corner_count, sizeof *self->of_corner);
    built = built && sources && self->of_corner;
    if (built) {
        for (uint32_t c = 0; c < corner_count; c++)
            sources[source_of(mesh, &groups, c)].corner_count++;
        number_faces(self, &groups, sources, true);
        self->smooth_count = self->count;
        number_faces(self, &groups, sources, false);
    }
    free(sources);
    normal_groups_free(&groups);
    return built;
}

void corner_normals_free(corner_normals *self)
{
    free(self->of_corner);
}

void corner_normals_find(const corner_normals *self, const gel_vec3 *points, gel_vec3 *normals)
{
    const gel_mesh *mesh = self->mesh;
    for (uint32_t n = 0; n < self->count; n++)
        normals[n] = vec_all(0);

    /* Edges are measured in a unit that keeps their products within a float's range, whatever the model's size. */
    gel_box bounds = box_empty();
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        bounds = box_with(bounds, points[v]);
    float scale = 1 / max_f(box_longest(bounds), FLT_MIN);
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = &mesh->triangle_corners[3 * t];
        gel_vec3 first = points[mesh->corner_vertex[corners[0]]];
        gel_vec3 normal = vec_cross(vec_scale(vec_sub(points[mesh->corner_vertex[corners[1]]], first), scale),
                                    vec_scale(vec_sub(points[mesh->corner_vertex[corners[2]]], first), scale));
        for (int k = 0; k < 3; k++) {
            gel_vec3 *sum = &normals[self->of_corner[corners[k]]];
            *sum = vec_add(*sum, normal);
        }
    }
    for (uint32_t n = 0; n < self->count; n++)
        normals[n] = vec_length(normals[n]) > 1e-15f ? vec_unit(normals[n]) : vec(0, 1, 0);
}
