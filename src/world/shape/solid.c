/* Builds a solid: runs the steps from mesh to skin and core. */
#include "world/shape/builder.h"

enum {
    MAX_MEASURED_TRIANGLES = 20000
};

/* In cells: the longest edge that is not split. */
#define MAX_EDGE 1.0f

bool geli_make_soup(geli_arena *arena, const gel_mesh *mesh, const gel_vec3 *points, geli_triangle_soup *soup)
{
    *soup = (geli_triangle_soup){points, mesh->particle_count, mesh->triangle_particles, mesh->triangle_count, NULL};
    bool *used = geli_arena_zeroed(arena, mesh->particle_count, sizeof *used);
    if (!used)
        return false;
    uint32_t lone = mesh->particle_count;
    for (size_t i = 0; i < 2 * ((size_t)mesh->edge_count + mesh->segment_count); i++) {
        lone -= !used[mesh->edges[i]];
        used[mesh->edges[i]] = true;
    }
    if (lone + mesh->segment_count == 0)
        return true;

    soup->triangle_count += mesh->segment_count + lone;
    uint32_t *next = geli_arena_alloc(arena, soup->triangle_count, 3 * sizeof *next);
    if (!next)
        return false;
    soup->triangles = next;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++)
        *next++ = mesh->triangle_particles[i];
    for (size_t i = mesh->edge_count; i < (size_t)mesh->edge_count + mesh->segment_count; i++, next += 3) {
        next[0] = mesh->edges[2 * i];
        next[1] = next[2] = mesh->edges[2 * i + 1];
    }
    for (uint32_t i = 0; i < mesh->particle_count; i++) {
        if (!used[i]) {
            next[0] = next[1] = next[2] = i;
            next += 3;
        }
    }
    return true;
}

static bool cap_surfaces(const geli_builder *builder)
{
    geli_shape *shape = builder->shape;
    const gel_mesh *mesh = builder->mesh;
    if (mesh->triangle_count <= MAX_MEASURED_TRIANGLES) {
        shape->drawn =
            (geli_capped_surface){.triangles = mesh->triangle_particles, .triangle_count = mesh->triangle_count};
        if (!geli_cap_surface(builder, &shape->drawn, builder->points, mesh->particle_count, NULL))
            return false;
    }
    return geli_cap_surface(builder, &shape->skin, shape->rest, shape->skin_count, NULL);
}

bool geli_build_solid(const geli_builder *builder)
{
    geli_surfaces surfaces;
    geli_voxels voxels;
    geli_subcells subcells;
    if (!geli_make_soup(builder->scratch, builder->mesh, builder->points, &surfaces.soup) ||
        !geli_group_parts(builder, &surfaces.soup, &surfaces.pieces) ||
        !geli_voxelise_at_detail(builder, &surfaces.soup, &voxels))
        return false;
    surfaces.refined = surfaces.soup;
    if (!geli_refine(builder, &surfaces.refined, MAX_EDGE * voxels.cell_size) ||
        !geli_make_subcells(builder, &surfaces, &voxels, &subcells))
        return false;
    const gel_vec3 *skin = geli_sample_skin(builder, &surfaces, &subcells, voxels.cell_size);
    return skin && geli_build_core(builder, &voxels, &subcells, skin) && geli_find_components(builder) &&
           geli_embed_riders(builder, skin) && geli_build_edges(builder, &(geli_list){0}, 0) && cap_surfaces(builder);
}
