/* Splitting and cutting bodies. */
#include <math.h>

#include "tests/support/failing_allocator.h"
#include "tests/support/lib_directing.h"
#include "tests/support/testing.h"

static scene brick(const gel_context *context, const gel_world_def *world, gel_material material)
{
    gel_body_def def = scene_material(material);
    def.detail = 6;
    def.base.y = 0.01f;
    def.young = material == GEL_MATERIAL_JELLY ? 5e4f : GEL_AUTO;
    scene made = scene_start(context, world, mesh_box(8, 4, 4, 0.125f), &def);
    scene_pin(made, GEL_PINS_NONE);
    return made;
}

static scene piece_of(scene where, uint32_t index)
{
    return (scene){where.world, gel_world_body(where.world, index)};
}

static uint32_t cut(scene where, gel_vec3 point, gel_vec3 normal)
{
    uint32_t count = 0;
    MUST(gel_body_cut(where.world, where.body, point, normal, &count, &error));
    return count;
}

static double volume_of(scene where)
{
    const gel_body_view *view = scene_view(where);
    double sum = 0;
    for (size_t t = 0; t < view->mesh->triangle_count; t++) {
        const uint32_t *corners = &view->mesh->triangle_particles[3 * t];
        sum +=
            vec_dot(view->positions[corners[0]], vec_cross(view->positions[corners[1]], view->positions[corners[2]]));
    }
    return sum / 6;
}

static double total_volume(scene where)
{
    double sum = 0;
    for (uint32_t i = 0; i < gel_world_body_count(where.world); i++) {
        assert_true(scene_view(piece_of(where, i))->mesh->closed);
        sum += volume_of(piece_of(where, i));
    }
    return sum;
}

TEST(cut_after_cut_leaves_closed_pieces_of_the_same_volume)
{
    static const gel_material materials[] = {GEL_MATERIAL_JELLY, GEL_MATERIAL_CLAY, GEL_MATERIAL_BALLOON};
    uint32_t seed = 3;
    for (size_t m = 0; m < 3; m++) {
        gel_world_def world = scene_void();
        scene whole = brick(NULL, &world, materials[m]);
        MUST(gel_body_add_velocity(whole.world, whole.body, vec_all(0), vec(40, 90, 20), &error));
        for (uint32_t round = 0; round < 3; round++) {
            scene_step(whole, 3);
            double before = total_volume(whole);
            gel_vec3 normal = vec(scene_random(&seed) - 0.5f, scene_random(&seed) - 0.5f, scene_random(&seed) - 0.5f);
            assert_int_equal(cut(whole, scene_centre(whole), normal), 2);
            assert_near(total_volume(whole) / before, 1, 0.02);
        }
        scene_step(whole, 20);
        assert_int_equal(gel_world_body_count(whole.world), 4);
        assert_near(total_volume(whole), 0.25, materials[m] == GEL_MATERIAL_BALLOON ? 0.05 : 0.01);
        gel_world_destroy(whole.world);
    }
}

/* A rigid spin of one radian a second about y moves a point at x with -x along z. */
TEST(pieces_fly_on_as_they_were_moving)
{
    gel_world_def world = scene_void();
    scene whole = brick(NULL, &world, GEL_MATERIAL_RUBBER);
    MUST(gel_body_add_velocity(whole.world, whole.body, vec(0, 2, 0), vec(0, (float)(180 / M_PI), 0), &error));
    assert_int_equal(cut(whole, vec(0.2f, 0, 0), vec(1, 0, 0)), 2);
    assert_near(vec_distance(scene_velocity(whole), vec(0, 2, 0.15f)), 0, 0.02);
    assert_near(vec_distance(scene_velocity(piece_of(whole, 1)), vec(0, 2, -0.35f)), 0, 0.02);
    gel_world_destroy(whole.world);
}

TEST(clay_keeps_its_dent_through_a_cut)
{
    scene clay = brick(NULL, NULL, GEL_MATERIAL_CLAY);
    MUST(gel_body_squash(clay.world, clay.body, 0.5f, &error));
    scene_step(clay, 150);
    float height = scene_view(clay)->bounds.high.y;
    assert_between(height, 0.2, 0.4);
    assert_int_equal(cut(clay, vec(0.1f, 0, 0), vec(1, 0, 0)), 2);
    scene_step(clay, 30);
    for (uint32_t i = 0; i < 2; i++)
        assert_near(scene_view(piece_of(clay, i))->bounds.high.y, height, 0.02);
    gel_world_destroy(clay.world);
}

TEST(the_upper_piece_rests_on_the_lower)
{
    scene whole = brick(NULL, NULL, GEL_MATERIAL_RUBBER);
    assert_int_equal(cut(whole, vec(0, 0.31f, 0), vec(0, 1, 0)), 2);
    scene_step(whole, 40);
    assert_near(scene_view(piece_of(whole, 1))->bounds.low.y, 0.3, 0.02);
    gel_world_destroy(whole.world);
}

TEST(a_miss_or_a_sliver_changes_nothing)
{
    scene whole = brick(NULL, NULL, GEL_MATERIAL_JELLY);
    uint64_t hash = gel_world_hash(whole.world);
    assert_int_equal(cut(whole, vec(2, 0, 0), vec(1, 0, 0)), 1);
    assert_int_equal(cut(whole, vec(0.497f, 0, 0), vec(1, 0, 0)), 1);
    assert_int_equal(gel_body_cut(whole.world, whole.body, vec_all(0), vec_all(0), NULL, NULL), GEL_ERROR_ARGUMENT);
    assert_int_equal(gel_body_cut(whole.world, whole.body, vec_all(NAN), vec(1, 0, 0), NULL, NULL), GEL_ERROR_ARGUMENT);
    assert_int_equal(gel_world_hash(whole.world), hash);
    gel_world_destroy(whole.world);
}

TEST(cut_cloth_stays_open_and_what_has_no_pins_falls)
{
    gel_body_def def = scene_material(GEL_MATERIAL_CLOTH);
    def.base.y = 1.5f;
    def.angles = vec(90, 0, 0);
    scene cloth = scene_start(NULL, NULL, mesh_sheet(12), &def);
    scene_pin(cloth, GEL_PINS_TOP);
    scene_step(cloth, 5);
    uint32_t pins = scene_view(cloth)->pin_count;
    double area = scene_view(cloth)->mesh->area;
    assert_int_equal(cut(cloth, vec(0, 1.8f, 0), vec(0.2f, 1, 0)), 2);
    scene scrap = piece_of(cloth, 1);
    assert_near(scene_view(cloth)->mesh->area + scene_view(scrap)->mesh->area, area, 1e-3);
    scene_step(cloth, 60);
    assert_true(scene_view(cloth)->pin_count == pins && scene_view(scrap)->pin_count == 0);
    assert_true(scene_view(cloth)->bounds.low.y > 1.6f && scene_view(scrap)->bounds.high.y < 0.5f);
    gel_world_destroy(cloth.world);
}

TEST(a_snapshot_or_a_reset_undoes_a_cut)
{
    scene whole = brick(NULL, NULL, GEL_MATERIAL_JELLY);
    const gel_mesh *mesh = scene_view(whole)->mesh;
    gel_snapshot *snapshot = NULL;
    uint64_t hashes[2];
    scene_step(whole, 5);
    MUST(gel_world_save(whole.world, &snapshot, &error));
    for (int take = 0; take < 2; take++) {
        MUST(gel_world_restore(whole.world, snapshot, &error));
        assert_int_equal(gel_world_body_count(whole.world), 1);
        cut(whole, vec(0.1f, 0, 0), vec(1, 0.3f, 0));
        cut(whole, vec(0, 0.2f, 0), vec(0, 1, 0.2f));
        scene_step(whole, 10);
        hashes[take] = gel_world_hash(whole.world);
    }
    assert_int_equal(hashes[0], hashes[1]);
    gel_snapshot_destroy(snapshot);
    MUST(gel_world_reset(whole.world, &error));
    assert_true(gel_world_body_count(whole.world) == 1 && scene_view(whole)->mesh == mesh);
    assert_near(volume_of(whole), 0.25, 1e-5);
    gel_world_destroy(whole.world);
}

TEST(splitting_makes_a_body_of_each_loose_part_where_it_is)
{
    mesh_builder parts = {0};
    for (uint32_t i = 0; i < 3; i++)
        mesh_builder_box(&parts, vec(0.375f * (float)i, 0, 0), (uint32_t[]){2, 2 + i, 2}, 0.125f);
    gel_body_def def = scene_material(GEL_MATERIAL_RUBBER);
    def.detail = 8;
    scene row = scene_start(NULL, NULL, mesh_builder_finish(&parts), &def);
    uint32_t count = 0;
    MUST(gel_body_split(row.world, row.body, &count, &error));
    assert_int_equal(count, 3);
    for (int take = 0; take < 2; take++) {
        for (uint32_t i = 0; i < 3; i++) {
            gel_box bounds = scene_view(piece_of(row, i))->bounds;
            assert_near(bounds.low.x, 0.375 * i - 0.5, 1e-4);
            assert_near(bounds.high.y, def.base.y + 0.125 * (2 + i), 1e-4);
        }
        scene_step(row, 5);
        MUST(gel_world_reset(row.world, &error));
    }
    MUST(gel_body_split(row.world, row.body, &count, &error));
    assert_true(count == 1 && gel_world_body_count(row.world) == 3);
    gel_world_destroy(row.world);
}

TEST(a_cut_that_runs_out_of_memory_changes_nothing)
{
    static const gel_material materials[] = {GEL_MATERIAL_RUBBER, GEL_MATERIAL_BALLOON};
    for (size_t m = 0; m < 2; m++) {
        failing_allocator allocator = {.allowed = -1};
        gel_context context = failing_context(&allocator);
        gel_body_def def = scene_material(materials[m]);
        def.detail = 2;
        scene whole = scene_start(&context, NULL, mesh_box(2, 1, 1, 0.5f), &def);
        uint64_t hash = gel_world_hash(whole.world);
        gel_status status = GEL_ERROR_MEMORY;
        for (long allowed = 0; status == GEL_ERROR_MEMORY; allowed++) {
            assert_int_equal(gel_world_hash(whole.world), hash);
            allocator.allowed = allowed;
            status = gel_body_cut(whole.world, whole.body, vec(0.2f, 0, 0), vec(1, 0, 0), NULL, NULL);
        }
        assert_true(status == GEL_OK && allocator.allowed >= 0 && gel_world_body_count(whole.world) == 2);
        gel_world_destroy(whole.world);
        assert_int_equal(allocator.live, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cut_after_cut_leaves_closed_pieces_of_the_same_volume),
        cmocka_unit_test(pieces_fly_on_as_they_were_moving),
        cmocka_unit_test(clay_keeps_its_dent_through_a_cut),
        cmocka_unit_test(the_upper_piece_rests_on_the_lower),
        cmocka_unit_test(a_miss_or_a_sliver_changes_nothing),
        cmocka_unit_test(cut_cloth_stays_open_and_what_has_no_pins_falls),
        cmocka_unit_test(a_snapshot_or_a_reset_undoes_a_cut),
        cmocka_unit_test(splitting_makes_a_body_of_each_loose_part_where_it_is),
        cmocka_unit_test(a_cut_that_runs_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
