#include "tests/support/lib_cloth.h"

#include <math.h>

#include "base/vector.h"
#include "tests/support/lib_collision.h"

static gel_vec3 grid_point(const cloth_grid *grid, uint32_t i, uint32_t j)
{
    uint32_t seed = (i * 7919 + j) * 2654435761u;
    bool moves = grid->faces == CLOTH_UNEVEN && i > grid->even_columns && i < grid->across && j > 0 && j < grid->along;
    float u = (float)i + (moves ? 0.5f * scene_random(&seed) - 0.25f : 0);
    float v = (float)j + (moves ? 0.5f * scene_random(&seed) - 0.25f : 0);
    return grid->surface(u / (float)grid->across, v / (float)grid->along, grid->parameters);
}

void mesh_builder_grid(mesh_builder *parts, cloth_grid grid)
{
    uint32_t seed = 1;
    for (uint32_t cell = 0; cell < grid.across * grid.along; cell++) {
        uint32_t i = cell % grid.across, j = cell / grid.across;
        const gel_vec3 ring[4] = {grid_point(&grid, i, j), grid_point(&grid, i, j + 1), grid_point(&grid, i + 1, j + 1),
                                  grid_point(&grid, i + 1, j)};
        uint32_t first = grid.faces == CLOTH_UNEVEN && scene_random(&seed) < 0.5f;
        if (grid.faces == CLOTH_QUADS) {
            mesh_builder_face(parts, ring, 4);
        } else {
            mesh_builder_face(parts, ring + first, 3);
            mesh_builder_face(parts, (const gel_vec3[]){ring[first], ring[first + 2], ring[(first + 3) % 4]}, 3);
        }
    }
}

const gel_mesh *mesh_grid(cloth_grid grid)
{
    mesh_builder parts = {0};
    mesh_builder_grid(&parts, grid);
    return mesh_builder_finish(&parts);
}

gel_vec3 cloth_level(float u, float v, const float *parameters)
{
    return vec(parameters[0] + u * parameters[3], parameters[1], parameters[2] + v * parameters[4]);
}

gel_vec3 cloth_upright(float u, float v, const float *parameters)
{
    (void)parameters;
    return vec(u, v, 0.1f * v + 0.02f * sinf(9 * v + 3 * u));
}

gel_vec3 cloth_tube(float u, float v, const float *parameters)
{
    (void)parameters;
    float angle = u < 1 ? 2 * (float)M_PI * u : 0;
    return vec(0.25f * cosf(angle) * (1 + 0.1f * sinf(8 * v)), v, 0.2f * sinf(angle) * (1 + 0.1f * cosf(6 * v)));
}

scene cloth_drop(const gel_context *context, const gel_mesh *mesh, float drop)
{
    gel_body_def def = scene_material(GEL_MATERIAL_CLOTH);
    def.base.y = drop;
    scene dropped = scene_start(context, NULL, mesh, &def);
    scene_pin(dropped, GEL_PINS_NONE);
    return dropped;
}

uint32_t cloth_crossings(gel_world *world)
{
    uint32_t count = gel_world_body_count(world), total = 0;
    for (uint32_t pair = 0; pair < count * count; pair++) {
        soup a = soup_of_body(world, gel_world_body(world, pair / count));
        soup b = soup_of_body(world, gel_world_body(world, pair % count));
        total += soup_crossings(&a, &b);
    }
    return total;
}
