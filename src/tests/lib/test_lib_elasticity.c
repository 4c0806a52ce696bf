/* The stiffness, weight and volume of solids against closed-form results. */
#include "tests/support/theory.h"

#include "base/matrix.h"

/* How far the particles at the far end of an axis have sunk, on average. */
static double sag_of_end(scene where, uint32_t axis)
{
    const gel_body_view *view = scene_view(where);
    const gel_mesh *mesh = view->mesh;
    double sum = 0, count = 0;
    for (uint32_t i = 0; i < mesh->particle_count; i++) {
        if (mesh->origin[axis] + mesh->unit * vec_axis(mesh->positions[i], axis) > mesh->high[axis] - 1e-5) {
            sum += view->offset[1] + view->scale * mesh->positions[i].y - view->positions[i].y;
            count++;
        }
    }
    return sum / count;
}

TEST(a_cantilever_bends_as_timoshenko_says)
{
    const double length = 0.5, side = 0.1, young = 5e6, poisson = 0.3;
    gel_world_def world = falling(40);
    gel_body_def def = elastic((float)young, (float)poisson, 20);
    scene beam = scene_start(NULL, &world, mesh_box(20, 4, 4, 0.025f), &def);
    pin_box(beam, 0, 1);
    scene_step(beam, 30);
    double load = 1000 * G * side * side, shear = young / (2 * (1 + poisson));
    double exact = load * pow(length, 4) / (8 * young * pow(side, 4) / 12) +
                   load * length * length / (2 * 5.0 / 6 * shear * side * side);
    compare("cantilever", sag_of_end(beam, 0), exact, 0.042);
    gel_world_destroy(beam.world);
}

TEST(a_column_shortens_under_its_own_weight)
{
    const double young = 4e5;
    gel_world_def world = falling(30);
    gel_body_def def = elastic((float)young, 0.3f, 16);
    scene column = scene_start(NULL, &world, mesh_box(6, 16, 6, 0.0625f), &def);
    pin_box(column, 9, 0);
    scene_step(column, 60);
    compare("column", sag_of_end(column, 1), 1000 * G / (2 * young), 0.0175);
    gel_world_destroy(column.world);
}

static gel_matrix turned(float roll, float yaw, float pitch)
{
    gel_vec3 along = {cosf(yaw) * cosf(pitch), sinf(pitch), sinf(yaw) * cosf(pitch)};
    gel_vec3 level = {-sinf(yaw), 0, cosf(yaw)};
    gel_vec3 up = vec_add_scaled(vec_scale(vec_cross(level, along), cosf(roll)), level, sinf(roll));
    return (gel_matrix){along, up, vec_cross(along, up)};
}

/* Over its true stiffness: a beam 0.6 m long with 0.1 m of it held, turned in the lattice together with gravity. */
static double stiffness_of_beam(float thickness, float width, gel_matrix turn)
{
    const double length = 0.5, load = 10;
    mesh_builder parts = {0};
    mesh_builder_brick(&parts, vec_all(0), (uint32_t[]){48, 2, 6}, vec(0.6f, thickness, width));
    uint32_t *held = test_malloc(parts.vertex_count * sizeof *held);
    gel_pins_def pins = gel_default_pins_def(GEL_PINS_LIST);
    pins.vertices = held;
    for (uint32_t i = 0; i < parts.vertex_count; i++) {
        if (parts.vertices[i].x < 0.1001f)
            held[pins.vertex_count++] = i + 1;
        parts.vertices[i] = matrix_apply(turn, parts.vertices[i]);
    }
    gel_world_def world = falling(10);
    world.gravity = vec_scale(turn.y, (float)-G);
    gel_body_def def = elastic((float)(12 * 1000 * G * pow(length, 3) / load) / (thickness * thickness), 0, GEL_AUTO);
    scene beam = scene_start(NULL, &world, mesh_builder_finish(&parts), &def);
    MUST(gel_body_set_pins(beam.world, beam.body, &pins, &error));
    test_free(held);

    uint32_t tip = 0;
    const gel_body_view *view = scene_view(beam);
    for (uint32_t i = 0; i < view->mesh->particle_count; i++)
        tip = vec_dot(vec_sub(view->positions[i], view->positions[tip]), turn.x) > 1e-4f ? i : tip;
    gel_vec3 start = view->positions[tip];
    scene_step(beam, 90);
    double drop = vec_dot(vec_sub(start, scene_view(beam)->positions[tip]), turn.y);
    gel_world_destroy(beam.world);
    return load / elastica_load(drop / length);
}

TEST(rods_bend_as_the_elastica_says_at_any_angle)
{
    compare("rod", stiffness_of_beam(0.025f, 0.025f, turned(0, 0, 0)), 1, 0.1);
    compare("rod, turned", stiffness_of_beam(0.025f, 0.025f, turned(0, 0.785f, 0)), 1, 0.1);
    compare("rod, askew", stiffness_of_beam(0.025f, 0.025f, turned(0.5f, 0.7f, 0.6f)), 1, 0.1);
}

TEST(plates_bend_as_the_elastica_says_at_any_angle)
{
    compare("plate", stiffness_of_beam(0.01f, 0.2f, turned(0, 0, 0)), 1, 0.4);
    compare("plate, rolled", stiffness_of_beam(0.01f, 0.2f, turned(0.785f, 0, 0)), 1, 0.4);
    compare("plate, askew", stiffness_of_beam(0.01f, 0.2f, turned(0.5f, 0.7f, 0.6f)), 1, 0.4);
}

TEST(gelatin_keeps_its_volume_when_pressed_to_half)
{
    gel_body_def def = elastic(1e4f, 0.49f, GEL_AUTO);
    def.base.y = 0;
    scene cube = scene_start(NULL, NULL, mesh_box(12, 12, 12, 0.1f / 12), &def);
    MUST(gel_body_squash(cube.world, cube.body, 0.5f, &error));
    double least = 1, lowest = 1;
    for (uint32_t frame = 0; frame < 62; frame++) {
        scene_step(cube, 1);
        least = fmin(least, gel_world_measure(cube.world)->volume);
        lowest = fmin(lowest, scene_view(cube)->bounds.high.y);
    }
    assert_between(lowest, 0.045, 0.05);
    compare("volume", least, 1e-3, 0.045);
    gel_world_destroy(cube.world);
}

/* Its walls are half a cell thick. Full, it would weigh 2.3 times as much and sag 1.5 times as far. */
TEST(a_hollow_beam_weighs_and_bends_as_its_walls_do)
{
    const double length = 0.8, outer = 0.1, inner = 0.075, wall = (outer - inner) / 2, young = 2e7;
    mesh_builder parts = {0};
    mesh_builder_brick(&parts, vec_all(0), (uint32_t[]){32, 4, 4}, vec((float)length, (float)outer, (float)outer));
    mesh_builder_brick(&parts, vec((float)(length - wall), (float)wall, (float)wall), (uint32_t[]){32, 4, 4},
                       vec((float)(2 * wall - length), (float)inner, (float)inner));
    gel_world_def world = falling(40);
    gel_body_def def = elastic((float)young, 0, GEL_AUTO);
    scene beam = scene_start(NULL, &world, mesh_builder_finish(&parts), &def);
    double area = outer * outer - inner * inner, cap = inner * inner * wall;
    MUST(gel_world_kick(beam.world, vec(1, 0, 0), &error));
    compare("hollow's weight", 2 * gel_world_measure(beam.world)->kinetic, 1000 * (area * length + 2 * cap), 0.02);

    MUST(gel_world_reset(beam.world, &error));
    pin_box(beam, 0, 1);
    scene_step(beam, 40);
    double rigidity = young * (pow(outer, 4) - pow(inner, 4)) / 12, shear = 0.45 * young / 2 * area;
    double exact = 1000 * G *
                   (area * (pow(length, 4) / (8 * rigidity) + length * length / (2 * shear)) +
                    cap * (pow(length, 3) / (3 * rigidity) + length / shear));
    compare("hollow's sag", sag_of_end(beam, 0), exact, 0.12);
    gel_world_destroy(beam.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cantilever_bends_as_timoshenko_says),
        cmocka_unit_test(a_column_shortens_under_its_own_weight),
        cmocka_unit_test(rods_bend_as_the_elastica_says_at_any_angle),
        cmocka_unit_test(plates_bend_as_the_elastica_says_at_any_angle),
        cmocka_unit_test(gelatin_keeps_its_volume_when_pressed_to_half),
        cmocka_unit_test(a_hollow_beam_weighs_and_bends_as_its_walls_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
