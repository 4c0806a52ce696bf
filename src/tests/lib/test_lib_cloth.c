/* Cloth's bending, length, pressure and seams. The first two tests are against theory; see theory.h. */
#include <math.h>

#include "base/vector.h"
#include "tests/support/lib_cloth.h"
#include "tests/support/theory.h"

static gel_body_def fabric(float bend)
{
    gel_body_def def = scene_material(GEL_MATERIAL_CLOTH);
    def.size = GEL_AUTO;
    def.bend = bend;
    def.self_collision = 0;
    return def;
}

static gel_vec3 rest_of(scene where, uint32_t particle)
{
    const gel_mesh *mesh = scene_view(where)->mesh;
    gel_vec3 origin = vec((float)mesh->origin[0], (float)mesh->origin[1], (float)mesh->origin[2]);
    return vec_add_scaled(origin, mesh->positions[particle], (float)mesh->unit);
}

/* The particle that rests nearest to a point of the file. */
static gel_vec3 place_from(scene where, gel_vec3 point)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < scene_view(where)->mesh->particle_count; i++)
        best = vec_distance(rest_of(where, i), point) < vec_distance(rest_of(where, best), point) ? i : best;
    return scene_view(where)->positions[best];
}

/* Over its true stiffness. Three rows are pinned, which clamps the strip half a segment behind the last. */
static double stiffness_of_strip(uint32_t segments, cloth_faces faces, float bend)
{
    const double load = 10;
    float length = bend * (float)cbrt(load), step = length / ((float)segments + 0.5f);
    uint32_t rows = 2 * (segments / 6);
    cloth_grid grid = {
        cloth_level, {0, 0, 0, (float)(segments + 2) * step, (float)rows * step}, segments + 2, rows, faces, 2};
    gel_world_def world = falling(4 / sqrtf(bend));
    gel_body_def def = fabric(bend);
    scene strip = scene_start(NULL, &world, mesh_grid(grid), &def);
    pin_box(strip, 2.01 * step, 1);
    scene_step(strip, (uint32_t)(200 * sqrtf(bend)));
    float middle = grid.parameters[4] / 2;
    double drop = place_from(strip, vec(0, 0, middle)).y - place_from(strip, vec(9, 0, middle)).y;
    gel_world_destroy(strip.world);
    return load / elastica_load(drop / length);
}

TEST(a_strip_bends_as_the_elastica_says_on_any_mesh)
{
    compare("cotton, 10 quads", stiffness_of_strip(10, CLOTH_QUADS, 0.023f), 1, 0.1);
    compare("cotton, 20 triangles", stiffness_of_strip(20, CLOTH_TRIANGLES, 0.023f), 1, 0.1);
    compare("silk, 14 uneven triangles", stiffness_of_strip(14, CLOTH_UNEVEN, 0.01f), 1, 0.1);
    compare("card, 42 quads, with wide stencils", stiffness_of_strip(42, CLOTH_QUADS, 0.15f), 1, 0.2);
}

/* Cusick's test: a disc of cloth hangs over a smaller one. */
#define CLOTH_RADIUS 0.15f
#define TABLE_RADIUS 0.09f

/* A ring whose first two rows are on the table. The parameter is the width of a row. */
static gel_vec3 drape_ring(float u, float v, const float *parameters)
{
    float inner = TABLE_RADIUS - parameters[0] / 2, radius = inner + u * (CLOTH_RADIUS - inner);
    float angle = v < 1 ? 2 * (float)M_PI * v : 0;
    return vec(radius * cosf(angle), 0, radius * sinf(angle));
}

static double shadow_over_flat(double area)
{
    return (area / M_PI - pow(TABLE_RADIUS, 2)) / (pow(CLOTH_RADIUS, 2) - pow(TABLE_RADIUS, 2));
}

/* The drape coefficient: how much of its flat area the hanging part's shadow keeps. */
static double drape_of(uint32_t rows, cloth_faces faces, float bend)
{
    float step = (CLOTH_RADIUS - TABLE_RADIUS) / ((float)rows - 0.5f);
    gel_world_def world = falling(8);
    gel_body_def def = fabric(bend);
    scene ring =
        scene_start(NULL, &world, mesh_grid((cloth_grid){drape_ring, {step}, rows, 12 * rows, faces, 1}), &def);
    const gel_mesh *mesh = scene_view(ring)->mesh;
    for (uint32_t i = 0; i < mesh->particle_count; i++)
        if (vec_length(rest_of(ring, i)) < TABLE_RADIUS + step)
            MUST(gel_body_pin(ring.world, ring.body, i, true, &error));
    scene_step(ring, 70);
    double area = 0;
    for (uint32_t j = 0; j < 12 * rows; j++) {
        gel_vec3 a = place_from(ring, drape_ring(1, (float)j / (float)(12 * rows), &step));
        gel_vec3 b = place_from(ring, drape_ring(1, (float)(j + 1) / (float)(12 * rows), &step));
        area += (a.x * b.z - a.z * b.x) / 2;
    }
    gel_world_destroy(ring.world);
    return shadow_over_flat(area);
}

/* The same for a ring that is cut into narrow sectors, each a tapered heavy elastica. No whole cloth drapes more. */
static double drape_of_sectors(double bend)
{
    enum {
        STEPS = 100
    };
    double angles[STEPS] = {0}, step = (CLOTH_RADIUS - TABLE_RADIUS) / (float)STEPS, reach = 0;
    for (uint32_t round = 0; round < 2000; round++) {
        double curvatures[STEPS], weight = 0, moment = 0, angle = 0;
        for (uint32_t i = STEPS; i-- > 0;) {
            double radius = TABLE_RADIUS + (i + 0.5) * step;
            weight += radius * step;
            moment += weight * cos(angles[i]) * step;
            curvatures[i] = moment / (radius * pow(bend, 3));
        }
        reach = TABLE_RADIUS;
        for (uint32_t i = 0; i < STEPS; i++) {
            angles[i] += 0.01 * (angle + curvatures[i] * step / 2 - angles[i]);
            angle += curvatures[i] * step;
            reach += cos(angles[i]) * step;
        }
    }
    return shadow_over_flat(M_PI * reach * reach);
}

TEST(cusicks_drape_follows_the_fabric_and_not_the_mesh)
{
    double cotton = drape_of(6, CLOTH_QUADS, GEL_AUTO), least = drape_of_sectors(0.0227);
    double silk = drape_of(6, CLOTH_QUADS, 0.01f), card = drape_of(6, CLOTH_QUADS, 0.15f);
    print_message("drape: silk %.2f, cotton %.2f (sectors %.2f), card %.2f\n", silk, cotton, least, card);
    assert_between(cotton, least, 0.8);
    assert_between(silk, drape_of_sectors(0.01), cotton - 0.2);
    assert_between(card, 0.98, 1.001);
    compare("drape, twice as fine", drape_of(12, CLOTH_QUADS, GEL_AUTO), cotton, 0.12);
    compare("drape, of uneven triangles", drape_of(9, CLOTH_UNEVEN, GEL_AUTO), cotton, 0.12);
}

TEST(a_curved_shell_at_rest_has_no_force_and_bend_reads_back)
{
    gel_world_def world = scene_void();
    gel_body_def def = fabric(GEL_AUTO);
    scene ball = scene_start(NULL, &world, mesh_ball(6, 0.6f), &def);
    MUST(gel_body_get_def(ball.world, ball.body, true, &def));
    assert_near(def.bend, cbrt(3e6 * 5e-4 * 5e-4 / (12 * 0.91 * 600 * G)), 1e-5);
    def.bend = 0.3f;
    MUST(gel_body_set_def(ball.world, ball.body, &def, &error));
    scene_pin(ball, GEL_PINS_NONE);
    scene_step(ball, 30);
    assert_between(scene_shape_error(ball), 0, 1e-5);
    gel_world_destroy(ball.world);
}

TEST(a_ball_on_a_sheet_pinned_by_its_rim_rests_in_the_middle)
{
    scene sheet = scene_start(NULL, NULL, mesh_sheet(25), NULL);
    scene_pin(sheet, GEL_PINS_RIM);
    gel_body_def def = gel_default_body_def();
    def.size = 0.25f;
    def.detail = 4;
    def.keep_clear = false;
    def.base = vec(0, 0.51f, 0);
    const gel_mesh *mesh = mesh_ball(4, 0);
    scene ball = {.world = sheet.world};
    MUST(gel_world_add_body(sheet.world, mesh, &def, &ball.body, &error));
    gel_mesh_release(mesh);
    scene_step(sheet, 150);
    assert_between(hypotf(scene_centre(ball).x, scene_centre(ball).z), 0, 0.03);
    assert_between(scene_view(ball)->bounds.low.y, 0.25, 0.45);
    assert_between(gel_world_measure(sheet.world)->max_strain, 0, 0.35);
    gel_world_destroy(sheet.world);
}

/* One side of a flat square bag. The parameter is 1 for the top and -1 for the bottom. */
static gel_vec3 bag_side(float u, float v, const float *parameters)
{
    return vec(parameters[0] * (u - 0.5f), parameters[0] * u * (1 - u) * v * (1 - v) + 0, v);
}

static scene blow_up_bag(gel_material material, float pressure, float tear)
{
    mesh_builder parts = {0};
    mesh_builder_grid(&parts, (cloth_grid){bag_side, {1}, 16, 16, CLOTH_QUADS, 0});
    mesh_builder_grid(&parts, (cloth_grid){bag_side, {-1}, 16, 16, CLOTH_QUADS, 0});
    gel_world_def world = scene_void();
    world.damping = 2;
    gel_body_def def = scene_material(material);
    def.pressure = pressure;
    def.tear = tear;
    scene bag = scene_start(NULL, &world, mesh_builder_finish(&parts), &def);
    scene_pin(bag, GEL_PINS_NONE);
    scene_step(bag, 150);
    return bag;
}

/* A square bag that cannot stretch holds about 0.2 of its side cubed. */
TEST(pressure_plumps_a_bag_and_leaves_it_still)
{
    scene bag = blow_up_bag(GEL_MATERIAL_CLOTH, 60, 0);
    assert_between(gel_world_measure(bag.world)->volume, 0.18, 0.22);
    assert_between(vec_distance(place_from(bag, vec(0, 0, 0)), place_from(bag, vec(0, 0, 1))), 0.65, 0.88);
    assert_between(gel_world_measure(bag.world)->mean_strain, 0, 0.02);
    assert_between(gel_world_measure(bag.world)->kinetic, 0, 1e-3);
    gel_body_def def = scene_def(bag);
    def.pressure = GEL_AUTO;
    MUST(gel_body_set_def(bag.world, bag.body, &def, &error));
    gel_world_def world = gel_default_world_def();
    MUST(gel_world_set_def(bag.world, &world, &error));
    scene_step(bag, 90);
    assert_between(gel_world_measure(bag.world)->volume, 0, 0.08);
    gel_world_destroy(bag.world);
}

TEST(a_balloon_holds_any_pressure_unless_it_can_tear)
{
    scene whole = blow_up_bag(GEL_MATERIAL_BALLOON, 1e6f, 0);
    assert_between(gel_world_measure(whole.world)->volume, 0.25, 2.2);
    assert_false(scene_view(whole)->notices & GEL_NOTICE_RECOVERED);
    scene burst = blow_up_bag(GEL_MATERIAL_BALLOON, 2000, 0.2f);
    assert_true(scene_view(burst)->mesh->particle_count > scene_view(whole)->mesh->particle_count);
    gel_world_destroy(whole.world);
    gel_world_destroy(burst.world);
}

/* A panel pinned at its far side; and beside it another, a pocket, a button and a scarf. Returns those that stay, as
 * bits in that order. */
static uint32_t pieces_that_stay(gel_material material, int32_t glue)
{
    mesh_builder parts = {0};
    mesh_builder_grid(&parts, (cloth_grid){cloth_level, {0, 0, 0, 0.4f, 1}, 5, 10, CLOTH_TRIANGLES, 0});
    mesh_builder_grid(&parts, (cloth_grid){cloth_level, {0.402f, 0, 0, 0.3f, 1}, 4, 13, CLOTH_QUADS, 0});
    mesh_builder_grid(&parts, (cloth_grid){cloth_level, {0.15f, -0.005f, 0.1f, 0.2f, 0.2f}, 3, 3, CLOTH_QUADS, 0});
    mesh_builder_box(&parts, vec(0.2f, -0.05f, 0.7f), (uint32_t[]){1, 1, 1}, 0.03f);
    mesh_builder_grid(&parts, (cloth_grid){cloth_level, {0.2f, -0.2f, 0, 0.3f, 1}, 3, 8, CLOTH_QUADS, 0});
    gel_world_def world = falling(1);
    gel_body_def def = scene_material(material);
    def.glue = glue;
    scene garment = scene_start(NULL, &world, mesh_builder_finish(&parts), &def);
    pin_box(garment, 0.01, 1);
    scene_step(garment, 90);
    const gel_vec3 pieces[4] = {{0.7f, 0, 0.5f}, {0.2f, -0.005f, 0.17f}, {0.2f, -0.05f, 0.7f}, {0.5f, -0.2f, 0.5f}};
    uint32_t stay = 0;
    for (uint32_t i = 0; i < 4; i++)
        stay |= (uint32_t)(place_from(garment, pieces[i]).y > -1) << i;
    gel_world_destroy(garment.world);
    return stay;
}

TEST(glue_sews_a_garment_together)
{
    assert_int_equal(pieces_that_stay(GEL_MATERIAL_CLOTH, GEL_AUTO), 7);
    assert_int_equal(pieces_that_stay(GEL_MATERIAL_CLOTH, 1), 15);
    assert_int_equal(pieces_that_stay(GEL_MATERIAL_CLOTH, 0), 0);
    assert_int_equal(pieces_that_stay(GEL_MATERIAL_CLASSIC, GEL_AUTO), 0);
    assert_int_equal(pieces_that_stay(GEL_MATERIAL_CLASSIC, 1), 15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_strip_bends_as_the_elastica_says_on_any_mesh),
        cmocka_unit_test(cusicks_drape_follows_the_fabric_and_not_the_mesh),
        cmocka_unit_test(a_curved_shell_at_rest_has_no_force_and_bend_reads_back),
        cmocka_unit_test(a_ball_on_a_sheet_pinned_by_its_rim_rests_in_the_middle),
        cmocka_unit_test(pressure_plumps_a_bag_and_leaves_it_still),
        cmocka_unit_test(a_balloon_holds_any_pressure_unless_it_can_tear),
        cmocka_unit_test(glue_sews_a_garment_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
