/* Posing a rig, and bodies and obstacles that play its clips. */
#include <math.h>
#include <stdlib.h>

#include "tests/support/lib_directing.h"
#include "tests/support/lib_rig.h"
#include "tests/support/testing.h"

#define TIP (ARM_VERTICES - 1) /* at 0.125, 1, -0.125 */

static void pose(const gel_mesh *mesh, uint32_t clip, float seconds, gel_vec3 places[ARM_VERTICES])
{
    void *workspace = malloc(gel_pose_workspace_size(mesh->rig));
    gel_mesh_pose(mesh, clip, seconds, workspace, places, NULL);
    for (uint32_t i = 0; i < ARM_VERTICES; i++)
        places[i] = file_position(mesh, places[i]);
    free(workspace);
}

TEST(bones_and_morph_targets_pose_a_mesh)
{
    const gel_mesh *mesh = mesh_arm();
    gel_vec3 places[ARM_VERTICES];
    pose(mesh, ARM_BEND, 0.5f, places);
    assert_near(vec_distance(places[TIP], vec(-0.5f, 0.625f, -0.125f)), 0, 1e-6);
    assert_near(vec_distance(places[19], vec(0.0625f, 0.5625f, -0.125f)), 0, 1e-6);
    assert_near(vec_distance(places[3], vec(0.125f, 0, -0.125f)), 0, 1e-6);

    /* A turn goes at an even rate between its keys. */
    pose(mesh, ARM_BEND, 0.5f / 3, places);
    assert_near(places[TIP].x, 0.125 * cos(M_PI / 6) - 0.5 * sin(M_PI / 6), 1e-4);
    pose(mesh, ARM_SWELL, 0.5f, places);
    assert_near(vec_distance(places[TIP], vec(0.1875f, 1, -0.125f)), 0, 1e-6);
    gel_mesh_release(mesh);
}

/* At its own size on the origin, so that the scene's coordinates are the file's. */
static scene performer(gel_material material, uint32_t clip, float follow)
{
    gel_body_def def = scene_material(material);
    def.base = vec_all(0);
    def.clip = clip;
    def.follow = follow;
    def.detail = 6;
    return scene_start(NULL, NULL, mesh_arm(), &def);
}

/* The furthest that any particle gets from the clip, in so many frames after frame 0. */
static float furthest_astray(scene where, uint32_t clip, uint32_t frames)
{
    const gel_mesh *mesh = mesh_arm();
    float furthest = 0;
    for (uint32_t frame = 1; frame <= frames; frame++) {
        gel_vec3 places[ARM_VERTICES];
        scene_step(where, 1);
        pose(mesh, clip, fmodf((float)frame / 60, mesh->rig->clips[clip].seconds), places);
        for (uint32_t i = 0; i < ARM_VERTICES; i++)
            furthest = max_f(furthest, vec_distance(places[i], scene_view(where)->positions[i]));
    }
    gel_mesh_release(mesh);
    return furthest;
}

TEST(at_follow_1_every_material_lies_on_its_clip_and_loops)
{
    for (gel_material material = GEL_MATERIAL_CLASSIC; material <= GEL_MATERIAL_CLOTH; material++) {
        uint32_t clip = (uint32_t)material % 2;
        scene arm = performer(material, clip, 1);
        assert_near(furthest_astray(arm, clip, 130), 0, 1e-4);
        gel_world_destroy(arm.world);
    }
}

TEST(the_lower_follow_is_the_more_a_body_lags)
{
    float before = 1e-3f;
    for (int i = 0; i < 3; i++) {
        scene arm = performer(GEL_MATERIAL_JELLY, ARM_BEND, 0.8f - 0.3f * (float)i);
        float astray = furthest_astray(arm, ARM_BEND, 70);
        assert_between(astray, 1.2 * before, 0.4);
        before = astray;
        gel_world_destroy(arm.world);
    }
}

TEST(a_clip_is_restored_and_restarted_with_its_body)
{
    scene arm = performer(GEL_MATERIAL_JELLY, ARM_BEND, 0.5f);
    scene_step(arm, 10);
    assert_true(scene_rewinds(arm, 12));

    gel_body_def def = scene_def(arm);
    def.follow = 1;
    MUST(gel_body_set_def(arm.world, arm.body, &def, &error));
    MUST(gel_world_reset(arm.world, &error));
    assert_near(furthest_astray(arm, ARM_BEND, 20), 0, 1e-4);
    def.clip = 2;
    assert_int_equal(gel_body_set_def(arm.world, arm.body, &def, NULL), GEL_ERROR_ARGUMENT);
    gel_world_destroy(arm.world);
}

TEST(a_body_that_stops_playing_falls)
{
    gel_body_def def = scene_material(GEL_MATERIAL_JELLY);
    def.clip = ARM_SWELL;
    def.detail = 4;
    scene arm = scene_start(NULL, NULL, mesh_arm(), &def);
    scene_step(arm, 30);
    assert_near(scene_view(arm)->bounds.low.y, def.base.y, 0.01);
    def.clip = GEL_NONE;
    MUST(gel_body_set_def(arm.world, arm.body, &def, &error));
    scene_step(arm, 180);
    assert_near(scene_view(arm)->bounds.low.y, 0, 0.02);
    gel_world_destroy(arm.world);
}

/* How far the arm's swing throws a small sheet that hangs in the air beside it. */
static float swipe(uint32_t clip)
{
    gel_world_def world = scene_void();
    gel_body_def cloth = scene_material(GEL_MATERIAL_CLOTH);
    cloth.size = 0.3f;
    cloth.base = vec(-0.35f, 0.75f, 0);
    cloth.keep_clear = false;
    scene sheet = scene_start(NULL, &world, mesh_sheet(7), &cloth);
    scene_pin(sheet, GEL_PINS_NONE);
    gel_obstacle_def def = gel_default_obstacle_def(GEL_OBSTACLE_MESH);
    gel_obstacle arm = 0;
    def.mesh = mesh_arm();
    MUST(gel_obstacle_create(sheet.world, &def, &arm, &error));
    gel_mesh_release(def.mesh);
    assert_int_equal(gel_obstacle_play(sheet.world, arm, 2, NULL), GEL_ERROR_ARGUMENT);
    MUST(gel_obstacle_play(sheet.world, arm, clip, &error));
    gel_vec3 start = scene_centre(sheet);
    scene_step(sheet, 30);
    float thrown = vec_distance(scene_centre(sheet), start);
    gel_world_destroy(sheet.world);
    return thrown;
}

TEST(an_obstacle_that_plays_pushes_cloth)
{
    assert_near(swipe(GEL_NONE), 0, 1e-4);
    assert_between(swipe(ARM_BEND), 0.25, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bones_and_morph_targets_pose_a_mesh),
        cmocka_unit_test(at_follow_1_every_material_lies_on_its_clip_and_loops),
        cmocka_unit_test(the_lower_follow_is_the_more_a_body_lags),
        cmocka_unit_test(a_clip_is_restored_and_restarted_with_its_body),
        cmocka_unit_test(a_body_that_stops_playing_falls),
        cmocka_unit_test(an_obstacle_that_plays_pushes_cloth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
