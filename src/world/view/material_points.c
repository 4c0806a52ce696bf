/* Samples the stress and the compression inside a solid. */
#include <gelatin/stress.h>

#include "world/body_list.h"

enum {
    CELL_POINTS = 8
};

/* The two-point Gauss rule along each axis, fitted to the material, so that a plate thinner than its cell has points on
 * both sides of its middle. */
static gel_vec3 gauss_point(const gel_spline_cell *cell, uint32_t corner)
{
    gel_vec3 spread = vec(sqrtf(cell->covariance.xx), sqrtf(cell->covariance.yy), sqrtf(cell->covariance.zz));
    gel_vec3 point = vec_add(cell->centroid, box_vertex((gel_box){vec_scale(spread, -1), spread}, corner));
    return vec_min(vec_max(point, vec_all(-0.5f)), vec_all(0.5f));
}

/* The solver holds the volume of a whole cell, and not of each point in it, so the pressure goes by the cell's. */
static void sample_cell(const geli_body *body, const gel_context *context, uint32_t index,
                        gel_material_point points[CELL_POINTS])
{
    const geli_shape *shape = body->state.shape;
    const gel_spline_cell *cell = &shape->core.lattice.cells[index];
    gel_spline_solid solid = geli_body_solid(body, body->state.dt);
    solid.young *= body->grading.factors ? body->grading.factors[shape->skin_count + index] : 1;

    gel_embedded_point embedded[CELL_POINTS];
    gel_particle followers[CELL_POINTS];
    gel_vec4 goals[CELL_POINTS];
    gel_matrix gradients[CELL_POINTS];
    for (uint32_t k = 0; k < CELL_POINTS; k++) {
        embedded[k] = (gel_embedded_point){gauss_point(cell, k), index};
        followers[k] = (gel_particle){.inverse_mass = 1};
    }
    gel_embedding embedding = {shape->core.lattice.cells, embedded, CELL_POINTS};
    gel_follow_lattice(context, &embedding, geli_nodes(&body->state), followers, goals);
    gel_embedded_gradients(context, &embedding, geli_nodes(&body->state), solid.cell_size, gradients);

    float swelling = 0, cell_volume = solid.cell_size * solid.cell_size * solid.cell_size;
    for (uint32_t k = 0; k < CELL_POINTS; k++)
        swelling += matrix_determinant(gradients[k]) / (float)CELL_POINTS;
    float ratio = swelling * (solid.rests ? solid.rests[index].shrink : 1);
    for (uint32_t k = 0; k < CELL_POINTS; k++)
        points[k] = (gel_material_point){.position = gel_particle_place(&followers[k]),
                                         .rest = vec_add_scaled(shape->core.centres[index],
                                                                vec_sub(embedded[k].point, cell->centroid),
                                                                shape->core.cell_size),
                                         .volume = cell->fill * cell_volume * max_f(swelling, 0) / (float)CELL_POINTS,
                                         .volume_ratio = ratio,
                                         .stress = gel_spline_stress(&solid, index, &gradients[k], swelling)};
}

uint32_t gel_body_material_points(gel_world *world, gel_body handle, gel_material_point *points, uint32_t capacity)
{
    const geli_body *body = geli_find_body(world, handle);
    uint32_t count = body ? CELL_POINTS * body->state.shape->core.lattice.cell_count : 0;
    for (uint32_t first = 0; first < count && first < capacity; first += CELL_POINTS) {
        gel_material_point sampled[CELL_POINTS];
        sample_cell(body, &world->context, first / CELL_POINTS, sampled);
        for (uint32_t k = 0; k < CELL_POINTS && first + k < capacity; k++)
            points[first + k] = sampled[k];
    }
    return count;
}
