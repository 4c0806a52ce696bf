/* Collision in whole worlds, judged on the surfaces that the user sees. */
#include "tests/support/testing.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include <gelatin/world.h>

#include "base/vector.h"
#include "tests/support/failing_allocator.h"
#include "tests/support/lib_collision.h"

#define OK(call) assert_int_equal(call, GEL_OK)

static gel_world *make_world(const gel_context *context, gel_vec3 gravity, bool floor)
{
    gel_world_def def = gel_default_world_def();
    def.gravity = gravity;
    def.floor = floor;
    def.sleep = false;
    def.damping = vec_is_zero(gravity) ? 0 : def.damping;
    gel_world *world = NULL;
    OK(gel_world_create(context, &def, &world, NULL));
    return world;
}

static const gel_vec3 DOWN = {0, -9.81f, 0};

/* Frees the shape. */
static const gel_mesh *mesh_of(soup shape)
{
    uint32_t *sizes = test_calloc(shape.triangle_count, sizeof *sizes);
    for (uint32_t i = 0; i < shape.triangle_count; i++)
        sizes[i] = 3;
    gel_polygons polygons = {shape.points, shape.point_count, shape.triangles, sizes, shape.triangle_count};
    const gel_mesh *mesh = NULL;
    OK(gel_mesh_create(NULL, &polygons, &mesh, NULL));
    test_free(sizes);
    soup_free(shape);
    return mesh;
}

static gel_body_def body_at(gel_material material, gel_vec3 base)
{
    gel_body_def def = gel_default_body_def();
    def.material = material;
    def.base = base;
    def.size = GEL_AUTO;
    def.detail = 8;
    def.keep_clear = false;
    return def;
}

static void pin(gel_world *world, gel_body body, gel_pin_set set)
{
    gel_pins_def pins = gel_default_pins_def(set);
    OK(gel_body_set_pins(world, body, &pins, NULL));
}

static gel_body add(gel_world *world, soup shape, gel_body_def def)
{
    const gel_mesh *mesh = mesh_of(shape);
    gel_body body = 0;
    OK(gel_world_add_body(world, mesh, &def, &body, NULL));
    gel_mesh_release(mesh);
    pin(world, body, GEL_PINS_NONE);
    return body;
}

static void add_box(gel_world *world, gel_vec3 centre, gel_vec3 extent)
{
    gel_obstacle_def def = gel_default_obstacle_def(GEL_OBSTACLE_BOX);
    def.position = centre;
    def.extent = extent;
    OK(gel_world_add_obstacle(world, &def, NULL));
}

static void run(gel_world *world, uint32_t frames)
{
    for (uint32_t frame = 0; frame < frames; frame++)
        OK(gel_world_step(world, NULL));
}

static gel_box bounds_of(gel_world *world, gel_body body)
{
    return gel_body_look(world, body, 0)->bounds;
}

static gel_vec3 centre_of(gel_world *world, gel_body body)
{
    soup shape = soup_of_body(world, body);
    gel_vec3 sum = vec_all(0);
    for (uint32_t i = 0; i < shape.point_count; i++)
        sum = vec_add(sum, shape.points[i]);
    return vec_scale(sum, 1 / (float)shape.point_count);
}

static uint32_t crossings(gel_world *world, gel_body a, gel_body b)
{
    soup first = soup_of_body(world, a);
    soup second = soup_of_body(world, b);
    return soup_crossings(&first, &second) + soup_crossings(&second, &first);
}

static soup turned(soup shape, uint32_t axis, float angle)
{
    soup_place(&shape, axis, angle, vec_all(0));
    return shape;
}

TEST(momentum_is_conserved)
{
    const float speeds[] = {4, 15};
    for (uint32_t i = 0; i < 2; i++) {
        gel_world *world = make_world(NULL, vec_all(0), false);
        gel_body striker = add(world, soup_ball(6, 0.5f), body_at(GEL_MATERIAL_JELLY, vec_all(0)));
        OK(gel_world_kick(world, vec(speeds[i], 0, 0), NULL));
        gel_body struck = add(world, soup_ball(6, 0.5f), body_at(GEL_MATERIAL_JELLY, vec(1.5f, 0.2f, 0)));
        run(world, 60);
        gel_vec3 before[] = {centre_of(world, striker), centre_of(world, struck)};
        run(world, 30);
        gel_vec3 first = vec_scale(vec_sub(centre_of(world, striker), before[0]), 2);
        gel_vec3 second = vec_scale(vec_sub(centre_of(world, struck), before[1]), 2);
        assert_true(vec_distance(vec_add(first, second), vec(speeds[i], 0, 0)) < 0.01f * speeds[i]);
        assert_true(second.x > first.x && second.y > 0);
        assert_true(vec_dot(first, first) + vec_dot(second, second) < speeds[i] * speeds[i]);
        gel_world_destroy(world);
    }
}

/* The middle slab is still when the frame starts, so its own speed does not predict that it reaches the last. */
TEST(a_struck_body_hits_the_next_in_the_same_frame)
{
    gel_world *world = make_world(NULL, vec_all(0), false);
    add(world, soup_box(6, vec(0.2f, 1, 1)), body_at(GEL_MATERIAL_RUBBER, vec_all(0)));
    OK(gel_world_kick(world, vec(20, 0, 0), NULL));
    add(world, soup_box(6, vec(0.2f, 1, 1)), body_at(GEL_MATERIAL_RUBBER, vec(0.22f, 0, 0)));
    gel_body last = add(world, soup_box(6, vec(0.2f, 1, 1)), body_at(GEL_MATERIAL_RUBBER, vec(0.52f, 0, 0)));
    float start = centre_of(world, last).x;
    run(world, 1);
    assert_true(centre_of(world, last).x > start + 0.01f);
    gel_world_destroy(world);
}

TEST(a_stack_neither_creeps_nor_jitters)
{
    gel_world *world = make_world(NULL, vec(1, -9.81f, 0), true);
    gel_body slabs[3];
    for (uint32_t i = 0; i < 3; i++) {
        gel_body_def def = body_at(GEL_MATERIAL_JELLY, vec(0.03f * (float)i, 0.27f * (float)i, 0));
        def.young = 4e5f;
        def.viscosity = 3;
        slabs[i] = add(world, turned(soup_box(5, vec(1, 0.25f, 1)), 1, 0.3f * (float)i), def);
    }
    run(world, 240);
    gel_vec3 settled = centre_of(world, slabs[2]);
    run(world, 120);
    assert_true(vec_distance(centre_of(world, slabs[2]), settled) < 0.001f);
    gel_vec3 corner = soup_of_body(world, slabs[2]).points[0];
    run(world, 1);
    assert_true(vec_distance(soup_of_body(world, slabs[2]).points[0], corner) < 5e-5f);
    assert_near(settled.y, 0.625f, 0.02f);
    assert_int_equal(crossings(world, slabs[0], slabs[1]) + crossings(world, slabs[1], slabs[2]), 0);
    gel_world_destroy(world);
}

/* Sheets have no padding, and an obstacle adds nothing to the gap. */
TEST(metre_wide_sheets_rest_the_stated_gap_apart)
{
    gel_world *world = make_world(NULL, DOWN, false);
    add_box(world, vec(0, -0.5f, 0), vec(4, 1, 4));
    gel_body lower = add(world, soup_sheet(8, 1), body_at(GEL_MATERIAL_CLOTH, vec(0, 0.003f, 0)));
    gel_body upper = add(world, soup_sheet(8, 1), body_at(GEL_MATERIAL_CLOTH, vec(0, 0.012f, 0)));
    run(world, 30);
    assert_near(centre_of(world, lower).y, 0.002f, 0.0001f);
    assert_near(centre_of(world, upper).y - centre_of(world, lower).y, 0.006f, 0.0002f);
    gel_world_destroy(world);
}

/* Gravity leans by a slope of 0.4. The base is a body, so that both coefficients are ours. */
static float slide(float friction)
{
    gel_world *world = make_world(NULL, vec(0, -10, 0), false);
    gel_body_def def = body_at(GEL_MATERIAL_RUBBER, vec_all(0));
    def.friction = friction;
    pin(world, add(world, soup_box(6, vec(3, 0.3f, 3)), def), GEL_PINS_BOTTOM);
    def.base = vec(-0.8f, 0.31f, 0);
    gel_body block = add(world, soup_box(4, vec(0.8f, 0.2f, 0.8f)), def);
    run(world, 30);
    gel_world_def leaning = gel_default_world_def();
    gel_world_get_def(world, &leaning);
    leaning.gravity.x = 4;
    leaning.damping = 0;
    OK(gel_world_set_def(world, &leaning, NULL));
    float start = centre_of(world, block).x;
    run(world, 60);
    float distance = centre_of(world, block).x - start;
    gel_world_destroy(world);
    return distance;
}

TEST(friction_holds_or_slides_on_a_slope)
{
    assert_near(slide(0.6f), 0, 0.005f);
    assert_between(slide(0.2f), 0.9f, 1.02f); /* its leading edge trips a little on the base's vertices */
}

TEST(overlapping_bodies_part_gently)
{
    const float distances[] = {0.95f, 0.6f, 0.2f, 0};
    for (uint32_t i = 0; i < 4; i++) {
        gel_world *world = make_world(NULL, vec_all(0), false);
        gel_body a = add(world, soup_ball(5, 0.5f), body_at(GEL_MATERIAL_JELLY, vec_all(0)));
        gel_body b = add(world, soup_ball(5, 0.5f), body_at(GEL_MATERIAL_JELLY, vec(0, 0, distances[i])));
        float apart = distances[i];
        for (uint32_t frame = 0; frame < 240 && apart < 1.05f; frame++) {
            run(world, 1);
            float now = vec_distance(centre_of(world, a), centre_of(world, b));
            assert_true((now - apart) * GEL_FRAME_RATE < 1);
            apart = now;
        }
        assert_true(apart > 1);
        assert_int_equal(crossings(world, a, b), 0);
        gel_world_destroy(world);
    }
}

/* Heavy, fluted bodies that rest on each other at a few points are the hardest to bring to rest. */
TEST(a_pile_falls_asleep)
{
    gel_world *world = NULL;
    OK(gel_world_create(NULL, NULL, &world, NULL));
    for (int wall = -1; wall <= 1; wall += 2) {
        add_box(world, vec(1.3f * (float)wall, 2, 0), vec(1, 4, 4));
        add_box(world, vec(0, 2, 1.1f * (float)wall), vec(4, 4, 1));
    }
    const gel_mesh *mould = NULL;
    OK(gel_mesh_load(NULL, "models/mould.obj", &mould, NULL));
    for (int i = 0; i < 4; i++) {
        gel_body_def def = body_at(GEL_MATERIAL_JELLY, vec(i % 2 ? 0.25f : -0.25f, 0.05f + 0.7f * (float)i, 0));
        def.size = 1;
        OK(gel_world_add_body(world, mould, &def, NULL, NULL));
    }
    gel_mesh_release(mould);
    for (int second = 0; second < 15 && gel_world_measure(world)->awake; second++)
        run(world, GEL_FRAME_RATE);
    assert_int_equal(gel_world_measure(world)->awake, 0);
    assert_true(bounds_of(world, gel_world_body(world, 3)).high.y > 1);
    gel_world_destroy(world);
}

static void add_mesh_box(gel_world *world, gel_vec3 centre, gel_vec3 extent)
{
    gel_obstacle_def def = gel_default_obstacle_def(GEL_OBSTACLE_MESH);
    def.position = vec(centre.x, centre.y - extent.y / 2, centre.z);
    def.mesh = mesh_of(soup_box(1, extent));
    OK(gel_world_add_obstacle(world, &def, NULL));
    gel_mesh_release(def.mesh);
}

TEST(nothing_tunnels_through_a_plate)
{
    for (int trial = 0; trial < 2 * GEL_MATERIAL_COUNT; trial++) {
        gel_material material = (gel_material)(trial / 2);
        gel_world *world = make_world(NULL, DOWN, false);
        (trial % 2 ? add_mesh_box : add_box)(world, vec_all(0), vec(40, 0.02f, 40));
        gel_body_def def = body_at(material, vec(0, 1.3f, 0));
        def.young =
            material == GEL_MATERIAL_JELLY ? 1e5f : def.young; /* crushed flat, so that its embedded vertices stray */
        gel_body body = add(world, soup_ball(12, 0.5f), def);
        OK(gel_world_kick(world, vec(1, -30, 0), NULL));
        float lowest = FLT_MAX;
        for (uint32_t frame = 0; frame < 20; frame++) {
            run(world, 1);
            lowest = min_f(bounds_of(world, body).low.y, lowest);
        }
        if (!(lowest > 0 && lowest < 0.1f))
            fail_msg("%s reached y = %g", gel_material_name(material), (double)lowest);
        gel_world_destroy(world);
    }
}

/* Whatever is on top lands on a pinned sheet of each material, or on a slab fine enough to show the dent, and stays
 * above it. */
TEST(every_pair_of_materials_collides)
{
    for (gel_material lower = 0; lower < GEL_MATERIAL_COUNT; lower++)
        for (gel_material upper = 0; upper < GEL_MATERIAL_COUNT; upper++) {
            gel_world *world = make_world(NULL, DOWN, false);
            bool is_sheet = lower == GEL_MATERIAL_CLASSIC || lower == GEL_MATERIAL_CLOTH;
            gel_body base = add(world, is_sheet ? soup_sheet(12, 1) : soup_box(32, vec(1, 0.3f, 1)),
                                body_at(lower, vec(0, is_sheet ? 0 : -0.3f, 0)));
            pin(world, base, is_sheet ? GEL_PINS_RIM : GEL_PINS_BOTTOM);
            gel_body_def def = body_at(upper, vec(0.02f, 0.05f, 0.01f));
            def.detail = 4;
            def.self_collision = 0;
            def.density = 100;
            gel_body top = add(world, soup_ball(5, 0.15f), def);
            run(world, 30);
            if (crossings(world, base, top) || centre_of(world, top).y < bounds_of(world, base).low.y)
                fail_msg("%s went into %s: %u crossings", gel_material_name(upper), gel_material_name(lower),
                         crossings(world, base, top));
            gel_world_destroy(world);
        }
}

TEST(plain_cubes_meet_edge_to_edge)
{
    gel_world *world = make_world(NULL, vec_all(0), false);
    gel_body a = add(world, turned(soup_box(1, vec_all(1)), 0, 0.785f), body_at(GEL_MATERIAL_RUBBER, vec_all(0)));
    OK(gel_world_kick(world, vec(0, 1, 0), NULL));
    gel_body b = add(world, turned(soup_box(1, vec_all(1)), 2, 0.785f), body_at(GEL_MATERIAL_RUBBER, vec(0, 1.5f, 0)));
    run(world, 40);
    assert_true(centre_of(world, b).y - centre_of(world, a).y > 1.4f);
    assert_int_equal(crossings(world, a, b), 0);
    gel_world_destroy(world);
}

static uint32_t crossings_in_a_fallen_sheet(uint32_t cells, bool self_collision)
{
    soup shape = soup_sheet(cells, 1);
    for (gel_vec3 *p = shape.points; p < shape.points + shape.point_count; p++)
        *p = vec(p->x, p->z, 0.1f * p->z + 0.03f * sinf(9 * p->z + 3 * p->x));
    gel_world *world = make_world(NULL, DOWN, true);
    gel_body_def def = body_at(GEL_MATERIAL_CLOTH, vec(0, 0.3f, 0));
    def.self_collision = self_collision;
    gel_body sheet = add(world, shape, def);
    uint32_t count = 0;
    for (uint32_t look = 0; look < 6; look++) {
        run(world, 15);
        count += crossings(world, sheet, sheet);
    }
    gel_world_destroy(world);
    return count;
}

TEST(a_sheet_falls_in_folds)
{
    const uint32_t cells[] = {12, 32};
    for (uint32_t i = 0; i < 2; i++) {
        assert_true(crossings_in_a_fallen_sheet(cells[i], false) > 0);
        assert_int_equal(crossings_in_a_fallen_sheet(cells[i], true), 0);
    }
}

/* An upright ring is pressed shut. Returns the minimum height of the top of its hole over the bottom. */
static float hole_in_a_pressed_ring(bool self_collision)
{
    const gel_mesh *torus = NULL;
    OK(gel_mesh_load(NULL, "models/torus.obj", &torus, NULL));
    gel_world *world = make_world(NULL, DOWN, true);
    gel_body_def def = gel_default_body_def();
    def.z_up = true;
    def.base.y = 0;
    def.self_collision = self_collision;
    gel_body ring = 0;
    OK(gel_world_add_body(world, torus, &def, &ring, NULL));
    gel_mesh_release(torus);
    soup shape = soup_of_body(world, ring);
    uint32_t ends[2] = {0, 0};
    for (uint32_t side = 0; side < 2; side++) {
        gel_vec3 near = vec(0, side ? 0.55f : 0.45f, 0);
        for (uint32_t i = 0; i < shape.point_count; i++)
            if (vec_distance(shape.points[i], near) < vec_distance(shape.points[ends[side]], near))
                ends[side] = i;
    }
    OK(gel_body_squash(world, ring, 0.4f, NULL));
    float min_height = FLT_MAX;
    for (uint32_t frame = 0; frame < 70; frame++) {
        run(world, 1);
        shape = soup_of_body(world, ring);
        min_height = min_f(shape.points[ends[1]].y - shape.points[ends[0]].y, min_height);
    }
    gel_world_destroy(world);
    return min_height;
}

TEST(a_jelly_does_not_pass_through_itself)
{
    assert_true(hole_in_a_pressed_ring(false) < -0.02f);
    assert_true(hole_in_a_pressed_ring(true) > -0.005f);
}

static void add_mixed_pile(gel_world *world)
{
    const gel_mesh *ball = mesh_of(soup_ball(3, 0.2f));
    gel_obstacle_def obstacle = gel_default_obstacle_def(GEL_OBSTACLE_MESH);
    obstacle.mesh = ball;
    OK(gel_world_add_obstacle(world, &obstacle, NULL));
    gel_mesh_release(ball);
    add_box(world, vec(0.5f, 0.2f, 0), vec_all(0.4f));
    gel_body_def def = body_at(GEL_MATERIAL_JELLY, vec(0.2f, 0.41f, 0));
    def.detail = 4;
    add(world, soup_box(2, vec(0.8f, 0.2f, 0.5f)), def);
    add(world, soup_sheet(26, 0.8f), body_at(GEL_MATERIAL_CLOTH, vec(0.2f, 0.63f, 0)));
    add(world, soup_ball(4, 0.2f), body_at(GEL_MATERIAL_BALLOON, vec(0.1f, 0.65f, 0)));
}

TEST(threads_and_rewind_change_nothing)
{
    gel_world *plain = make_world(NULL, DOWN, true);
    add_mixed_pile(plain);
    run(plain, 40);
    assert_true(gel_world_contact_points(plain, NULL, 0) > 20);

    gel_pool *pool = NULL;
    OK(gel_pool_create(NULL, 3, &pool, NULL));
    const gel_context contexts[] = {{sizeof(gel_context), GEL_SIMD_AUTO, NULL, NULL, gel_pool_schedule, pool},
                                    {sizeof(gel_context), GEL_SIMD_SCALAR, NULL, NULL, collision_run_backward, NULL}};
    for (uint32_t i = 0; i < 2; i++) {
        gel_world *world = make_world(&contexts[i], DOWN, true);
        gel_snapshot *snapshot = NULL;
        add_mixed_pile(world);
        run(world, 25);
        OK(gel_world_save(world, &snapshot, NULL));
        OK(gel_body_scale(world, gel_world_body(world, 2), 1.2f, NULL));
        OK(gel_world_remove_body(world, gel_world_body(world, 0), NULL));
        run(world, 5);
        OK(gel_world_restore(world, snapshot, NULL));
        run(world, 15);
        assert_int_equal(gel_world_hash(world), gel_world_hash(plain));
        gel_snapshot_destroy(snapshot);
        gel_world_destroy(world);
    }
    gel_pool_destroy(pool);
    gel_world_destroy(plain);
}

/* Every body grows by a fifth of a percent a frame. */
static void grow(gel_world *world, uint32_t frames)
{
    for (uint32_t frame = 0; frame < frames; frame++) {
        for (uint32_t i = 0; i < gel_world_body_count(world); i++)
            OK(gel_body_scale(world, gel_world_body(world, i), 1.002f, NULL));
        run(world, 1);
    }
}

TEST(a_slow_growth_keeps_its_collision_meshes_and_rewinds)
{
    failing_allocator allocator_state = {.allowed = LONG_MAX};
    gel_context context = failing_context(&allocator_state);
    gel_world *world = make_world(&context, DOWN, true);
    gel_snapshot *snapshot = NULL;
    add_mixed_pile(world);
    grow(world, 40);
    assert_true(gel_world_contact_points(world, NULL, 0) > 20);
    OK(gel_world_save(world, &snapshot, NULL));

    uint32_t frames_that_allocate = 0;
    for (uint32_t frame = 0; frame < 40; frame++) {
        long before = allocator_state.allowed;
        grow(world, 1);
        frames_that_allocate += allocator_state.allowed != before;
    }
    assert_in_range(frames_that_allocate, 1, 15);

    uint64_t hash = gel_world_hash(world);
    OK(gel_world_restore(world, snapshot, NULL));
    grow(world, 40);
    assert_int_equal(gel_world_hash(world), hash);
    gel_snapshot_destroy(snapshot);
    gel_world_destroy(world);
}

TEST(survives_each_allocation_failing)
{
    failing_allocator allocator_state = {.allowed = -1};
    gel_context context = failing_context(&allocator_state);
    long granted = 0;
    for (bool refused = true; refused; granted++) {
        gel_world *world = make_world(&context, vec(0, -200, 0), true);
        add_mixed_pile(world);
        allocator_state.allowed = granted;
        gel_status status = gel_world_step(world, NULL);
        refused = allocator_state.allowed < 0;
        assert_int_equal(status, refused ? GEL_ERROR_MEMORY : GEL_OK);
        allocator_state.allowed = -1;
        run(world, 1);
        gel_world_destroy(world);
        assert_int_equal(allocator_state.live, 0);
    }
    assert_true(granted > 15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(momentum_is_conserved),
        cmocka_unit_test(a_stack_neither_creeps_nor_jitters),
        cmocka_unit_test(friction_holds_or_slides_on_a_slope),
        cmocka_unit_test(overlapping_bodies_part_gently),
        cmocka_unit_test(a_pile_falls_asleep),
        cmocka_unit_test(nothing_tunnels_through_a_plate),
        cmocka_unit_test(every_pair_of_materials_collides),
        cmocka_unit_test(plain_cubes_meet_edge_to_edge),
        cmocka_unit_test(a_sheet_falls_in_folds),
        cmocka_unit_test(a_jelly_does_not_pass_through_itself),
        cmocka_unit_test(threads_and_rewind_change_nothing),
        cmocka_unit_test(a_slow_growth_keeps_its_collision_meshes_and_rewinds),
        cmocka_unit_test(survives_each_allocation_failing),
        cmocka_unit_test(metre_wide_sheets_rest_the_stated_gap_apart),
        cmocka_unit_test(a_struck_body_hits_the_next_in_the_same_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
