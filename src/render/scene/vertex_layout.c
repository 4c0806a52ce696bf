#include "render/scene/vertex_layout.h"

#include <stdlib.h>
#include <string.h>

#include "base/vector.h"
#include "util/hard_edges.h"

/* Only this many of a particle's latest draw vertices are searched for a match, which keeps the time linear. */
#define MAX_SEARCH 16

static bool same_vertex(const gel_mesh *mesh, const draw_vertex *vertex, uint32_t corner, uint32_t group)
{
    if (vertex->group != group)
        return false;
    if (mesh->corner_uv && mesh->corner_uv[vertex->corner] != mesh->corner_uv[corner]) {
        size_t a = mesh->corner_uv[vertex->corner];
        size_t b = mesh->corner_uv[corner];
        if (a == GEL_NONE || b == GEL_NONE || mesh->uvs[2 * a] != mesh->uvs[2 * b] ||
            mesh->uvs[2 * a + 1] != mesh->uvs[2 * b + 1])
            return false;
    }
    return !mesh->vertex_colors || !memcmp(&mesh->vertex_colors[(size_t)4 * mesh->corner_vertex[vertex->corner]],
                                           &mesh->vertex_colors[(size_t)4 * mesh->corner_vertex[corner]], 4);
}

static uint32_t vertex_for(vertex_layout *layout, const gel_mesh *mesh, draw_vertex wanted, uint32_t first_extra)
{
    draw_vertex *own = &layout->vertices[wanted.particle];
    if (own->corner == GEL_NONE)
        *own = wanted;
    if (same_vertex(mesh, own, wanted.corner, wanted.group))
        return wanted.particle;
    for (uint32_t v = layout->vertex_count; v > first_extra && layout->vertex_count - v < MAX_SEARCH; v--)
        if (same_vertex(mesh, &layout->vertices[v - 1], wanted.corner, wanted.group))
            return v - 1;
    layout->vertices[layout->vertex_count] = wanted;
    return layout->vertex_count++;
}

static void make_vertices(vertex_layout *layout, const gel_mesh *mesh, const normal_groups *groups,
                          uint32_t *corner_vertex)
{
    layout->vertex_count = mesh->particle_count;
    for (uint32_t p = 0; p < mesh->particle_count; p++) {
        uint32_t first_extra = layout->vertex_count;
        layout->vertices[p] = (draw_vertex){p, GEL_NONE, GEL_NONE};
        for (uint32_t i = groups->start[p]; i < groups->start[p + 1]; i++) {
            uint32_t corner = groups->corners[i];
            corner_vertex[corner] =
                vertex_for(layout, mesh, (draw_vertex){p, corner, groups->corner_group[corner]}, first_extra);
        }
    }
}

static uint32_t finish_of(const gel_mesh *mesh, uint32_t face)
{
    return mesh->face_finish && mesh->face_finish[face] != GEL_NONE ? mesh->face_finish[face] : mesh->finish_count;
}

static void sort_triangles(vertex_layout *layout, const gel_mesh *mesh, const uint32_t *corner_vertex)
{
    uint32_t *start = layout->finish_start;
    for (uint32_t f = 0; f < mesh->face_count; f++)
        start[finish_of(mesh, f) + 2] += mesh->face_start[f + 1] - mesh->face_start[f] - 2;
    for (uint32_t i = 0; i < mesh->finish_count; i++)
        start[i + 2] += start[i + 1];
    const uint32_t *corners = mesh->triangle_corners;
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        for (uint32_t c = mesh->face_start[f] + 2; c < mesh->face_start[f + 1]; c++) {
            uint32_t *triangle = &layout->indices[(size_t)3 * start[finish_of(mesh, f) + 1]++];
            for (int k = 0; k < 3; k++)
                triangle[k] = corner_vertex[*corners++];
        }
    }
}

static void list_hard_triangles(vertex_layout *layout, const gel_mesh *mesh, const normal_groups *groups)
{
    layout->group_count = groups->count;
    for (uint32_t t = 0; groups->count && t < mesh->triangle_count; t++) {
        const uint32_t *corners = &mesh->triangle_corners[(size_t)3 * t];
        hard_triangle hard = {
            t, {groups->corner_group[corners[0]], groups->corner_group[corners[1]], groups->corner_group[corners[2]]}};
        if ((hard.groups[0] & hard.groups[1] & hard.groups[2]) != GEL_NONE)
            layout->hard[layout->hard_count++] = hard;
    }
}

bool vertex_layout_build(vertex_layout *layout, const gel_mesh *mesh, shading shading)
{
    /* Sized for the worst case; pages that are never written cost nothing. */
    size_t corner_count = mesh->face_count ? mesh->face_start[mesh->face_count] : 0;
    *layout = (struct vertex_layout){
        .vertices = calloc(mesh->particle_count + corner_count, sizeof(draw_vertex)),
        .indices = calloc((size_t)mesh->triangle_count + 1, 3 * sizeof(uint32_t)),
        .finish_start = calloc((size_t)mesh->finish_count + 3, sizeof(uint32_t)),
        .hard = calloc((size_t)mesh->triangle_count + 1, sizeof(hard_triangle)),
    };
    normal_groups groups;
    bool built = normal_groups_build(&groups, mesh, shading);
    uint32_t *corner_vertex = calloc(corner_count + 1, sizeof *corner_vertex);
    built = built && corner_vertex && layout->vertices && layout->indices && layout->finish_start && layout->hard;
    if (built) {
        make_vertices(layout, mesh, &groups, corner_vertex);
        sort_triangles(layout, mesh, corner_vertex);
        list_hard_triangles(layout, mesh, &groups);
    } else {
        vertex_layout_free(layout);
    }
    normal_groups_free(&groups);
    free(corner_vertex);
    return built;
}

void vertex_layout_free(vertex_layout *layout)
{
    free(layout->vertices);
    free(layout->indices);
    free(layout->finish_start);
    free(layout->hard);
    *layout = (struct vertex_layout){0};
}

void vertex_layout_normals(const vertex_layout *layout, const gel_mesh *mesh, const gel_vec3 *positions,
                           const gel_vec3 *smooth, gel_vec3 *groups, gel_vec3 *normals)
{
    for (uint32_t i = 0; i < layout->group_count; i++)
        groups[i] = vec_all(0);
    for (const hard_triangle *hard = layout->hard; hard < layout->hard + layout->hard_count; hard++) {
        const uint32_t *p = &mesh->triangle_particles[(size_t)3 * hard->triangle];
        gel_vec3 normal = triangle_normal(positions[p[0]], positions[p[1]], positions[p[2]]);
        for (int k = 0; k < 3; k++)
            if (hard->groups[k] != GEL_NONE)
                groups[hard->groups[k]] = vec_add(groups[hard->groups[k]], normal);
    }
    for (uint32_t v = 0; v < layout->vertex_count; v++) {
        draw_vertex vertex = layout->vertices[v];
        normals[v] = vertex.group == GEL_NONE ? smooth[vertex.particle] : vec_unit(groups[vertex.group]);
    }
}
