/* Sheets never cross, and come to rest. */
#include <float.h>
#include <math.h>

#include "base/vector.h"
#include "tests/support/lib_cloth.h"
#include "tests/support/lib_collision.h"
#include "tests/support/testing.h"

static void add_ball(scene where)
{
    gel_obstacle_def ball = gel_default_obstacle_def(GEL_OBSTACLE_SPHERE);
    ball.position.y = ball.radius = 0.3f;
    MUST(gel_world_add_obstacle(where.world, &ball, &error));
}

static gel_body add_cloth(scene where, const gel_mesh *mesh, gel_vec3 base)
{
    gel_body_def def = scene_material(GEL_MATERIAL_CLOTH);
    def.base = base;
    def.keep_clear = false;
    MUST(gel_world_add_body(where.world, mesh, &def, &where.body, &error));
    gel_mesh_release(mesh);
    scene_pin(where, GEL_PINS_NONE);
    return where.body;
}

/* It must be clear all the way, and asleep within 10 s. */
static void assert_settles_clear(scene where)
{
    for (uint32_t frame = 0; frame < 600 && gel_world_measure(where.world)->awake; frame += 10) {
        scene_step(where, 10);
        assert_int_equal(cloth_crossings(where.world), 0);
    }
    assert_int_equal(gel_world_measure(where.world)->awake, 0);
}

static const gel_mesh *square(uint32_t cells, cloth_faces faces)
{
    return mesh_grid((cloth_grid){cloth_level, {0, 0, 0, 1, 1}, cells, cells, faces, 0});
}

TEST(two_sheets_over_a_ball_stay_clear_and_sleep)
{
    scene lower = cloth_drop(NULL, square(14, CLOTH_TRIANGLES), 0.65f);
    scene upper = {lower.world, add_cloth(lower, square(11, CLOTH_UNEVEN), vec(0.02f, 0.75f, 0))};
    add_ball(lower);
    assert_settles_clear(lower);
    assert_between(scene_view(upper)->bounds.high.y, 0.604, 0.63);
    gel_world_destroy(lower.world);
}

TEST(close_layers_of_one_model_stay_clear)
{
    mesh_builder parts = {0};
    mesh_builder_grid(&parts, (cloth_grid){cloth_level, {0, 0, 0, 1, 1}, 12, 12, CLOTH_TRIANGLES, 0});
    mesh_builder_grid(&parts, (cloth_grid){cloth_level, {0.03f, 0.002f, 0.03f, 0.94f, 0.94f}, 13, 13, CLOTH_UNEVEN, 0});
    scene layers = cloth_drop(NULL, mesh_builder_finish(&parts), 0.65f);
    add_ball(layers);
    assert_settles_clear(layers);
    gel_world_destroy(layers.world);
}

TEST(a_tube_falls_in_a_heap_and_sleeps)
{
    for (cloth_faces faces = CLOTH_QUADS; faces <= CLOTH_UNEVEN; faces++) {
        scene tube = cloth_drop(NULL, mesh_grid((cloth_grid){cloth_tube, {0}, 18, 14, faces, 0}), 0.1f);
        assert_settles_clear(tube);
        assert_between(scene_view(tube)->bounds.high.y, 0.02, 0.35);
        gel_world_destroy(tube.world);
    }
}

TEST(rough_handling_crosses_nothing)
{
    scene sheet = cloth_drop(NULL, mesh_grid((cloth_grid){cloth_upright, {0}, 14, 14, CLOTH_UNEVEN, 0}), 0.3f);
    MUST(gel_world_kick(sheet.world, vec(0, -25, 0), &error));
    for (uint32_t frame = 0; frame < 130; frame++) {
        if (frame == 20)
            MUST(gel_body_squash(sheet.world, sheet.body, 0.05f, &error));
        if (frame == 85)
            MUST(gel_world_grab(sheet.world, sheet.body, 100, &error));
        MUST(gel_world_drag(sheet.world, vec(sinf(0.3f * (float)frame), 0.1f, cosf(0.2f * (float)frame)), &error));
        scene_step(sheet, 1);
        assert_int_equal(cloth_crossings(sheet.world), 0);
    }
    gel_world_destroy(sheet.world);
}

static gel_vec3 tilted(float u, float v, const float *parameters)
{
    (void)parameters;
    return vec(u + 0.013f, 0.3f * (u - 0.47f), v + 0.017f);
}

TEST(cloth_that_starts_crossed_stays_calm)
{
    mesh_builder parts = {0};
    mesh_builder_grid(&parts, (cloth_grid){cloth_level, {0, 0, 0, 1, 1}, 12, 12, CLOTH_TRIANGLES, 0});
    mesh_builder_grid(&parts, (cloth_grid){tilted, {0}, 12, 12, CLOTH_UNEVEN, 0});
    gel_body_def def = scene_material(GEL_MATERIAL_CLOTH);
    def.glue = 0;
    scene crossed = scene_start(NULL, NULL, mesh_builder_finish(&parts), &def);
    scene_pin(crossed, GEL_PINS_NONE);
    uint32_t before = cloth_crossings(crossed.world);
    scene_step(crossed, 300);
    assert_between(cloth_crossings(crossed.world), 1, 1.5 * before);
    assert_false(scene_view(crossed)->awake);
    gel_world_destroy(crossed.world);
}

TEST(bodies_that_start_crossed_and_a_heap_that_is_all_tangled_go_to_sleep)
{
    scene sheet = cloth_drop(NULL, square(16, CLOTH_TRIANGLES), 0.3f);
    add_cloth(sheet, mesh_grid((cloth_grid){cloth_upright, {0}, 16, 16, CLOTH_UNEVEN, 0}), vec(0, 0.05f, 0));
    assert_true(cloth_crossings(sheet.world) > 20);
    scene_step(sheet, 400);
    assert_int_equal(gel_world_measure(sheet.world)->awake, 0);
    gel_world_destroy(sheet.world);

    scene tube = cloth_drop(NULL, mesh_grid((cloth_grid){cloth_tube, {0}, 24, 18, CLOTH_TRIANGLES, 0}), 0.1f);
    gel_body_def def = scene_def(tube);
    for (def.self_collision = 0; def.self_collision < 2; def.self_collision++) {
        MUST(gel_body_set_def(tube.world, tube.body, &def, &error));
        scene_step(tube, def.self_collision ? 240 : 60);
        assert_true(cloth_crossings(tube.world) > 500);
    }
    assert_false(scene_view(tube)->awake);
    gel_world_destroy(tube.world);
}

TEST(a_rope_is_caught_by_a_sheet_and_by_another_rope)
{
    for (uint32_t of_rope = 0; of_rope < 2; of_rope++) {
        static const char across[] = "v 0 0 0\nv 0 0 0.45\nv 0 0 1\nl 1 2 3\n";
        const gel_mesh *support = of_rope ? NULL : square(9, CLOTH_QUADS);
        if (of_rope)
            MUST(gel_mesh_parse(NULL, across, sizeof across - 1, "across", NULL, &support, &error));
        gel_body_def def = gel_default_body_def();
        def.base.y = 1;
        scene held = scene_start(NULL, NULL, support, &def);
        scene_pin(held, GEL_PINS_TOP);
        scene rope = {held.world, add_cloth(held, mesh_rope(21), vec(0, 1.1f, 0.02f))};
        scene_step(held, 36);
        assert_between(scene_view(rope)->bounds.high.y, 1, 1.03);
        gel_world_destroy(held.world);
    }
}

static uint64_t hash_of_heap(const gel_context *context, uint32_t restore_at)
{
    scene heap = cloth_drop(context, mesh_grid((cloth_grid){cloth_tube, {0}, 24, 16, CLOTH_UNEVEN, 0}), 0);
    gel_world_def world = gel_default_world_def();
    world.sleep = false;
    world.damping = 4;
    MUST(gel_world_set_def(heap.world, &world, &error));
    scene_step(heap, restore_at);
    gel_snapshot *snapshot = NULL;
    MUST(gel_world_save(heap.world, &snapshot, &error));
    if (restore_at > 0) {
        scene_step(heap, 3);
        MUST(gel_world_restore(heap.world, snapshot, &error));
    }
    scene_step(heap, 150 - restore_at);
    uint64_t hash = gel_world_hash(heap.world);
    gel_snapshot_destroy(snapshot);
    gel_world_destroy(heap.world);
    return hash;
}

/* By the late restore, the heap is still enough to be using the contacts of its pose. */
TEST(a_heap_has_the_same_bits_on_any_path_and_after_a_rewind)
{
    gel_context other = gel_default_context();
    other.simd = GEL_SIMD_SCALAR;
    other.schedule = collision_run_backward;
    assert_true(hash_of_heap(&other, 140) == hash_of_heap(NULL, 0));
}

/* The stages alone, with no contacts solved: the particles of two layers are thrown about at random. */
TEST(the_review_alone_undoes_any_crossing)
{
    soup upper = soup_sheet(7, 1);
    soup_place(&upper, 1, 0.3f, vec(0, 0.03f, 0));
    soup layers = soup_join(soup_sheet(8, 1), upper);
    gel_sheet_def def = {layers.point_count, layers.triangle_count, 0, layers.points, layers.triangles, NULL};
    void *scratch = test_malloc(gel_sheet_scratch_size(&def));
    gel_sheet *sheet = gel_sheet_build(&def, scratch, test_malloc(gel_sheet_size(&def, scratch)));
    gel_particle *particles = test_calloc(layers.point_count, sizeof *particles);
    for (uint32_t i = 0; i < layers.point_count; i++)
        particles[i] = (gel_particle){.position = layers.points[i], .inverse_mass = i % 40 ? 1 : 0};
    gel_sheet_collider collider = {.sheet = sheet, .particles = particles, .gap = 0.005f, .meets_itself = true};
    gel_sheets_def frame = {.colliders = &collider, .count = 1, .substeps = 1, .dt = 0.01f, .floor = -FLT_MAX};
    void *memory = test_malloc(gel_sheets_size(&frame));
    uint32_t seed = 3, undone = 0;
    double travel = 0;
    for (uint32_t round = 0; round < 60; round++) {
        gel_sheets *sheets = gel_sheets_begin(NULL, &frame, memory);
        gel_integrate(NULL, particles, layers.point_count, &(gel_motion){.dt = 0.01f});
        for (uint32_t i = 0; i < layers.point_count; i++) {
            particles[i].move = vec(0, particles[i].inverse_mass * 0.04f * (scene_random(&seed) - 0.5f), 0);
            layers.points[i] = gel_particle_place(&particles[i]);
        }
        undone += soup_crossings(&layers, &layers);
        gel_sheets_review(NULL, sheets);
        for (uint32_t i = 0; i < layers.point_count; i++) {
            layers.points[i] = gel_particle_place(&particles[i]);
            travel += vec_length(particles[i].move);
        }
        assert_int_equal(soup_crossings(&layers, &layers), 0);
    }
    assert_true(undone > 1000);
    assert_between(travel / (60 * layers.point_count), 0.003, 0.01); /* it would be 0.01 with nothing in the way */
    test_free(memory);
    test_free(particles);
    test_free(sheet);
    test_free(scratch);
    soup_free(layers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_sheets_over_a_ball_stay_clear_and_sleep),
        cmocka_unit_test(close_layers_of_one_model_stay_clear),
        cmocka_unit_test(a_tube_falls_in_a_heap_and_sleeps),
        cmocka_unit_test(rough_handling_crosses_nothing),
        cmocka_unit_test(cloth_that_starts_crossed_stays_calm),
        cmocka_unit_test(bodies_that_start_crossed_and_a_heap_that_is_all_tangled_go_to_sleep),
        cmocka_unit_test(a_rope_is_caught_by_a_sheet_and_by_another_rope),
        cmocka_unit_test(a_heap_has_the_same_bits_on_any_path_and_after_a_rewind),
        cmocka_unit_test(the_review_alone_undoes_any_crossing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
