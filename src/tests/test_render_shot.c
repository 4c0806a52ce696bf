/* Pictures that are made from several: snapshots, motion blur, depth of field and loops. */
#include "base/rotation.h"
#include "render/shot/film.h"
#include "render/shot/loop.h"
#include "render/shot/pose_blend.h"
#include "tests/support/fake_bodies.h"
#include "tests/support/testing.h"

/* A cube and a box collider, with the camera on them. */
typedef struct stage {
    fake_scene fake;
    gel_obstacle_view obstacle;
    picture picture;
} stage;

static void stage_init(stage *stage)
{
    fake_scene_init(&stage->fake);
    fake_scene_add(&stage->fake, mesh_from_text(CUBE_VERTICES CUBE_FACES, NULL), GEL_MATERIAL_JELLY, vec_all(0));
    stage->fake.camera.focus = stage->fake.bodies[0].view.bounds;
    stage->obstacle = fake_obstacle(GEL_OBSTACLE_BOX, vec(1, 0, 0), vec(2, 1, 1));
    stage->fake.scene.obstacles = &stage->obstacle;
    stage->fake.scene.obstacle_count = 1;
    stage->picture = fake_scene_picture(&stage->fake, 640, 360);
}

static void move_body(scene_body *body, gel_vec3 shift, gel_vec3 angles)
{
    gel_body_view *view = &body->view;
    gel_vec3 centre = box_centre(view->bounds), *positions = (gel_vec3 *)view->positions;
    gel_transform transform = {vec_add(centre, shift), gel_quat_from_angles(angles)};
    view->bounds = box_empty();
    for (uint32_t p = 0; p < view->mesh->particle_count; p++) {
        positions[p] = transform_point(&transform, vec_sub(positions[p], centre));
        view->bounds = box_with(view->bounds, positions[p]);
    }
}

static gel_vec3 particle_of(const scene *scene, uint32_t particle)
{
    return scene->bodies[0].view.positions[particle];
}

TEST(a_snapshot_outlasts_its_scene)
{
    stage stage;
    snapshot copy = {0};
    stage_init(&stage);
    assert_true(snapshot_take(&copy, &stage.picture, NULL));
    assert_true(pictures_are_equal(&copy.picture, &stage.picture));
    gel_vec3 corner = particle_of(&stage.fake.scene, 6);
    move_body(&stage.fake.bodies[0], vec(1, 0, 0), vec_all(0));
    assert_true(pictures_look_alike(&copy.picture, &stage.picture));
    assert_false(pictures_are_equal(&copy.picture, &stage.picture));
    stage.fake.view.grid = false;
    assert_false(pictures_look_alike(&copy.picture, &stage.picture));
    fake_scene_free(&stage.fake);
    assert_near(vec_distance(particle_of(&copy.scene, 6), corner), 0, 0);
    assert_int_equal(copy.bodies[0].view.mesh->particle_count, 8);
    snapshot_free(&copy);
}

TEST(a_recording_repeats_a_picture_only_if_nothing_that_shows_has_changed)
{
    enum {
        UNCHANGED,
        PIN,
        PLATE,
        PALETTE,
        SIZE,
        LENS,
        CAPTION,
        TEACHING,
        CHANGE_COUNT
    };
    for (int change = UNCHANGED; change < CHANGE_COUNT; change++) {
        stage stage;
        snapshot copy = {0};
        gel_pin pin = {0};
        paint paint = {0};
        stage_init(&stage);
        scene_body *body = &stage.fake.bodies[0];
        body->view.pins = &pin;
        body->view.pin_count = 1;
        body->view.squashing = true;
        body->paint = &paint;
        stage.fake.view.camera.aperture = 1;
        stage.fake.view.coloring = change == TEACHING ? COLORING_SPEED : COLORING_MATERIAL;
        assert_true(snapshot_take(&copy, &stage.picture, NULL));
        pin.particle += change == PIN;
        body->view.plate.high.y += change == PLATE ? 1 : 0;
        paint.palette += change == PALETTE;
        stage.picture.width += change == SIZE;
        stage.fake.view.camera.aperture += change == LENS ? 1 : 0;
        stage.fake.view.caption = change == CAPTION ? "new" : NULL;
        assert_int_equal(pictures_record_alike(&copy.picture, &stage.picture), change == UNCHANGED);
        snapshot_free(&copy);
        fake_scene_free(&stage.fake);
    }
}

TEST(film_averages_in_linear_light_and_by_alpha)
{
    const uint8_t first[][4] = {{0, 0, 0, 255}, {255, 0, 0, 255}, {200, 100, 7, 31}, {0, 0, 0, 0}};
    const uint8_t second[][4] = {{255, 255, 255, 255}, {0, 255, 0, 0}, {200, 100, 7, 31}, {0, 0, 0, 0}};
    const uint8_t overlay[][4] = {{0}, {0}, {0}, {10, 20, 30, 40}};
    const uint8_t expected[][4] = {{188, 188, 188, 255}, {255, 0, 0, 128}, {200, 100, 7, 31}, {10, 20, 30, 40}};
    film film = {0};
    assert_true(film_clear(&film, 4, NULL));
    film_add(&film, first[0], 0.5f);
    film_add(&film, second[0], 0.5f);
    assert_memory_equal(film_develop(&film, overlay[0]), expected, sizeof expected);
    film_free(&film);
}

TEST(an_exposure_with_nothing_to_blur_is_the_present_picture)
{
    stage stage;
    snapshot previous = {0};
    stage_init(&stage);
    assert_true(snapshot_take(&previous, &stage.picture, NULL));
    exposure exposure = {&previous.picture, &stage.picture, 1, 1};
    previous.view.blur = 1;
    assert_int_equal(exposure_sample_count(&exposure), 1);
    previous.view.blur = 0;
    move_body(&stage.fake.bodies[0], vec(0.2f, 0, 0), vec_all(0));
    assert_int_equal(exposure_sample_count(&exposure), 1);
    assert_ptr_equal(exposure_sample(&exposure, 0, 1, NULL, NULL), &stage.picture);
    snapshot_free(&previous);
    fake_scene_free(&stage.fake);
}

TEST(samples_spread_bodies_colliders_and_the_camera_evenly_over_the_shutter)
{
    stage stage;
    snapshot previous = {0}, scratch = {0};
    stage_init(&stage);
    stage.fake.view.blur = 0.25f;
    stage.fake.camera.turntable_angle = 359;
    assert_true(snapshot_take(&previous, &stage.picture, NULL));
    move_body(&stage.fake.bodies[0], vec(0.2f, 0, 0), vec_all(0));
    stage.obstacle.transform.position.y += 0.1f;
    stage.fake.camera.turntable_angle = 1;
    exposure exposure = {&previous.picture, &stage.picture, 1, 2};
    uint32_t count = exposure_sample_count(&exposure);
    assert_in_range(count, 10, 32);
    uint32_t seen = 0;
    for (uint32_t i = 0; i < count; i++) {
        const picture *sample = exposure_sample(&exposure, i, count, &scratch, NULL);
        float time = (particle_of(sample->scene, 0).x - particle_of(&previous.scene, 0).x) / 0.2f;
        assert_between(time, 0.5, 1);
        seen |= 1U << (uint32_t)((time - 0.5f) * 2 * (float)count);
        assert_near(sample->scene->obstacles[0].transform.position.y, 0.5f + 0.1f * time, 1e-5);
        assert_near(sample->view->camera.yaw + sample->camera->turntable_angle, 27 + 2 * time, 1e-3);
    }
    assert_int_equal(seen, (1ULL << count) - 1);
    snapshot_free(&previous);
    snapshot_free(&scratch);
    fake_scene_free(&stage.fake);
}

/* The furthest that a point strays on the screen from where a pinhole shows it. */
static float defocus(const exposure *exposure, gel_vec3 point)
{
    const picture *present = exposure->present;
    projection pinhole = camera_projection(present->camera, &present->view->camera, 640, 360);
    snapshot scratch = {0};
    float centre[2] = {0}, pixel[2] = {0}, furthest = 0;
    assert_true(project_point(&pinhole, point, centre));
    for (uint32_t i = 0, count = exposure_sample_count(exposure); i < count; i++) {
        const picture *sample = exposure_sample(exposure, i, count, &scratch, NULL);
        projection lens = camera_projection(sample->camera, &sample->view->camera, 640, 360);
        assert_true(project_point(&lens, point, pixel));
        furthest = max_f(furthest, hypotf(pixel[0] - centre[0], pixel[1] - centre[1]));
    }
    snapshot_free(&scratch);
    return furthest;
}

TEST(the_lens_keeps_the_subjects_whole_plane_sharp)
{
    stage stage;
    stage_init(&stage);
    stage.fake.view.camera.aperture = 1;
    exposure exposure = {NULL, &stage.picture, 1, 1};
    projection view = camera_projection(&stage.fake.camera, &stage.fake.view.camera, 640, 360);
    assert_between(vec_distance(view.eye, vec(0, 0.5f, 0)) - view.focus_distance, 0, 0.5);
    gel_vec3 focus = vec_add_scaled(view.eye, view.forward, view.focus_distance);
    assert_near(defocus(&exposure, vec_add(vec_add(focus, view.right), view.up)), 0, 0.01);
    assert_near(defocus(&exposure, vec_add_scaled(focus, view.forward, 1e4f)), 0.05 * 360, 0.5);
    fake_scene_free(&stage.fake);
}

/* The worst change in a point's step from one frame to the next, all the way round a loop. */
static float worst_jolt(const gel_vec3 *path, int count)
{
    float worst = 0;
    for (int i = 0; i < count; i++) {
        gel_vec3 here = path[(i + 1) % count];
        worst = max_f(worst, vec_distance(vec_sub(here, path[i]), vec_sub(path[(i + 2) % count], here)));
    }
    return worst;
}

enum {
    CLIP_FRAMES = 120
};

/* In the clip's time the body drifts, and it, the collider and the camera each make half a turn, the worst case. */
static void play_turning_loop(int first, int cut_frame)
{
    stage stage;
    snapshot previous = {0};
    gel_vec3 paths[3][CLIP_FRAMES];
    stage_init(&stage);
    loop *loop = loop_create(first, first + CLIP_FRAMES - 1);
    for (int frame = 0; frame < first + CLIP_FRAMES; frame++) {
        assert_true(snapshot_take(&previous, &stage.picture, NULL));
        move_body(&stage.fake.bodies[0], vec(0.002f, 0, 0), vec(0, 1.5f, 0));
        stage.obstacle.transform.rotation = gel_quat_from_angles(vec(0, 0, 1.5f * (float)frame));
        stage.fake.camera.turntable_angle = fmodf(1.5f * (float)frame, 360);
        assert_true(!loop_needs_frame(loop, frame) ||
                    loop_add_frame(loop, frame, frame ? &previous.picture : NULL, &stage.picture, NULL));
        exposure exposures[2] = {{NULL, &stage.picture, 1, 1}};
        assert_true(!loop_blends_frame(loop, frame) || loop_exposures(loop, exposures) == 0);
        const picture *shown = exposures[0].present;
        assert_near(vec_distance(particle_of(shown->scene, 0), particle_of(shown->scene, 1)), 1, 1e-3);
        if (frame >= first) {
            paths[0][frame - first] = particle_of(shown->scene, 6);
            paths[1][frame - first] = obstacle_corner(&shown->scene->obstacles[0], 7);
            paths[2][frame - first] = camera_projection(shown->camera, &shown->view->camera, 1, 1).right;
        }
        if (frame == cut_frame)
            move_body(&stage.fake.bodies[0], vec(0, 0, 5), vec_all(0));
    }
    for (int i = 0; i < 3; i++)
        assert_between(worst_jolt(paths[i], CLIP_FRAMES), 0, 0.025);
    loop_destroy(loop);
    snapshot_free(&previous);
    fake_scene_free(&stage.fake);
}

TEST(a_loop_turns_things_back_whole_and_with_no_jolt)
{
    play_turning_loop(70, -1);
}

TEST(a_loop_makes_up_frames_before_the_start_or_a_cut)
{
    play_turning_loop(0, -1);
    play_turning_loop(10, -1);
    play_turning_loop(70, 69);
    play_turning_loop(70, 60);
}

TEST(a_blend_keeps_pins_in_place_and_free_bodies_above_the_floor)
{
    stage stage;
    snapshot own = {0};
    static pose_blend blend;
    const gel_pin pins[] = {{.particle = 0}, {.particle = 1}, {.particle = 4}, {.particle = 5}};
    for (uint32_t pinned = 0; pinned < 2; pinned++) {
        stage_init(&stage);
        gel_body_view *view = &stage.fake.bodies[0].view;
        view->pins = pins;
        view->pin_count = 4 * pinned;
        assert_true(snapshot_take(&own, &stage.picture, NULL));
        for (uint32_t p = 0; p < 8 && pinned; p++)
            ((gel_vec3 *)view->positions)[p].x += view->positions[p].y;
        move_body(&stage.fake.bodies[0], vec_all(0), vec(0, 0, pinned ? 0 : 90));
        blend = (pose_blend){0};
        pose_blend_advance(&blend, &own.picture, &stage.picture, 0.5f);
        pose_blend_apply(&blend, &own, &stage.picture);
        assert_near(own.bodies[0].view.bounds.low.y, 0, 1e-5);
        assert_near(own.bodies[0].view.bounds.high.y, pinned ? 1 : sqrt(2), 1e-3);
        assert_true(!pinned || vec_distance(particle_of(&own.scene, 5), view->positions[5]) < 1e-5f);
        fake_scene_free(&stage.fake);
    }
    snapshot_free(&own);
}

TEST(a_loop_fades_out_a_body_that_its_start_lacks)
{
    stage stage;
    snapshot previous = {0};
    stage_init(&stage);
    loop *loop = loop_create(0, 8);
    float fade = 0;
    for (int frame = 0; frame <= 8; frame++) {
        if (frame == 4)
            fake_scene_add(&stage.fake, mesh_square(2), GEL_MATERIAL_CLOTH, vec(2, 1, 0));
        assert_true(snapshot_take(&previous, &stage.picture, NULL));
        move_body(&stage.fake.bodies[0], vec(0.1f, 0, 0), vec_all(0));
        assert_true(!loop_needs_frame(loop, frame) ||
                    loop_add_frame(loop, frame, frame ? &previous.picture : NULL, &stage.picture, NULL));
        if (!loop_blends_frame(loop, frame))
            continue;
        exposure exposures[2] = {{.time = 1}};
        assert_true(loop_exposures(loop, exposures) > fade);
        fade = loop_exposures(loop, exposures);
        const scene *end = exposures[0].present->scene, *start = exposures[1].present->scene;
        assert_true(end->body_count == 2 && start->body_count == 1);
        assert_near(vec_distance(particle_of(end, 6), particle_of(start, 6)), 0, 1e-6);
    }
    assert_near(fade, 1, 0);
    loop_destroy(loop);
    snapshot_free(&previous);
    fake_scene_free(&stage.fake);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_snapshot_outlasts_its_scene),
        cmocka_unit_test(a_recording_repeats_a_picture_only_if_nothing_that_shows_has_changed),
        cmocka_unit_test(film_averages_in_linear_light_and_by_alpha),
        cmocka_unit_test(an_exposure_with_nothing_to_blur_is_the_present_picture),
        cmocka_unit_test(samples_spread_bodies_colliders_and_the_camera_evenly_over_the_shutter),
        cmocka_unit_test(the_lens_keeps_the_subjects_whole_plane_sharp),
        cmocka_unit_test(a_loop_turns_things_back_whole_and_with_no_jolt),
        cmocka_unit_test(a_loop_makes_up_frames_before_the_start_or_a_cut),
        cmocka_unit_test(a_blend_keeps_pins_in_place_and_free_bodies_above_the_floor),
        cmocka_unit_test(a_loop_fades_out_a_body_that_its_start_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
