/* The retained world: pins, grabbing, sleep, errors and recovery. */
#include "tests/support/testing.h"

#include <string.h>

#include "base/vector.h"
#include "tests/support/lib_scenes.h"
#include "world/world_data.h"

static scene small(gel_material material, const gel_world_def *world, const gel_mesh *mesh)
{
    gel_body_def def = scene_material(material);
    def.detail = 5;
    return scene_start(NULL, world, mesh, &def);
}

static uint32_t count_pins(scene where, gel_pin_set set)
{
    scene_pin(where, set);
    return scene_view(where)->pin_count;
}

TEST(each_pin_set_holds_what_it_names)
{
    scene sheet = scene_start(NULL, NULL, mesh_sheet(5), NULL);
    const gel_body_view *view = scene_view(sheet);
    assert_true(view->pin_set == GEL_PINS_STARTER && view->pin_count == 2);
    assert_true(view->pins[0].particle == 0 && view->pins[1].particle == 4);
    assert_int_equal(count_pins(sheet, GEL_PINS_RIM), 16);
    assert_int_equal(count_pins(sheet, GEL_PINS_AVERAGE), 24);
    assert_int_equal(count_pins(sheet, GEL_PINS_NONE), 0);
    gel_world_destroy(sheet.world);

    scene box = small(GEL_MATERIAL_JELLY, NULL, mesh_box(2, 3, 4, 1));
    assert_int_equal(scene_view(box)->pin_count, 0);
    assert_int_equal(count_pins(box, GEL_PINS_STARTER), 15);
    assert_true(scene_view(box)->pins[0].target.y == scene_view(box)->bounds.high.y);
    assert_int_equal(count_pins(box, GEL_PINS_BOTTOM), 15);
    assert_between(scene_view(box)->pins[0].target.y, 0.4999, 0.5001);
    assert_int_equal(count_pins(box, GEL_PINS_RIM), 0);
    gel_world_destroy(box.world);
}

/* 40 segments from `start` along `span`, bent up and down by a sine of this many half waves. */
static void add_rope(mesh_builder *parts, gel_vec3 start, gel_vec3 span, float height, float half_waves)
{
    gel_vec3 ends[2] = {start, start};
    for (uint32_t i = 1; i <= 40; i++) {
        ends[0] = ends[1];
        ends[1] = vec_add_scaled(start, span, (float)i / 40);
        ends[1].y += height * (float)sin(M_PI * half_waves * i / 40);
        mesh_builder_face(parts, ends, 2);
    }
}

static scene hang(mesh_builder *parts)
{
    gel_world_def world = gel_default_world_def();
    world.floor = false;
    world.damping = 3;
    return scene_start(NULL, &world, mesh_builder_finish(parts), NULL);
}

TEST(a_level_rope_hangs_by_an_end_and_a_swag_by_both)
{
    const struct {
        gel_vec3 span;
        float height, half_waves;
    } level[] = {{{1, 0, 0}, 0, 0},      {{0, 0, -1}, 0, 0},    {{0.7f, 0, 0.7f}, 0, 0},
                 {{1, 0, 0}, -0.05f, 1}, {{1, 0, 0}, 0.05f, 1}, {{1, 0, 0}, 0.08f, 6}};
    for (size_t i = 0; i < sizeof level / sizeof *level; i++) {
        mesh_builder parts = {0};
        add_rope(&parts, vec_all(0), level[i].span, level[i].height, level[i].half_waves);
        scene rope = hang(&parts);
        assert_true(scene_view(rope)->pin_count == 1 && scene_view(rope)->pins[0].particle == 0);
        scene_step(rope, 180);
        assert_between(box_extent(scene_view(rope)->bounds).y, 0.95, 1.6);
        if (level[i].height == 0)
            assert_int_equal(count_pins(rope, GEL_PINS_TOP), 41);
        gel_world_destroy(rope.world);
    }
    mesh_builder parts = {0};
    add_rope(&parts, vec_all(0), vec(1, 0, 0), -0.3f, 1);
    scene swag = hang(&parts);
    assert_true(scene_view(swag)->pin_count == 2 && scene_view(swag)->pins[1].particle == 40);
    gel_world_destroy(swag.world);
}

TEST(each_rope_loop_and_net_of_a_file_hangs)
{
    mesh_builder parts = {0};
    add_rope(&parts, vec(0, 1, 0), vec(1, 0, 0), 0, 0);
    add_rope(&parts, vec(0, 0.5f, 0.2f), vec(0, -0.5f, 0), 0, 0);
    const gel_vec3 loop[] = {{0, 0.8f, 1}, {1, 0.8f, 1}, {1, 0.8f, 2}, {0, 0.8f, 2}, {0, 0.8f, 1}};
    for (uint32_t i = 0; i < 4; i++)
        mesh_builder_face(&parts, &loop[i], 2);
    for (uint32_t line = 0; line <= 4; line++) {
        for (uint32_t i = 0; i < 4; i++) {
            float a = (float)line / 4, b = (float)i / 4;
            mesh_builder_face(&parts, (gel_vec3[]){{2 + a, 0.3f, b}, {2 + a, 0.3f, b + 0.25f}}, 2);
            mesh_builder_face(&parts, (gel_vec3[]){{2 + b, 0.3f, a}, {2.25f + b, 0.3f, a}}, 2);
        }
    }
    scene ropes = hang(&parts);
    const gel_body_view *view = scene_view(ropes);
    assert_int_equal(view->mesh->part_count, 4);
    uint32_t pins[4] = {0};
    for (uint32_t i = 0; i < view->pin_count; i++)
        pins[view->mesh->particle_part[view->pins[i].particle]]++;
    assert_memory_equal(pins, ((uint32_t[]){1, 2, 1, 2}), sizeof pins);
    gel_world_destroy(ropes.world);
}

TEST(the_bundled_pendulum_keeps_its_period_and_its_swing)
{
    gel_world_def world = gel_default_world_def();
    world.damping = 0;
    world.substeps = 200;
    gel_body_def def = gel_default_body_def();
    def.size = GEL_AUTO;
    scene pendulum = scene_start(NULL, &world, mesh_bundled("pendulum"), &def);
    assert_int_equal(scene_view(pendulum)->pin_count, 1);
    gel_vec3 start = scene_centre(pendulum);
    double period = 1.03997 * 2 * M_PI / sqrt(9.81); /* of 1 m, from 45 degrees */
    scene_step(pendulum, (uint32_t)(5.25 * period * GEL_FRAME_RATE + 0.5));
    assert_between(scene_centre(pendulum).x - scene_view(pendulum)->pins[0].target.x, -0.05, 0.05);
    scene_step(pendulum, (uint32_t)(0.75 * period * GEL_FRAME_RATE + 0.5));
    assert_between(vec_distance(scene_centre(pendulum), start), 0, 0.02);
    gel_world_destroy(pendulum.world);
}

/* A view writes each pinned vertex at its pin, wherever the simulation has it. So this hangs a ball by one vertex, and
 * measures the vertices round that one: their centre must stay where it was beside the pin. */
static double slip_from_pin(gel_material material, bool anchored)
{
    gel_body_def def = scene_material(material);
    def.detail = 8;
    def.size = 0.3f;
    def.self_collision = 0;
    scene ball = scene_start(NULL, NULL, mesh_ball(20, 0), &def);
    scene_pin(ball, GEL_PINS_NONE);
    const gel_body_view *view = scene_view(ball);
    const gel_mesh *mesh = view->mesh;
    const geli_pinning *pinning = &ball.world->bodies[0]->state.pinning;

    /* Near the top, so that the ball hardly swings. */
    uint32_t pinned = 0;
    for (;; pinned++) {
        assert_true(pinned < mesh->particle_count);
        if (scene_view(ball)->positions[pinned].y < 0.795f)
            continue;
        MUST(gel_body_pin(ball.world, ball.body, pinned, true, &error));
        if (pinning->anchor_count == anchored && pinning->fixed_count == !anchored)
            break;
        MUST(gel_body_pin(ball.world, ball.body, pinned, false, &error));
    }
    gel_vec3 centres[2] = {vec_all(0), vec_all(0)};
    for (uint32_t k = 0; k < 2; k++) {
        scene_step(ball, 40 * k);
        for (uint32_t end = 0; end < 2 * mesh->edge_count; end++)
            if (mesh->edges[end] == pinned) /* it has four neighbours */
                centres[k] = vec_add_scaled(centres[k], scene_view(ball)->positions[mesh->edges[end ^ 1]], 0.25f);
    }
    gel_world_destroy(ball.world);
    return vec_distance(centres[0], centres[1]);
}

TEST(a_pin_holds_the_surface_round_it)
{
    assert_between(slip_from_pin(GEL_MATERIAL_RUBBER, true), 1e-5, 0.004);
    assert_between(slip_from_pin(GEL_MATERIAL_RUBBER, false), 1e-5, 0.0015);
    assert_between(slip_from_pin(GEL_MATERIAL_CLASSIC, false), 1e-5, 0.016); /* a cone, up to an edge deep */
}

TEST(pins_hold_the_simulated_particles_and_are_drawn_exactly)
{
    gel_body_def def = scene_material(GEL_MATERIAL_JELLY);
    def.detail = 8;
    def.jiggle = true;
    scene ball = scene_start(NULL, NULL, mesh_ball(20, 0), &def);
    gel_pins_def pins = gel_default_pins_def(GEL_PINS_AVERAGE);
    pins.step = 37;
    MUST(gel_body_set_pins(ball.world, ball.body, &pins, &error));
    gel_vec3 held = scene_view(ball)->positions[74], free = scene_view(ball)->positions[75];
    scene_step(ball, 40);

    const geli_state *body = &ball.world->bodies[0]->state;
    const geli_pinning *pinning = &body->pinning;
    assert_true(pinning->fixed_count > 0 && pinning->anchor_count > 0);
    for (const gel_pin *fixed = pinning->fixed; fixed < pinning->fixed + pinning->fixed_count; fixed++)
        assert_true(vec_distance(gel_particle_place(&body->particles[fixed->particle]), fixed->target) == 0);
    double worst = 0;
    for (const gel_anchor *anchor = pinning->anchors; anchor < pinning->anchors + pinning->anchor_count; anchor++) {
        gel_vec3 point = vec_all(0);
        for (uint32_t k = 0; k < 4; k++)
            point =
                vec_add_scaled(point, gel_particle_place(&body->particles[anchor->particles[k]]), anchor->weights[k]);
        worst = fmax(worst, vec_distance(point, anchor->target));
    }
    assert_between(worst, 0, 0.003);

    assert_memory_equal(&held, &scene_view(ball)->positions[74], sizeof held);
    assert_between(vec_distance(free, scene_view(ball)->positions[75]), 1e-5, 0.05);
    gel_world_destroy(ball.world);
}

TEST(reset_starts_again_and_scale_keeps_the_base)
{
    scene ball = small(GEL_MATERIAL_CLASSIC, NULL, mesh_ball(4, 0));
    scene_step(ball, 10);
    gel_vec3 first = scene_centre(ball);
    scene_step(ball, 10);
    MUST(gel_world_reset(ball.world, &error));
    scene_step(ball, 10);
    assert_true(vec_distance(first, scene_centre(ball)) == 0);
    assert_int_equal(gel_world_look(ball.world)->clock, 30);
    gel_box before = scene_view(ball)->bounds;
    MUST(gel_body_scale(ball.world, ball.body, 2, &error));
    assert_between(scene_view(ball)->bounds.low.y - before.low.y, -1e-6, 1e-6);
    assert_between(box_longest(scene_view(ball)->bounds) / box_longest(before), 1.9999, 2.0001);
    gel_world_destroy(ball.world);
}

TEST(the_start_pose_maps_back_onto_the_file)
{
    mesh_builder parts = {0};
    mesh_builder_box(&parts, vec(100, -7, 3), (uint32_t[]){2, 3, 4}, 5);
    gel_body_def def = gel_default_body_def();
    def.z_up = true;
    def.size = 3;
    def.detail = 3;
    def.subdivide = 1;
    scene box = scene_start(NULL, NULL, mesh_builder_finish(&parts), &def);
    const gel_body_view *view = scene_view(box);
    assert_between(box_extent(view->bounds).y, 2.9999, 3.0001);
    for (uint32_t i = 0; i < view->mesh->particle_count; i++) {
        double file[3];
        gel_body_view_to_file(view, view->positions[i], file);
        for (uint32_t axis = 0; axis < 3; axis++)
            assert_between(file[axis] - view->mesh->origin[axis] -
                               view->mesh->unit * vec_axis(view->mesh->positions[i], axis),
                           -2e-5, 2e-5);
    }
    gel_world_destroy(box.world);
}

TEST(a_grab_lifts_and_throws_any_material)
{
    for (gel_material material = GEL_MATERIAL_CLASSIC; material < GEL_MATERIAL_COUNT; material++) {
        scene ball = small(material, NULL, mesh_ball(5, 0));
        scene_pin(ball, GEL_PINS_NONE);
        MUST(gel_world_grab(ball.world, ball.body, 9, &error));
        MUST(gel_world_drag(ball.world, vec(0, 3, 0), &error));
        scene_step(ball, 90);
        assert_int_equal(gel_world_look(ball.world)->grabbed, ball.body);
        assert_between(vec_distance(scene_view(ball)->positions[9], vec(0, 3, 0)), 0, 0.15);
        for (uint32_t frame = 1; frame <= 20; frame++) {
            MUST(gel_world_drag(ball.world, vec(0.08f * (float)frame, 3, 0), &error));
            scene_step(ball, 1);
        }
        gel_world_release(ball.world);
        double from = scene_centre(ball).x;
        scene_step(ball, 15);
        assert_between(scene_centre(ball).x - from, 0.4, 2);
        gel_world_destroy(ball.world);
    }
}

TEST(a_resting_body_sleeps_until_something_happens)
{
    scene slab = small(GEL_MATERIAL_JELLY, NULL, mesh_box(4, 1, 4, 0.25f));
    scene_step(slab, 240);
    assert_false(scene_view(slab)->awake);
    gel_body_def def = scene_def(slab);
    gel_body upper = 0;
    MUST(gel_world_add_body(slab.world, scene_view(slab)->mesh, &def, &upper, &error));
    assert_true(gel_body_look(slab.world, upper, 0)->bounds.low.x > 0.5f);
    def.keep_clear = false;
    def.base.y = 1;
    MUST(gel_body_set_def(slab.world, upper, &def, &error));
    scene_step(slab, 10);
    assert_false(scene_view(slab)->awake);
    scene_step(slab, 20);
    assert_true(scene_view(slab)->awake);
    scene_step(slab, 600);
    assert_int_equal(gel_world_measure(slab.world)->awake, 0);

    MUST(gel_world_remove_body(slab.world, slab.body, &error));
    scene_step(slab, 40);
    assert_between(gel_body_look(slab.world, upper, 0)->bounds.low.y, -1e-4, 0.05);
    assert_null(scene_view(slab));
    assert_int_equal(gel_world_remove_body(slab.world, slab.body, NULL), GEL_ERROR_ARGUMENT);
    gel_world_destroy(slab.world);
}

TEST(a_body_that_turns_non_finite_is_put_back)
{
    scene ball = small(GEL_MATERIAL_JELLY, NULL, mesh_ball(4, 0));
    scene_step(ball, 5);
    gel_vec3 before = scene_centre(ball);
    geli_nodes(&ball.world->bodies[0]->state)[7].inverse_mass = INFINITY;
    scene_step(ball, 1);
    assert_true(scene_view(ball)->notices & GEL_NOTICE_RECOVERED);
    assert_between(vec_distance(before, scene_centre(ball)), 0, 1e-5);
    scene_step(ball, 10);
    assert_false(scene_view(ball)->notices & GEL_NOTICE_RECOVERED);
    assert_between(before.y - scene_centre(ball).y, 0.1, 0.2);
    gel_world_destroy(ball.world);
}

TEST(wrong_values_are_named_and_change_nothing)
{
    scene ball = small(GEL_MATERIAL_JELLY, NULL, mesh_ball(3, 0));
    uint64_t hash = gel_world_hash(ball.world);
    gel_error error;
    gel_body_def def = scene_def(ball);
    def.poisson = 0.5f;
    assert_int_equal(gel_body_set_def(ball.world, ball.body, &def, &error), GEL_ERROR_ARGUMENT);
    assert_string_equal(error.message, "poisson must be from 0 to 0.499, not 0.5");
    def = scene_def(ball);
    def.subdivide = 30;
    assert_int_equal(gel_body_set_def(ball.world, ball.body, &def, &error), GEL_ERROR_LIMIT);
    gel_world_def world = gel_default_world_def();
    world.gravity.x = NAN;
    assert_int_equal(gel_world_set_def(ball.world, &world, &error), GEL_ERROR_ARGUMENT);
    gel_pins_def pins = gel_default_pins_def(GEL_PINS_LIST);
    pins.vertices = (uint32_t[]){1, 99999};
    pins.vertex_count = 2;
    assert_int_equal(gel_body_set_pins(ball.world, ball.body, &pins, &error), GEL_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "99999"));
    assert_int_equal(gel_body_scale(ball.world, ball.body, 0, NULL), GEL_ERROR_ARGUMENT);
    assert_int_equal(gel_world_grab(ball.world, ball.body, 99999, NULL), GEL_ERROR_ARGUMENT);
    assert_true(gel_world_hash(ball.world) == hash && scene_view(ball)->pin_set == GEL_PINS_NONE);

    def = scene_def(ball);
    def.young = 1e11f;
    MUST(gel_body_set_def(ball.world, ball.body, &def, &error));
    assert_true(scene_view(ball)->notices & GEL_NOTICE_SUBSTEPS_CAPPED);
    assert_int_equal(scene_view(ball)->substeps, GEL_MAX_AUTO_SUBSTEPS);
    gel_world_destroy(ball.world);
}

TEST(fields_and_contact_points_show_what_is_happening)
{
    scene ball = small(GEL_MATERIAL_JELLY, NULL, mesh_ball(4, 0));
    float values[98];
    scene_step(ball, 12);
    MUST(gel_body_sample(ball.world, ball.body, GEL_FIELD_SPEED, values));
    assert_between(values[50], 1.92, 1.97);
    assert_int_equal(gel_world_contact_points(ball.world, NULL, 0), 0);
    scene_step(ball, 10);
    gel_vec3 point = vec_all(1);
    assert_true(gel_world_contact_points(ball.world, &point, 1) > 0 && fabsf(point.y) < 1e-4f);
    gel_body_def def = scene_def(ball);
    def.inflate = 3.375f;
    MUST(gel_body_set_def(ball.world, ball.body, &def, &error));
    scene_step(ball, 120);
    MUST(gel_body_sample(ball.world, ball.body, GEL_FIELD_STRAIN, values));
    assert_between(values[50], 0.4, 0.6);
    gel_world_destroy(ball.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pin_set_holds_what_it_names),
        cmocka_unit_test(a_level_rope_hangs_by_an_end_and_a_swag_by_both),
        cmocka_unit_test(each_rope_loop_and_net_of_a_file_hangs),
        cmocka_unit_test(the_bundled_pendulum_keeps_its_period_and_its_swing),
        cmocka_unit_test(a_pin_holds_the_surface_round_it),
        cmocka_unit_test(pins_hold_the_simulated_particles_and_are_drawn_exactly),
        cmocka_unit_test(reset_starts_again_and_scale_keeps_the_base),
        cmocka_unit_test(the_start_pose_maps_back_onto_the_file),
        cmocka_unit_test(a_grab_lifts_and_throws_any_material),
        cmocka_unit_test(a_resting_body_sleeps_until_something_happens),
        cmocka_unit_test(a_body_that_turns_non_finite_is_put_back),
        cmocka_unit_test(wrong_values_are_named_and_change_nothing),
        cmocka_unit_test(fields_and_contact_points_show_what_is_happening),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
