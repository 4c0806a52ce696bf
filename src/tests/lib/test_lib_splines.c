/* The stages of spline.h, on a lattice made by hand. */
#include "tests/support/testing.h"

#include <string.h>

#include <gelatin/spline.h>

#include "base/vector.h"
#include "tests/support/lib_scenes.h"

enum {
    CELLS = 3, /* in a row along x */
    ROW = CELLS + 2,
    NODES = 9 * ROW
};

typedef struct fixture {
    gel_spline_cell cells[CELLS];
    gel_particle nodes[NODES];
    gel_spline_solid solid;
    gel_splines *splines;
    void *memory, *workspace;
} fixture;

/* The nodes are scaled and then shaken by `noise` cells. The last cell is a slanted sliver, unless all are specks. */
static void start_with(fixture *row, float scale, float noise, uint32_t seed, bool specks)
{
    for (uint32_t i = 0; i < CELLS; i++) {
        row->cells[i] = (gel_spline_cell){.fill = 1, .covariance = {1.0f / 12, 1.0f / 12, 1.0f / 12, 0, 0, 0}};
        for (uint32_t k = 0; k < 27; k++)
            row->cells[i].nodes[k] = i + k % 3 + ROW * (k / 3);
    }
    row->cells[CELLS - 1].fill = 0.3f;
    row->cells[CELLS - 1].centroid = vec(-0.2f, 0.1f, 0);
    row->cells[CELLS - 1].covariance = (gel_symmetric){0.03f, 0.05f, 0.08f, 0.02f, 0, 0};
    for (uint32_t i = 0; specks && i < CELLS; i++)
        row->cells[i].covariance = (gel_symmetric){0.008f, 0.008f, 0.008f, 0, 0, 0};
    gel_spline_lattice lattice = {row->cells, CELLS, NODES};
    row->memory = test_malloc(gel_splines_size(&lattice));
    row->workspace = test_malloc(gel_spline_workspace_size(&lattice));
    row->splines = gel_splines_build(&lattice, row->memory, row->workspace);
    row->solid = (gel_spline_solid){.dt = 1e-3f, .cell_size = 1, .young = 10, .poisson = 0.4f, .density = 1};
    float volumes[NODES];
    gel_spline_volumes(&lattice, volumes);
    for (uint32_t i = 0; i < NODES; i++) {
        const uint32_t steps[3] = {i % ROW, i / ROW % 3, i / ROW / 3};
        gel_vec3 shake;
        shake.x = scene_random(&seed) - 0.5f;
        shake.y = scene_random(&seed) - 0.5f;
        shake.z = scene_random(&seed) - 0.5f;
        gel_vec3 rest = vec((float)steps[0], (float)steps[1], (float)steps[2]);
        row->nodes[i] = (gel_particle){.position = vec_add_scaled(vec_scale(rest, scale), shake, noise),
                                       .inverse_mass = 1 / volumes[i]};
    }
}

static void start(fixture *row, float scale, float noise, uint32_t seed)
{
    start_with(row, scale, noise, seed, false);
}

static void finish(fixture *row)
{
    test_free(row->memory);
    test_free(row->workspace);
}

static void find_forces(fixture *row, gel_vec3 *forces)
{
    gel_particle nodes[NODES];
    memcpy(nodes, row->nodes, sizeof nodes);
    gel_apply_elasticity(NULL, row->splines, nodes, &row->solid, row->workspace);
    for (uint32_t i = 0; i < NODES; i++)
        forces[i] = vec_scale(nodes[i].move, 1 / (nodes[i].inverse_mass * row->solid.dt * row->solid.dt));
}

static double energy_along(const fixture *row, const gel_vec3 *directions, float distance)
{
    gel_particle nodes[NODES];
    for (uint32_t i = 0; i < NODES; i++)
        nodes[i] = (gel_particle){.position = vec_add_scaled(row->nodes[i].position, directions[i], distance)};
    return gel_measure_splines(NULL, row->splines, nodes, &row->solid, NULL);
}

TEST(a_lattice_at_rest_has_no_force_or_energy)
{
    fixture row;
    gel_vec3 forces[NODES];
    start(&row, 1, 0, 1);
    find_forces(&row, forces);
    for (uint32_t i = 0; i < NODES; i++)
        assert_between(vec_length(forces[i]), 0, 1e-5);
    assert_near(energy_along(&row, forces, 0), 0, 1e-5);
    finish(&row);
}

/* From stretched, through crushed so that it hardens, to inside out. */
TEST(the_forces_are_the_energys_gradient_and_have_no_sum_or_torque)
{
    const float scales[] = {1.3f, 1, 0.85f, 0.5f, -0.5f};
    for (uint32_t seed = 0; seed < 40; seed++) {
        fixture row;
        gel_vec3 forces[NODES], directions[NODES], sum = {0}, torque = {0};
        start(&row, scales[seed % 5], seed < 20 ? 0.3f : 1, seed + 1);
        find_forces(&row, forces);
        float total = 0, work = 0;
        for (uint32_t i = 0; i < NODES; i++) {
            directions[i] = vec_unit(vec_add(vec_unit(forces[i]), vec(0.4f, -0.3f, 0.2f * (float)(i % 3))));
            work += vec_dot(forces[i], directions[i]);
            total += vec_length(forces[i]);
            sum = vec_add(sum, forces[i]);
            torque = vec_add(torque, vec_cross(row.nodes[i].position, forces[i]));
        }
        assert_between(vec_length(sum) / total, 0, 1e-5);
        assert_between(vec_length(torque) / total, 0, 1e-5);
        const float step = 1e-3f;
        double slope = (energy_along(&row, directions, -step) - energy_along(&row, directions, step)) / (2 * step);
        assert_near(work / slope, 1, 0.005);
        finish(&row);
    }
}

TEST(a_substep_far_too_long_is_soft_but_stable_and_says_so)
{
    fixture row;
    start(&row, 1, 0.05f, 1);
    row.solid.dt = 10 * gel_spline_max_dt(&row.solid);
    double start_energy = gel_measure_splines(NULL, row.splines, row.nodes, &row.solid, NULL);
    for (uint32_t i = 0; i < 500; i++, row.solid.damp_ripples = true) {
        gel_integrate(NULL, row.nodes, NODES, &(gel_motion){.dt = row.solid.dt});
        gel_apply_elasticity(NULL, row.splines, row.nodes, &row.solid, row.workspace);
    }
    assert_between(gel_measure_splines(NULL, row.splines, row.nodes, &row.solid, NULL), -1e-4, start_energy);
    assert_between(gel_spline_substep_excess(row.splines, row.workspace), 9, 15);
    finish(&row);
}

/* The kernel's bound on a cell's frequency is not proved, so this holds it to the truth: a shake must die away, however
 * the substep compares with the longest. Specks of material come nearest to the bound. */
TEST(no_material_or_substep_lets_a_shake_grow)
{
    const float poissons[] = {0, 0.2f, 0.3f, 0.4f, 0.45f, 0.49f}, factors[] = {0.8f, 1, 1.3f, 3};
    for (uint32_t i = 0; i < 2 * 6 * 4; i++) {
        fixture row;
        start_with(&row, 1, 0.01f, i + 1, i % 2);
        row.solid.poisson = poissons[i / 2 % 6];
        row.solid.dt = factors[i / 12] * gel_spline_max_dt(&row.solid);
        for (uint32_t substep = 0; substep < 400; substep++, row.solid.damp_ripples = true) {
            gel_integrate(NULL, row.nodes, NODES, &(gel_motion){.dt = row.solid.dt, .damping = 0.02f / row.solid.dt});
            gel_apply_elasticity(NULL, row.splines, row.nodes, &row.solid, row.workspace);
        }
        for (uint32_t node = 0; node < NODES; node++)
            assert_between(vec_length(row.nodes[node].move), 0, 1e-3);
        finish(&row);
    }
}

TEST(the_skin_follows_the_lattice_and_hands_on_all_of_a_push)
{
    fixture row;
    start(&row, 1, 0, 1);
    const gel_embedded_point point = {{0.25f, -0.5f, 0.1f}, 1};
    gel_embedding embedding = {row.cells, &point, 1};
    float scratch[NODES], mass = 0;
    gel_find_skin_masses(&embedding, row.nodes, NODES, scratch, &mass);
    gel_particle skin = {.inverse_mass = 1 / mass};
    gel_vec4 goal;
    gel_follow_lattice(NULL, &embedding, row.nodes, &skin, &goal);
    assert_between(vec_distance(gel_particle_place(&skin), vec(2.25f, 0.5f, 1.1f)), 0, 1e-6);

    skin.move.y += 0.1f;
    gel_push_lattice(&embedding, &skin, &goal, &mass, row.nodes);
    float impulse = 0;
    for (uint32_t i = 0; i < NODES; i++)
        impulse += row.nodes[i].move.y / row.nodes[i].inverse_mass;
    assert_near(impulse / mass, 0.1, 1e-5);
    gel_follow_lattice(NULL, &embedding, row.nodes, &skin, &goal);
    assert_between(gel_particle_place(&skin).y, 0.52, 0.6001);
    finish(&row);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lattice_at_rest_has_no_force_or_energy),
        cmocka_unit_test(the_forces_are_the_energys_gradient_and_have_no_sum_or_torque),
        cmocka_unit_test(a_substep_far_too_long_is_soft_but_stable_and_says_so),
        cmocka_unit_test(no_material_or_substep_lets_a_shake_grow),
        cmocka_unit_test(the_skin_follows_the_lattice_and_hands_on_all_of_a_push),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
