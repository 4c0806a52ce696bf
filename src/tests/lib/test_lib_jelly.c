/* Jelly with no settings: it wobbles, stands and springs back. */
#include "tests/support/testing.h"

#include "base/vector.h"
#include "tests/support/lib_scenes.h"

static gel_body_def resolved_def(scene where)
{
    gel_body_def def = gel_default_body_def();
    MUST(gel_body_get_def(where.world, where.body, true, &def));
    return def;
}

static uint32_t top_particle(scene where)
{
    const gel_body_view *view = scene_view(where);
    uint32_t top = 0;
    for (uint32_t i = 0; i < view->mesh->particle_count; i++)
        top = view->positions[i].y > view->positions[top].y ? i : top;
    return top;
}

/* m: how far the top moves about the centre in this many frames. */
static double sway_over(scene where, uint32_t top, uint32_t frames)
{
    gel_box swept = box_empty();
    for (uint32_t frame = 0; frame < frames; frame++) {
        scene_step(where, 1);
        swept = box_with(swept, vec_sub(scene_view(where)->positions[top], scene_centre(where)));
    }
    return box_longest(swept);
}

static void step_until_asleep(scene where)
{
    for (uint32_t second = 0; second < 20 && scene_view(where)->awake; second++)
        scene_step(where, GEL_FRAME_RATE);
    assert_false(scene_view(where)->awake);
}

TEST(the_mould_wobbles_for_seconds_and_ends_in_shape)
{
    scene mould = scene_start(NULL, NULL, mesh_bundled("mould"), NULL);
    uint32_t top = top_particle(mould);
    assert_between(sway_over(mould, top, 60), 0.1, 0.4);
    scene_step(mould, 100);
    assert_between(sway_over(mould, top, 40), 0.02, 0.2);
    step_until_asleep(mould);
    assert_between(scene_shape_error(mould), 0.01, 0.05);
    gel_world_destroy(mould.world);
}

TEST(a_kick_a_tap_and_a_tilt_each_set_it_swaying)
{
    for (uint32_t way = 0; way < 3; way++) {
        gel_world_def world = gel_default_world_def();
        world.damping = 10;
        gel_body_def def = gel_default_body_def();
        def.base.y = 0;
        scene mould = scene_start(NULL, &world, mesh_bundled("mould"), &def);
        uint32_t top = top_particle(mould);
        scene_step(mould, 60);
        assert_between(sway_over(mould, top, 10), 0, 0.001);
        world.damping = GEL_AUTO;
        world.gravity.x = way == 0 ? 2 : 0;
        MUST(gel_world_set_def(mould.world, &world, &error));
        if (way == 1)
            MUST(gel_world_kick(mould.world, vec(0.5f, 2, 0), &error));
        if (way == 2) {
            MUST(gel_world_grab(mould.world, mould.body, top, &error));
            MUST(gel_world_drag(mould.world, vec_add(scene_view(mould)->positions[top], vec(0.1f, 0, 0)), &error));
        }
        scene_step(mould, 10);
        gel_world_release(mould.world);
        scene_step(mould, 60);
        assert_between(sway_over(mould, top, 40), 0.015, 0.4);
        gel_world_destroy(mould.world);
    }
}

static const gel_mesh *table(float leg)
{
    mesh_builder parts = {0};
    mesh_builder_brick(&parts, vec(0, 0.5f, 0), (uint32_t[]){10, 1, 6}, vec(1, 0.08f, 0.6f));
    for (uint32_t i = 0; i < 4; i++)
        mesh_builder_brick(&parts, vec(i & 1 ? 0.97f - leg : 0.03f, 0, i & 2 ? 0.57f - leg : 0.03f),
                           (uint32_t[]){1, 8, 1}, vec(leg, 0.52f, leg));
    return mesh_builder_finish(&parts);
}

static double default_modulus(const gel_mesh *mesh, gel_material material, int32_t detail)
{
    gel_body_def def = scene_material(material);
    def.detail = detail;
    scene model = scene_start(NULL, NULL, mesh, &def);
    def = resolved_def(model);
    gel_world_destroy(model.world);
    return def.young;
}

TEST(only_jelly_suits_its_modulus_to_the_model_and_detail_leaves_it_alone)
{
    double cube = default_modulus(mesh_box(4, 4, 4, 0.25f), GEL_MATERIAL_JELLY, GEL_AUTO);
    assert_between(cube, 4e4, 8e4);
    assert_true(default_modulus(mesh_box(4, 4, 4, 0.25f), GEL_MATERIAL_JELLY, 24) == cube);
    assert_between(default_modulus(table(0.12f), GEL_MATERIAL_JELLY, GEL_AUTO) / cube, 10, 200);
    assert_true(default_modulus(mesh_box(4, 4, 4, 0.25f), GEL_MATERIAL_RUBBER, GEL_AUTO) == 2.5e6);
}

static double error_after_landing(float softening)
{
    scene model = scene_start(NULL, NULL, table(0.12f), NULL);
    gel_body_def def = scene_def(model);
    def.young = resolved_def(model).young / softening;
    MUST(gel_body_set_def(model.world, model.body, &def, &error));
    scene_step(model, 200);
    double error = scene_shape_error(model);
    gel_world_destroy(model.world);
    return error;
}

TEST(a_table_stands_and_would_not_if_it_were_much_softer)
{
    assert_between(error_after_landing(1), 0, 0.05);
    assert_between(error_after_landing(4), 0.05, 1);
}

static double error_after_squash(const gel_mesh *mesh, float fraction, bool self_collision)
{
    gel_body_def def = gel_default_body_def();
    def.base.y = 0;
    def.viscosity = 6; /* so that it is soon over */
    def.self_collision = self_collision;
    scene model = scene_start(NULL, NULL, mesh, &def);
    MUST(gel_body_squash(model.world, model.body, fraction, &error));
    step_until_asleep(model);
    double error = scene_shape_error(model);
    gel_world_destroy(model.world);
    return error;
}

TEST(upright_things_spring_back_from_a_squash)
{
    assert_between(error_after_squash(mesh_box(6, 12, 6, 0.05f), 0.3f, true), 0, 0.05);
    assert_between(error_after_squash(mesh_box(12, 12, 4, 0.05f), 0.3f, true), 0, 0.05);
    assert_between(error_after_squash(table(0.12f), 0.4f, true), 0, 0.05);
}

/* With no self-collision, the plate folds it through itself into a loop that it could keep for ever. */
TEST(a_solid_never_falls_asleep_knotted)
{
    assert_between(error_after_squash(mesh_box(4, 16, 4, 0.05f), 0.1f, false), 0, 0.05);
}

/* Six-sided, level and at an angle to the lattice, so that it only clips many cells. */
static const gel_mesh *slanted_rod(void)
{
    gel_vec3 rings[13][6];
    for (uint32_t i = 0; i < 13; i++) {
        for (uint32_t k = 0; k < 6; k++) {
            float along = (float)i / 12, angle = (float)k * 1.0472f;
            rings[i][k] = vec(along, 0.06f * cosf(angle), 0.5f * along + 0.06f * sinf(angle));
        }
    }
    mesh_builder parts = {0};
    for (uint32_t i = 0; i < 12; i++)
        for (uint32_t k = 0; k < 6; k++)
            mesh_builder_face(
                &parts, (gel_vec3[]){rings[i][k], rings[i][(k + 1) % 6], rings[i + 1][(k + 1) % 6], rings[i + 1][k]},
                4);
    mesh_builder_face(&parts, rings[0], 6);
    mesh_builder_face(&parts, rings[12], 6);
    return mesh_builder_finish(&parts);
}

/* Its contacts with itself fling the light nodes of the clipped cells. */
TEST(a_soft_rod_pressed_flat_does_not_blow_up)
{
    gel_body_def def = gel_default_body_def();
    def.base.y = 0;
    def.young = 5000;
    scene rod = scene_start(NULL, NULL, slanted_rod(), &def);
    MUST(gel_body_squash(rod.world, rod.body, 0.04f, &error));
    scene_step(rod, 130);
    assert_between(scene_shape_error(rod), 0, 0.2);
    gel_world_destroy(rod.world);
}

/* Radians: the sharpest angle between the normals at the two ends of an edge. */
static double sharpest_crease(scene where)
{
    const gel_body_view *view = gel_body_look(where.world, where.body, GEL_VIEW_NORMALS);
    float least = 1;
    for (const uint32_t *ends = view->mesh->edges; ends < view->mesh->edges + 2 * (size_t)view->mesh->edge_count;
         ends += 2)
        least = min_f(least, vec_dot(view->normals[ends[0]], view->normals[ends[1]]));
    return acosf(least);
}

static void add_bundled_obstacle(scene where, const char *name, gel_vec3 position, float size)
{
    gel_obstacle_def def = gel_default_obstacle_def(GEL_OBSTACLE_MESH);
    def.mesh = mesh_bundled(name);
    def.position = position;
    def.size = size;
    MUST(gel_world_add_obstacle(where.world, &def, &error));
    gel_mesh_release(def.mesh);
}

TEST(a_ball_squeezed_through_a_ring_comes_out_smooth)
{
    gel_world_def world = gel_default_world_def();
    world.floor = false;
    gel_body_def def = gel_default_body_def();
    def.young = 15000;
    def.friction = 0;
    def.size = 0.7f;
    def.base.y = 2.2f;
    scene ball = scene_start(NULL, &world, mesh_bundled("sphere"), &def);
    add_bundled_obstacle(ball, "torus", vec(0, 0.9f, 0), 1.2f);
    scene_step(ball, 55);
    for (uint32_t frame = 0; frame < 10; frame++) {
        scene_step(ball, 1);
        assert_between(scene_view(ball)->bounds.high.y, -9, 0.9);
        assert_between(sharpest_crease(ball), 0, 0.35);
    }
    gel_world_destroy(ball.world);
}

TEST(a_cube_tumbles_down_the_stairs)
{
    gel_body_def def = gel_default_body_def();
    def.size = 0.5f;
    def.base = vec(-1.1f, 1.8f, 0);
    scene cube = scene_start(NULL, NULL, mesh_box(4, 4, 4, 0.25f), &def);
    add_bundled_obstacle(cube, "stairs", vec_all(0), 3);
    MUST(gel_world_kick(cube.world, vec(1, 0, 0), &error));
    scene_step(cube, 240);
    assert_between(scene_view(cube)->bounds.low.y, -0.01, 0.05);
    gel_world_destroy(cube.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mould_wobbles_for_seconds_and_ends_in_shape),
        cmocka_unit_test(a_kick_a_tap_and_a_tilt_each_set_it_swaying),
        cmocka_unit_test(only_jelly_suits_its_modulus_to_the_model_and_detail_leaves_it_alone),
        cmocka_unit_test(a_table_stands_and_would_not_if_it_were_much_softer),
        cmocka_unit_test(upright_things_spring_back_from_a_squash),
        cmocka_unit_test(a_solid_never_falls_asleep_knotted),
        cmocka_unit_test(a_soft_rod_pressed_flat_does_not_blow_up),
        cmocka_unit_test(a_ball_squeezed_through_a_ring_comes_out_smooth),
        cmocka_unit_test(a_cube_tumbles_down_the_stairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
