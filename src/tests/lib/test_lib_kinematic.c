/* Transforms, and obstacles that move: they push, carry and grip, and nothing passes through them. */
#include "tests/support/testing.h"

#include "base/rotation.h"
#include "tests/support/lib_directing.h"

#define PI 3.14159265f

static scene start_body(const gel_mesh *mesh, gel_material material, const gel_world_def *world, float drop)
{
    gel_body_def def = scene_material(material);
    def.base = vec(0, drop, 0);
    def.detail = 6;
    if (material == GEL_MATERIAL_JELLY)
        def.young = 2e5f;
    scene made = scene_start(NULL, world, mesh, &def);
    scene_pin(made, GEL_PINS_NONE);
    return made;
}

static scene on_no_floor(const gel_mesh *mesh, gel_material material)
{
    gel_world_def world = gel_default_world_def();
    world.floor = false;
    return start_body(mesh, material, &world, 0.005f);
}

static const gel_mesh *slab(void)
{
    return mesh_box(6, 2, 6, 1);
}

TEST(angles_are_right_handed_and_go_x_then_y_then_z)
{
    gel_transform turn = {{0, 0, 0}, gel_quat_from_angles(vec(90, 90, 0))};
    assert_near(vec_distance(gel_transform_point(&turn, vec(0, 1, 0)), vec(1, 0, 0)), 0, 1e-6);
    turn.rotation = gel_quat_from_angles(vec(0, 0, 30));
    assert_near(vec_distance(gel_transform_point(&turn, vec(1, 0, 0)), vec(cosf(PI / 6), 0.5f, 0)), 0, 1e-6);
}

TEST(angles_come_back_from_their_rotation)
{
    uint32_t seed = 1;
    for (uint32_t i = 0; i < 2000; i++) {
        gel_vec3 angles = vec_scale(vec(scene_random(&seed), scene_random(&seed), scene_random(&seed)), 720);
        angles.y = i % 4 ? angles.y : 90 * floorf(angles.y / 90); /* the gimbal lock too */
        gel_quat rotation = gel_quat_from_angles(angles);
        gel_quat again = gel_quat_from_angles(gel_quat_to_angles(rotation, angles));
        assert_near(vec_length(geli_turn_between(rotation, again)), 0, 1e-3);
        assert_near(vec_distance(gel_quat_to_angles(rotation, angles), angles), 0, 0.1);
    }
}

TEST(a_spin_keeps_its_axis_and_rate_for_a_minute)
{
    scene empty = {0};
    MUST(gel_world_create(NULL, NULL, &empty.world, &error));
    const gel_vec3 spins[] = {{0, 45, 0}, {0, 0, -3000}, {100, 200, 50}};
    for (uint32_t i = 0; i < 3; i++)
        scene_turn(empty, scene_box(empty, vec_all(0), vec_all(1)), vec_all(0), spins[i]);
    scene_step(empty, 3601);
    for (uint32_t i = 0; i < 3; i++) {
        gel_quat exact = geli_quat_from_turn(vec_scale(spins[i], 3601.0f / 60));
        assert_near(vec_length(geli_turn_between(exact, gel_obstacle_look(empty.world, i)->transform.rotation)), 0,
                    0.1);
    }
    gel_world_destroy(empty.world);
}

/* How far a platform that goes 0.5 m takes what lies on it. It starts and stops gently, so that nothing slips. */
static float carried(const gel_mesh *mesh, gel_material material, float friction)
{
    scene load = on_no_floor(mesh, material);
    gel_obstacle platform = scene_box(load, vec(0, -0.1f, 0), vec(6, 0.2f, 6));
    MUST(gel_obstacle_set_friction(load.world, platform, friction, &error));
    scene_step(load, 70); /* it falls asleep, and must be woken */
    float start = scene_centre(load).x;
    for (uint32_t frame = 1; frame <= 60; frame++)
        scene_slide(load, platform, vec(0.25f - 0.25f * cosf(PI * (float)frame / 60), -0.1f, 0), 1);
    scene_step(load, 10);
    float went = scene_centre(load).x - start;
    gel_world_destroy(load.world);
    return went;
}

TEST(a_platform_carries_by_friction)
{
    assert_near(carried(slab(), GEL_MATERIAL_JELLY, 0.6f), 0.5, 0.005);
    assert_near(carried(mesh_sheet(12), GEL_MATERIAL_CLOTH, 0.6f), 0.5, 0.005);
    assert_near(carried(slab(), GEL_MATERIAL_JELLY, 0), 0, 0.005);
}

TEST(a_turntable_turns_its_load)
{
    const gel_material materials[] = {GEL_MATERIAL_JELLY, GEL_MATERIAL_CLOTH};
    for (uint32_t i = 0; i < 2; i++) {
        scene load = on_no_floor(i ? mesh_sheet(12) : slab(), materials[i]);
        gel_obstacle table = scene_cylinder(load, vec(0, -0.1f, 0), 2, 0.2f);
        scene_turn(load, table, vec(90, 0, 0), vec(0, 45, 0));
        scene_step(load, 60);
        gel_vec3 spin = {0};
        MUST(gel_body_get_velocity(load.world, load.body, NULL, &spin));
        assert_near(spin.y, 45, 1);
        assert_near(scene_view(load)->bounds.low.y, 0.002, 0.003);
        gel_world_destroy(load.world);
    }
}

/* Cling takes a rebound from a support, and not the support's own speed. */
TEST(a_lift_throws_a_wet_jelly)
{
    scene load = on_no_floor(slab(), GEL_MATERIAL_JELLY);
    gel_obstacle lift = scene_box(load, vec(0, -0.1f, 0), vec(3, 0.2f, 3));
    scene_slide(load, lift, vec(0, 1.4f, 0), 30);
    scene_step(load, 6);
    assert_near(scene_velocity(load).y, 3 - 0.981, 0.15);
    gel_world_destroy(load.world);
}

static gel_obstacle add_paddle(scene where, gel_obstacle_kind kind)
{
    if (kind == GEL_OBSTACLE_BOX)
        return scene_box(where, vec(-1, 0.5f, 0), vec(0.02f, 4, 4));
    gel_obstacle_def def = gel_default_obstacle_def(kind);
    def.position = vec(-1, 0.5f, 0);
    def.radius = 2;
    def.extent.z = 0.02f;
    def.size = 4;
    def.mesh = mesh_sheet(3);
    gel_obstacle paddle = 0;
    MUST(gel_obstacle_create(where.world, &def, &paddle, &error));
    scene_turn(where, paddle, kind == GEL_OBSTACLE_MESH ? vec(0, 0, 90) : vec(0, 90, 0), vec_all(0));
    gel_mesh_release(def.mesh);
    return paddle;
}

TEST(nothing_tunnels_through_a_thin_paddle_at_10_m_s)
{
    const gel_obstacle_kind kinds[] = {GEL_OBSTACLE_BOX, GEL_OBSTACLE_MESH, GEL_OBSTACLE_CYLINDER};
    const gel_material materials[] = {GEL_MATERIAL_JELLY, GEL_MATERIAL_CLOTH, GEL_MATERIAL_BALLOON};
    gel_world_def world = scene_void();
    world.sleep = true;
    for (uint32_t i = 0; i < 9; i++) {
        scene struck = start_body(i % 3 == 1 ? mesh_sheet(10) : mesh_ball(4, 0), materials[i % 3], &world, 0);
        gel_obstacle paddle = add_paddle(struck, kinds[i / 3]);
        for (uint32_t frame = 1; frame <= 12; frame++) {
            float x = -1 + (float)frame / 6;
            scene_slide(struck, paddle, vec(x, 0.5f, 0), 1);
            assert_between(scene_view(struck)->bounds.low.x - x, -0.005, 3);
        }
        gel_world_destroy(struck.world);
    }
}

TEST(a_thin_rod_lifts_coarse_cloth)
{
    gel_world_def world = gel_default_world_def();
    world.floor = false;
    scene cloth = start_body(mesh_sheet(10), GEL_MATERIAL_CLOTH, &world, 0);
    gel_obstacle rod = scene_cylinder(cloth, vec(0, -0.02f, 0), 0.01f, 2);
    scene_slide(cloth, rod, vec(0, 1, 0), 90);
    assert_near(scene_view(cloth)->bounds.high.y, 1, 0.03);
    gel_world_destroy(cloth.world);
}

TEST(flat_cloth_buckles_before_a_blade)
{
    scene cloth = start_body(mesh_sheet(16), GEL_MATERIAL_CLOTH, NULL, 0);
    scene_box(cloth, vec(0.52f, 0, 0), vec(0.02f, 2, 2));
    scene_slide(cloth, scene_box(cloth, vec(-0.52f, 0, 0), vec(0.02f, 2, 2)), vec(0.29f, 0, 0), 30);
    gel_box bounds = scene_view(cloth)->bounds;
    assert_between(bounds.low.x, 0.3, 0.31);
    assert_between(bounds.high.x, 0.5, 0.51);
    assert_between(bounds.high.y, 0.04, 0.5);
    gel_world_destroy(cloth.world);
}

TEST(a_trapped_body_is_squeezed_and_recovers)
{
    const float gaps[] = {0.4f, -0.05f, -0.15f}; /* the jaws overlap, and then one passes through the body */
    for (uint32_t i = 0; i < 3; i++) {
        scene ball = start_body(mesh_ball(4, 0), i < 2 ? GEL_MATERIAL_JELLY : GEL_MATERIAL_RUBBER, NULL, 0.21f);
        scene_box(ball, vec(0, 0.1f, 0), vec(40, 0.2f, 40));
        gel_obstacle jaw = scene_box(ball, vec(0, 1.4f, 0), vec(5, 0.2f, 5));
        scene_slide(ball, jaw, vec(0, 0.3f + gaps[i], 0), 40);
        assert_between(box_longest(scene_view(ball)->bounds), 0.9, 3);
        if (gaps[i] > 0)
            assert_between(scene_view(ball)->bounds.high.y, 0.2, 0.21 + gaps[i]);
        scene_slide(ball, jaw, vec(0, 3, 0), 60);
        scene_step(ball, 180);
        assert_between(scene_shape_error(ball), 0, 0.05);
        assert_between(vec_length(scene_centre(ball)), 0, 5);
        gel_world_destroy(ball.world);
    }
}

TEST(rollers_draw_a_slab_through)
{
    gel_world_def world = scene_void();
    scene sheet = start_body(mesh_box(3, 10, 3, 1), GEL_MATERIAL_JELLY, &world, 0.2f);
    for (int side = -1; side <= 1; side += 2)
        scene_turn(sheet, scene_cylinder(sheet, vec(0.52f * (float)side, 0, 0), 0.4f, 2), vec_all(0),
                   vec(0, 0, 180 * (float)side));
    MUST(gel_body_add_velocity(sheet.world, sheet.body, vec(0, -0.5f, 0), vec_all(0), &error));
    scene_step(sheet, 40);
    assert_near(scene_velocity(sheet).y, -0.4 * PI, 0.25);
    gel_world_destroy(sheet.world);
}

TEST(a_jump_sweeps_nothing_and_a_removed_handle_is_refused)
{
    gel_world_def world = scene_void();
    scene ball = start_body(mesh_ball(3, 0), GEL_MATERIAL_JELLY, &world, 0);
    gel_obstacle first = scene_box(ball, vec(-2, 0.5f, 0), vec_all(1)),
                 second = scene_box(ball, vec_all(9), vec_all(1));
    gel_target target = gel_default_target();
    target.position = vec(2, 0.5f, 0);
    MUST(gel_obstacle_set_target(ball.world, first, &target, true, &error));
    assert_near(gel_obstacle_look(ball.world, 0)->bounds.low.x, 1.5, 1e-6);
    scene_step(ball, 3);
    assert_near(vec_length(scene_velocity(ball)), 0, 1e-4);

    target.spin.y = NAN;
    assert_int_equal(gel_obstacle_set_target(ball.world, first, &target, false, NULL), GEL_ERROR_ARGUMENT);
    MUST(gel_obstacle_remove(ball.world, first, &error));
    assert_int_equal(gel_obstacle_remove(ball.world, first, NULL), GEL_ERROR_ARGUMENT);
    assert_int_equal(gel_obstacle_look(ball.world, 0)->obstacle, second);
    gel_world_destroy(ball.world);
}

/* The ball rises 1 mm under a point that the two pins bear 98% of. */
TEST(a_contact_beside_pins_does_not_lever_the_free_particle)
{
    const gel_vec3 rest[] = {{-1, 0, 0}, {1, 0, 0}, {0, 0, 1}};
    gel_particle particles[] = {{.position = rest[0]}, {.position = rest[1]}, {.position = rest[2], .inverse_mass = 1}};
    gel_surface_def def = gel_default_surface_def();
    def.particle_count = 3;
    def.rest = rest;
    def.triangles = (const uint32_t[]){0, 2, 1};
    def.triangle_count = 1;
    gel_surface *surface = gel_surface_build(test_malloc(gel_surface_size(&def)), &def);
    gel_transform from = {{0, -0.0205f, 0.02f}, NO_ROTATION}, to = {{0, -0.0195f, 0.02f}, NO_ROTATION};
    const gel_collider colliders[] = {
        {.surface = surface, .particles = particles, .radius = 0.0005f},
        {.shape = GEL_SHAPE_SPHERE, .bounds = box_widen((gel_box){from.position, from.position}, 0.02f)}};
    gel_meeting meeting = {.a = 0, .b = 1, .margin = 0.002f, .memory = test_malloc(8192), .room = 8192};
    assert_true(gel_find_contacts(NULL, colliders, &meeting, 1));
    gel_carry_contacts(&meeting, &from, &to);
    gel_solve_contacts(NULL, colliders, &meeting, 1, 0.001f);
    assert_between(particles[2].move.y, 0.001, 0.03);
    test_free(meeting.memory);
    test_free(surface);
}

/* The records of one step, of which there must be `count`. */
static void step_and_record(scene where, gel_contact *records, uint32_t count)
{
    scene_step(where, 1);
    assert_int_equal(gel_world_contacts(where.world, records, count), count);
}

TEST(contact_records_bear_the_weights)
{
    gel_world_def world = gel_default_world_def();
    world.sleep = false;
    scene lower = start_body(slab(), GEL_MATERIAL_CLAY, &world, 0);
    scene upper = scene_add(lower, slab(), GEL_MATERIAL_CLAY, vec(0.1f, 0.34f, 0));
    scene apart = scene_add(lower, slab(), GEL_MATERIAL_CLAY, vec(3, 0.51f, 0));
    gel_obstacle shelf = scene_box(lower, vec(3, 0.25f, 0), vec(2, 0.5f, 2));
    scene_step(lower, 60);
    gel_contact records[3];
    step_and_record(lower, records, 0);

    gel_snapshot *before = NULL;
    MUST(gel_world_save(lower.world, &before, &error));
    scene_step(lower, 1);
    uint64_t unrecorded = gel_world_hash(lower.world);
    MUST(gel_world_restore(lower.world, before, &error));
    world.record_contacts = true;
    MUST(gel_world_set_def(lower.world, &world, &error));
    step_and_record(lower, records, 3);
    assert_true(gel_world_hash(lower.world) == unrecorded);

    float weight = 1300 / 3.0f * 9.81f / 60; /* N s in a frame */
    for (const gel_contact *record = records; record < records + 3; record++) {
        float loads = record->other ? -1 : record->obstacle ? 1 : 2;
        assert_int_equal(record->body, record->obstacle ? apart.body : lower.body);
        assert_true(record->other == upper.body || record->obstacle == shelf || !(record->other | record->obstacle));
        assert_near(record->impulse.y / weight, loads, 0.05);
        assert_near(record->normal.y, loads > 0 ? 1 : -1, 0.01);
        assert_near(record->point.x, record->other ? 0.1 : record->obstacle ? 3 : 0.05, 0.02);
    }
    gel_snapshot_destroy(before);
    gel_world_destroy(lower.world);
}

TEST(a_sheet_on_a_sheet_has_a_record)
{
    gel_world_def world = gel_default_world_def();
    world.record_contacts = true;
    world.sleep = false;
    scene lower = start_body(mesh_sheet(10), GEL_MATERIAL_CLOTH, &world, 0);
    scene upper = scene_add(lower, mesh_sheet(10), GEL_MATERIAL_CLOTH, vec(0, 0.02f, 0));
    scene_pin(upper, GEL_PINS_NONE);
    scene_step(lower, 30);
    gel_contact records[2];
    step_and_record(lower, records, 2);
    float weight = 600 * 5e-4f * 9.81f / 60;
    assert_int_equal(records[0].other, upper.body);
    assert_near(records[0].impulse.y / weight, -1, 0.1);
    assert_near(records[1].impulse.y / weight, 2, 0.1);
    gel_world_destroy(lower.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(angles_are_right_handed_and_go_x_then_y_then_z),
        cmocka_unit_test(angles_come_back_from_their_rotation),
        cmocka_unit_test(a_spin_keeps_its_axis_and_rate_for_a_minute),
        cmocka_unit_test(a_platform_carries_by_friction),
        cmocka_unit_test(a_turntable_turns_its_load),
        cmocka_unit_test(a_lift_throws_a_wet_jelly),
        cmocka_unit_test(nothing_tunnels_through_a_thin_paddle_at_10_m_s),
        cmocka_unit_test(a_thin_rod_lifts_coarse_cloth),
        cmocka_unit_test(flat_cloth_buckles_before_a_blade),
        cmocka_unit_test(a_trapped_body_is_squeezed_and_recovers),
        cmocka_unit_test(rollers_draw_a_slab_through),
        cmocka_unit_test(a_jump_sweeps_nothing_and_a_removed_handle_is_refused),
        cmocka_unit_test(a_contact_beside_pins_does_not_lever_the_free_particle),
        cmocka_unit_test(contact_records_bear_the_weights),
        cmocka_unit_test(a_sheet_on_a_sheet_has_a_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
