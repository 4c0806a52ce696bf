/* Builds a solid: chooses its detail, then runs the steps from mesh to skin and core. */
#include <gelatin/world.h>

#include "world/shape/builder.h"

enum {
    USUAL_DETAIL = 16,
    MIN_AUTO_DETAIL = 8,
    CELL_BUDGET = 1150,
    MAX_MEASURED_TRIANGLES = 20000
};

/* In cells: how far apart skin particles are at least, and how long an edge may be before it gets hidden ones. */
#define SKIN_RADIUS 0.68f
#define LONGEST_EDGE 1.0f

static bool list_elements(const geli_builder *builder, geli_triangle_soup *surface)
{
    const gel_mesh *mesh = builder->mesh;
    *surface = (geli_triangle_soup){builder->points, mesh->particle_count, mesh->triangle_particles,
                                    mesh->triangle_count, NULL};
    bool *used = geli_arena_zeroed(builder->scratch, mesh->particle_count, sizeof *used);
    if (!used)
        return false;
    uint32_t lone = mesh->particle_count;
    for (size_t i = 0; i < 2 * ((size_t)mesh->edge_count + mesh->segment_count); i++) {
        lone -= !used[mesh->edges[i]];
        used[mesh->edges[i]] = true;
    }
    if (lone + mesh->segment_count == 0)
        return true;

    surface->triangle_count += mesh->segment_count + lone;
    uint32_t *next = geli_arena_alloc(builder->scratch, surface->triangle_count, 3 * sizeof *next);
    if (!next)
        return false;
    surface->triangles = next;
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

/* A bulky model has far more cells than a slender one at the same detail, and needs fewer across to bend well. */
static bool sample_volume(const geli_builder *builder, const geli_triangle_soup *surface, geli_voxels *voxels)
{
    int32_t asked = builder->shape->key.detail;
    if (!geli_voxelise(builder, surface, asked == GEL_AUTO ? USUAL_DETAIL : (uint32_t)asked, voxels))
        return false;
    if (asked != GEL_AUTO)
        return true;
    uint32_t cells = 0, detail = USUAL_DETAIL;
    for (uint32_t i = 0; i < voxels->cells[0] * voxels->cells[1] * voxels->cells[2]; i++)
        cells += voxels->material[i] != 0;
    while (detail > MIN_AUTO_DETAIL &&
           cells * detail * detail * detail > CELL_BUDGET * USUAL_DETAIL * USUAL_DETAIL * USUAL_DETAIL)
        detail--;
    return detail == USUAL_DETAIL || geli_voxelise(builder, surface, detail, voxels);
}

static bool close_hulls(const geli_builder *builder)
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
    geli_triangle_soup surface;
    geli_voxels voxels;
    geli_subcells subcells;
    if (!list_elements(builder, &surface) || !sample_volume(builder, &surface, &voxels) ||
        !geli_find_subcells(builder, &voxels, &subcells) ||
        !geli_refine(builder, &surface, LONGEST_EDGE * voxels.cell_size))
        return false;
    const gel_vec3 *skin = geli_cluster(builder, &surface, SKIN_RADIUS * voxels.cell_size);
    return skin && geli_build_core(builder, &voxels, &subcells, skin) && geli_find_components(builder) &&
           geli_seat_riders(builder, skin) && geli_build_edges(builder, &(geli_list){0}, 0) && close_hulls(builder);
}
