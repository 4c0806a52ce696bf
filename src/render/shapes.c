#include "render/shapes.h"

#include <stdlib.h>

#include "physics/vector.h"

#define BALL_CELLS 24

/* A cube with cells by cells quads on each side, which the library welds and winds outward. */
static const gel_mesh *make_cube(uint32_t cells, bool round)
{
    uint32_t quads = 6 * cells * cells;
    gel_vec3 *vertices = calloc((size_t)4 * quads, sizeof *vertices);
    uint32_t *numbers = calloc((size_t)5 * quads, sizeof *numbers);
    const gel_mesh *mesh = NULL;
    for (uint32_t i = 0; vertices && numbers && i < 4 * quads; i++) {
        uint32_t side = i / 4 / (cells * cells);
        uint32_t column = i / 4 % cells + (i % 4 == 1 || i % 4 == 2);
        uint32_t row = i / 4 / cells % cells + (i % 4 >= 2);
        float along[3] = {side < 3 ? 1 : -1, 2 * (float)column / (float)cells - 1, 2 * (float)row / (float)cells - 1};
        gel_vec3 point = vec(along[side % 3], along[(side + 1) % 3], along[(side + 2) % 3]);
        vertices[i] = round ? vec_unit(point) : point;
        numbers[i] = i;
        numbers[4 * quads + i / 4] = 4;
    }
    if (vertices && numbers)
        gel_mesh_create(NULL, &(gel_polygons){vertices, 4 * quads, numbers, numbers + (size_t)4 * quads, quads}, &mesh,
                        NULL);
    free(vertices);
    free(numbers);
    return mesh;
}

const gel_mesh *shape_ball(void)
{
    return make_cube(BALL_CELLS, true);
}

const gel_mesh *shape_block(void)
{
    return make_cube(1, false);
}

gel_vec3 *shape_fit(const gel_mesh *mesh, gel_box bounds)
{
    gel_box rest = box_empty();
    for (uint32_t p = 0; p < mesh->particle_count; p++)
        rest = box_with(rest, mesh->positions[p]);
    gel_vec3 stretch = vec_scale(box_extent(bounds), 1 / box_longest(rest));
    gel_vec3 *positions = calloc((size_t)mesh->particle_count + 1, sizeof *positions);
    for (uint32_t p = 0; positions && p < mesh->particle_count; p++) {
        gel_vec3 offset = vec_sub(mesh->positions[p], rest.low);
        positions[p] = vec_add(bounds.low, vec(offset.x * stretch.x, offset.y * stretch.y, offset.z * stretch.z));
    }
    return positions;
}
