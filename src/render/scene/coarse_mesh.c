#include "render/scene/coarse_mesh.h"

#include <stdlib.h>

#include "base/union_find.h"
#include "base/vector.h"

#define MAX_UNREDUCED_TRIANGLES 20000
#define CELLS_PER_UNIT 40.0f /* a mesh's longest side is 1 to 2 units */

static bool same_cell(gel_vec3 a, gel_vec3 b)
{
    return floorf(a.x * CELLS_PER_UNIT) == floorf(b.x * CELLS_PER_UNIT) &&
           floorf(a.y * CELLS_PER_UNIT) == floorf(b.y * CELLS_PER_UNIT) &&
           floorf(a.z * CELLS_PER_UNIT) == floorf(b.z * CELLS_PER_UNIT);
}

/* Particles merge only along edges, so parts that share a cell, and the two sides of a tear, stay apart. */
static void merge_within_cells(const gel_mesh *mesh, uint32_t *sets)
{
    for (const uint32_t *ends = mesh->edges; ends < mesh->edges + (size_t)2 * mesh->edge_count; ends += 2)
        if (same_cell(mesh->positions[ends[0]], mesh->positions[ends[1]]))
            sets_join(sets, ends[0], ends[1]);
}

/* Each set's root is the particle that represents it. */
static void number_sets(coarse_mesh *coarse, const gel_mesh *mesh, uint32_t *sets)
{
    for (uint32_t p = 0; p < mesh->particle_count; p++)
        if (sets[p] == p)
            coarse->particles[coarse->particle_count++] = p;
    sets_number(sets, mesh->particle_count);
}

bool coarse_mesh_build(coarse_mesh *coarse, const gel_mesh *mesh)
{
    uint32_t *sets = calloc((size_t)mesh->particle_count + 1, sizeof *sets);
    *coarse = (struct coarse_mesh){.particles = calloc((size_t)mesh->particle_count + 1, sizeof(uint32_t)),
                                   .triangles = calloc((size_t)mesh->triangle_count + 1, 3 * sizeof(uint32_t))};
    if (!sets || !coarse->particles || !coarse->triangles) {
        free(sets);
        return false;
    }
    sets_start(sets, mesh->particle_count);
    if (mesh->triangle_count > MAX_UNREDUCED_TRIANGLES)
        merge_within_cells(mesh, sets);
    number_sets(coarse, mesh, sets);
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        uint32_t *kept = &coarse->triangles[(size_t)3 * coarse->triangle_count];
        for (size_t k = 0; k < 3; k++)
            kept[k] = sets[mesh->triangle_particles[3 * t + k]];
        coarse->triangle_count += kept[0] != kept[1] && kept[1] != kept[2] && kept[2] != kept[0];
    }
    free(sets);
    coarse->positions = calloc((size_t)coarse->particle_count + 1, 2 * sizeof(gel_vec3));
    coarse->scratch = coarse->positions ? coarse->positions + coarse->particle_count : NULL;
    return coarse->positions;
}

void coarse_mesh_move(coarse_mesh *coarse, const gel_vec3 *positions)
{
    for (uint32_t i = 0; i < coarse->particle_count; i++)
        coarse->positions[i] = positions[coarse->particles[i]];
}

void coarse_mesh_free(coarse_mesh *coarse)
{
    free(coarse->particles);
    free(coarse->triangles);
    free(coarse->positions);
    *coarse = (struct coarse_mesh){0};
}
