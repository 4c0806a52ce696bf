#include "render/scene/shapes.h"

#include <stdlib.h>

#include "base/vector.h"

#define SPHERE_CELLS 24

/* A cube with cells by cells quads on each side, which the library welds and winds outward. */
static const gel_mesh *make_cube(uint32_t cells, bool round)
{
    uint32_t quads = 6 * cells * cells;
    gel_vec3 *vertices = calloc((size_t)4 * quads, sizeof *vertices);
    uint32_t *indices = calloc((size_t)5 * quads, sizeof *indices);
    const gel_mesh *mesh = NULL;
    for (uint32_t i = 0; vertices && indices && i < 4 * quads; i++) {
        uint32_t side = i / 4 / (cells * cells);
        uint32_t column = i / 4 % cells + (i % 4 == 1 || i % 4 == 2);
        uint32_t row = i / 4 / cells % cells + (i % 4 >= 2);
        float along[3] = {side < 3 ? 1 : -1, 2 * (float)column / (float)cells - 1, 2 * (float)row / (float)cells - 1};
        gel_vec3 point = vec(along[side % 3], along[(side + 1) % 3], along[(side + 2) % 3]);
        vertices[i] = round ? vec_unit(point) : point;
        indices[i] = i;
        indices[4 * quads + i / 4] = 4;
    }
    if (vertices && indices)
        gel_mesh_create(NULL, &(gel_polygons){vertices, 4 * quads, indices, indices + (size_t)4 * quads, quads}, &mesh,
                        NULL);
    free(vertices);
    free(indices);
    return mesh;
}

const gel_mesh *shape_sphere(void)
{
    return make_cube(SPHERE_CELLS, true);
}

const gel_mesh *shape_box(void)
{
    return make_cube(1, false);
}

gel_box shape_bounds(const gel_mesh *mesh)
{
    gel_box bounds = box_empty();
    for (uint32_t p = 0; p < mesh->particle_count; p++)
        bounds = box_with(bounds, mesh->positions[p]);
    return bounds;
}

void shape_normals(const gel_mesh *mesh, const gel_vec3 *positions, gel_vec3 *normals)
{
    for (uint32_t p = 0; p < mesh->particle_count; p++)
        normals[p] = vec_all(0);
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *p = &mesh->triangle_particles[3 * t];
        gel_vec3 normal = triangle_normal(positions[p[0]], positions[p[1]], positions[p[2]]);
        for (int k = 0; k < 3; k++)
            normals[p[k]] = vec_add(normals[p[k]], normal);
    }
    for (uint32_t p = 0; p < mesh->particle_count; p++)
        normals[p] = vec_unit(normals[p]);
}

gel_vec3 *shape_fit(const gel_mesh *mesh, gel_box bounds)
{
    gel_box rest = shape_bounds(mesh);
    gel_vec3 stretch = vec_scale(box_extent(bounds), 1 / box_longest(rest));
    gel_vec3 *positions = calloc((size_t)mesh->particle_count + 1, sizeof *positions);
    for (uint32_t p = 0; positions && p < mesh->particle_count; p++) {
        gel_vec3 offset = vec_sub(mesh->positions[p], rest.low);
        positions[p] = vec_add(bounds.low, vec(offset.x * stretch.x, offset.y * stretch.y, offset.z * stretch.z));
    }
    return positions;
}
