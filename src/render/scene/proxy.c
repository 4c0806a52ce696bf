#include "render/scene/proxy.h"

#include <stdlib.h>

#include "base/union_find.h"
#include "base/vector.h"

#define LIGHT_TRIANGLES 20000
#define CELLS_A_UNIT 40.0f /* a mesh's longest side is 1 to 2 units */

static bool same_cell(gel_vec3 a, gel_vec3 b)
{
    return floorf(a.x * CELLS_A_UNIT) == floorf(b.x * CELLS_A_UNIT) &&
           floorf(a.y * CELLS_A_UNIT) == floorf(b.y * CELLS_A_UNIT) &&
           floorf(a.z * CELLS_A_UNIT) == floorf(b.z * CELLS_A_UNIT);
}

/* Particles merge only along edges, so parts that share a cell, and the two lips of a tear, stay apart. */
static void merge_within_cells(const gel_mesh *mesh, uint32_t *sets)
{
    for (const uint32_t *ends = mesh->edges; ends < mesh->edges + (size_t)2 * mesh->edge_count; ends += 2)
        if (same_cell(mesh->positions[ends[0]], mesh->positions[ends[1]]))
            sets_join(sets, ends[0], ends[1]);
}

/* Each set's root is the particle that stands for it. */
static void number_sets(proxy *proxy, const gel_mesh *mesh, uint32_t *sets)
{
    for (uint32_t p = 0; p < mesh->particle_count; p++)
        if (sets[p] == p)
            proxy->particles[proxy->particle_count++] = p;
    sets_number(sets, mesh->particle_count);
}

bool proxy_build(proxy *proxy, const gel_mesh *mesh)
{
    uint32_t *sets = calloc((size_t)mesh->particle_count + 1, sizeof *sets);
    *proxy = (struct proxy){.particles = calloc((size_t)mesh->particle_count + 1, sizeof(uint32_t)),
                            .triangles = calloc((size_t)mesh->triangle_count + 1, 3 * sizeof(uint32_t))};
    if (!sets || !proxy->particles || !proxy->triangles) {
        free(sets);
        return false;
    }
    sets_start(sets, mesh->particle_count);
    if (mesh->triangle_count > LIGHT_TRIANGLES)
        merge_within_cells(mesh, sets);
    number_sets(proxy, mesh, sets);
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        uint32_t *kept = &proxy->triangles[(size_t)3 * proxy->triangle_count];
        for (size_t k = 0; k < 3; k++)
            kept[k] = sets[mesh->triangle_particles[3 * t + k]];
        proxy->triangle_count += kept[0] != kept[1] && kept[1] != kept[2] && kept[2] != kept[0];
    }
    free(sets);
    proxy->positions = calloc((size_t)proxy->particle_count + 1, 2 * sizeof(gel_vec3));
    proxy->scratch = proxy->positions ? proxy->positions + proxy->particle_count : NULL;
    return proxy->positions;
}

void proxy_move(proxy *proxy, const gel_vec3 *positions)
{
    for (uint32_t i = 0; i < proxy->particle_count; i++)
        proxy->positions[i] = positions[proxy->particles[i]];
}

void proxy_free(proxy *proxy)
{
    free(proxy->particles);
    free(proxy->triangles);
    free(proxy->positions);
    *proxy = (struct proxy){0};
}
