/* The camera, picking, automatic quality and the panel of sliders. */

#include "base/vector.h"
#include "render/gl/auto_quality.h"
#include "render/hud/panel.h"
#include "render/scene/pick.h"
#include "render/shot/framing.h"
#include "tests/support/fake_bodies.h"
#include "tests/support/testing.h"
#include "util/text.h"

static float random_between(uint32_t *seed, float low, float high)
{
    *seed = *seed * 1664525 + 1013904223;
    return low + (high - low) * (float)(*seed >> 8) / (1 << 24);
}

static gel_box cube_at(gel_vec3 centre, float size)
{
    return box_widen((gel_box){centre, centre}, size / 2);
}

static void assert_in_sight(const projection *projection, gel_box box)
{
    for (int i = 0; i < 8; i++) {
        gel_vec3 corner = {i & 1 ? box.high.x : box.low.x, i & 2 ? box.high.y : box.low.y,
                           i & 4 ? box.high.z : box.low.z};
        float pixel[2];
        assert_true(project_point(projection, corner, pixel));
        assert_true(pixel[0] >= 0 && pixel[0] <= (float)projection->width && pixel[1] >= 0 &&
                    pixel[1] <= (float)projection->height);
    }
}

static void starts_with_the_body_at_the_centre_and_large(void **state)
{
    (void)state;
    camera_settings settings = view_defaults().camera;
    for (int portrait = 0; portrait < 2; portrait++) {
        camera camera = {0};
        camera_subject subject = {.bounds = cube_at(vec(3, 1, -2), 1), .floor = true};
        camera_advance(&camera, &settings, &subject);
        projection projection = camera_projection(&camera, &settings, portrait ? 300 : 600, portrait ? 600 : 300);
        float centre[2] = {0, 0};
        float top[2] = {0, 0};
        assert_true(project_point(&projection, vec(3, 1, -2), centre) &&
                    project_point(&projection, vec(3, 1.5f, -2), top));
        assert_near(centre[0], (float)projection.width / 2, 0.01);
        assert_near(centre[1], (float)projection.height / 2, 0.01);
        assert_true(centre[1] - top[1] > 45);
        assert_in_sight(&projection, subject.bounds);
    }
}

static void never_loses_a_thrown_body(void **state)
{
    (void)state;
    uint32_t seed = 1;
    for (int run = 0; run < 200; run++) {
        camera_settings settings = view_defaults().camera;
        settings.pitch = random_between(&seed, -CAMERA_MAX_PITCH, CAMERA_MAX_PITCH);
        settings.fov = random_between(&seed, CAMERA_MIN_FOV, 60);
        settings.turntable = run % 2 ? 90 : 0;
        settings.yaw = random_between(&seed, -180, 180);
        int width = (int)random_between(&seed, 50, 2000);
        float size = powf(10, random_between(&seed, -2, 2));
        gel_vec3 position = vec(0, size, 0);
        gel_vec3 step = vec_all(0);
        camera camera = {0};
        for (int frame = 0; frame < 200; frame++) {
            if (frame % 40 == 10)
                step = vec(random_between(&seed, -size, size), random_between(&seed, -size, size), size / 3);
            position = vec_add(position, step);
            camera_subject subject = {.bounds = cube_at(position, size),
                                      .floor = true,
                                      .grabbed = run % 3 == 0,
                                      .growth = run % 4 < 2 ? 0 : 1.2f};
            camera_advance(&camera, &settings, &subject);
            projection projection = camera_projection(&camera, &settings, width, 600);
            assert_in_sight(&projection, subject.bounds);
            assert_true(subject.grabbed || projection.radius < (subject.growth > 0 ? 7 : 6) * size);
        }
    }
}

/* The largest change in the eye's speed from one frame to the next, as a body leaps two metres aside. */
static float worst_jolt(uint32_t look_ahead)
{
    gel_box path[400];
    for (int i = 0; i < 400; i++)
        path[i] = cube_at(vec(clamp(0.2f * (float)(i - 150), 0, 2), 0.5f, 0), 1);
    camera_settings settings = view_defaults().camera;
    camera camera = {0};
    gel_vec3 eyes[250];
    float worst = 0;
    for (int i = 0; i < 250; i++) {
        camera_advance(&camera, &settings,
                       &(camera_subject){path[i], look_ahead ? &path[i + 1] : NULL, look_ahead, .floor = true});
        eyes[i] = camera_projection(&camera, &settings, 640, 480).eye;
        if (i > 1)
            worst = max_f(worst, vec_distance(vec_sub(eyes[i], eyes[i - 1]), vec_sub(eyes[i - 1], eyes[i - 2])));
    }
    return worst;
}

static void looking_ahead_takes_the_jolt_out(void **state)
{
    (void)state;
    assert_true(worst_jolt(CAMERA_LOOK_AHEAD) < 0.015f);
    assert_true(worst_jolt(0) > 5 * worst_jolt(CAMERA_LOOK_AHEAD));
}

static void holds_still_during_a_grab_and_with_follow_off(void **state)
{
    (void)state;
    camera_settings settings = view_defaults().camera;
    camera camera = {0};
    camera_snap(&camera, &(camera_subject){.bounds = cube_at(vec_all(0), 4)});
    gel_box framed = camera.framed;
    camera_advance(&camera, &settings, &(camera_subject){.bounds = cube_at(vec(1, 0, 0), 1), .grabbed = true});
    assert_memory_equal(&framed, &camera.framed, sizeof framed);
    settings.follow = false;
    settings.turntable = 30;
    for (int i = 0; i < GEL_FRAME_RATE; i++)
        camera_advance(&camera, &settings, &(camera_subject){.bounds = cube_at(vec(50, 0, 0), 1)});
    assert_memory_equal(&framed, &camera.framed, sizeof framed);
    assert_near(camera.turntable_angle, 30, 1e-3);
}

/* Lets a cube of this size fall from `height` to the floor, and returns how far the framing strays meanwhile. */
static float stray_during_fall(camera *camera, float height, float size)
{
    camera_settings settings = view_defaults().camera;
    gel_box start = camera->framed;
    float stray = 0;
    for (int frame = 0; frame < 200; frame++) {
        float time = (float)frame / GEL_FRAME_RATE, base = max_f(height - 4.9f * time * time, 0);
        camera_advance(camera, &settings,
                       &(camera_subject){cube_at(vec(0, base + size / 2, 0), size), .floor = true, .growth = 1.21f});
        stray =
            max_f(stray, vec_distance(start.low, camera->framed.low) + vec_distance(start.high, camera->framed.high));
    }
    return stray;
}

static void a_steady_camera_holds_through_resets_and_changes_of_size(void **state)
{
    (void)state;
    camera camera = {0};
    camera_snap(&camera, &(camera_subject){cube_at(vec(0, 1, 0), 1), .floor = true, .growth = 1.21f});
    const float sizes[] = {1, 1.1f, 1.21f, 0.6f};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_near(stray_during_fall(&camera, 0, sizes[i]), 0, 0.005);
        assert_true(camera_hold(&camera, cube_at(vec(0, 0.5f + sizes[i] / 2, 0), sizes[i])));
        assert_near(stray_during_fall(&camera, 0.5f, sizes[i]), 0, 0.005);
    }
    assert_true(stray_during_fall(&camera, 0, 0.1f) > 1);
    assert_false(camera_hold(&camera, cube_at(vec(0, 3, 0), 1)));
}

static void a_steady_camera_tracks_a_travelling_body_closely_and_smoothly(void **state)
{
    (void)state;
    gel_box path[500 + CAMERA_LOOK_AHEAD];
    for (size_t i = 0; i < COUNT_OF(path); i++)
        path[i] = cube_at(vec(clamp(0.025f * ((float)i - 130), 0, 6), 0.5f, 0), 1);
    camera_settings settings = view_defaults().camera;
    camera camera = {0};
    float last_x = 0, last_step = 0;
    for (int i = 0; i < 500; i++) {
        camera_advance(&camera, &settings, &(camera_subject){path[i], &path[i + 1], CAMERA_LOOK_AHEAD, .growth = 1});
        float x = box_centre(camera.framed).x;
        assert_between(box_extent(camera.framed).x, 0.99, 1.9);
        assert_near(x, box_centre(path[i]).x, 0.4);
        assert_near(x - last_x, last_step, 0.002);
        last_step = x - last_x;
        last_x = x;
    }
}

static void a_reset_body_that_stays_half_out_of_view_is_framed_gently(void **state)
{
    (void)state;
    camera_settings settings = view_defaults().camera;
    camera camera = {0};
    camera_snap(&camera, &(camera_subject){cube_at(vec_all(0), 1), .growth = 1});
    camera_subject raised = {cube_at(vec(0, 0.5f, 0), 1), .growth = 1};
    assert_true(camera_hold(&camera, raised.bounds));
    for (int frame = 0; frame < 150; frame++) {
        float top = camera.framed.high.y;
        camera_advance(&camera, &settings, &raised);
        assert_between(camera.framed.high.y - top, 0, frame < 25 ? 0 : 0.03);
    }
    assert_near(camera.framed.high.y, 1, 0.01);
}

static void stands_nearer_to_a_row_but_steadily_on_a_turntable(void **state)
{
    (void)state;
    camera_settings settings = view_defaults().camera;
    camera_subject row = {.bounds = {{-2, 0, -0.5f}, {2, 1, 0.5f}}};
    camera camera = {0};
    float distances[3];
    for (int i = 0; i < 3; i++) {
        for (int frame = 0; frame < 70; frame++)
            camera_advance(&camera, &settings, &row);
        projection projection = camera_projection(&camera, &settings, 1600, 600);
        assert_in_sight(&projection, row.bounds);
        distances[i] = vec_distance(projection.eye, projection.target);
        settings.turntable = 40;
    }
    assert_true(distances[0] < 0.85f * distances[1]);
    assert_near(distances[1], distances[2], 1e-4);
}

static void the_mouse_pans_by_its_pixels_and_stays_in_limits(void **state)
{
    (void)state;
    camera_settings settings = view_defaults().camera;
    camera camera = {true, cube_at(vec_all(0), 1), .turntable_angle = 0};
    projection projection = camera_projection(&camera, &settings, 800, 600);
    camera_pan(&settings, &projection, 30, -20);
    projection = camera_projection(&camera, &settings, 800, 600);
    float pixel[2];
    assert_true(project_point(&projection, vec_all(0), pixel));
    assert_near(pixel[0], 430, 0.01);
    assert_near(pixel[1], 280, 0.01);

    camera_orbit(&settings, &projection, 1e4f, 1e4f);
    camera_zoom(&settings, 1000);
    assert_true(settings.pitch == CAMERA_MAX_PITCH && fabsf(settings.yaw) <= 180 && settings.zoom == CAMERA_MAX_ZOOM);
}

static gel_box framed_with(const gel_obstacle_view *obstacle, bool hidden, obstacle_log *log)
{
    scene_body body = {.view.bounds = cube_at(vec(0, 0.5f, 0), 1)};
    collider_look look = {.hidden = hidden};
    scene scene = {.bodies = &body,
                   .body_count = 1,
                   .obstacles = obstacle,
                   .obstacle_looks = &look,
                   .obstacle_count = 1,
                   .floor = true};
    obstacle_log_add(log, &scene);
    camera_subject subject = framing_subject(&scene, log);
    camera camera = {0};
    camera_snap(&camera, &subject);
    return camera.framed;
}

static void frames_a_bowl_but_not_a_vast_or_hidden_collider(void **state)
{
    (void)state;
    obstacle_log log = {0};
    gel_obstacle_view obstacle = {.bounds = cube_at(vec_all(0), 3)};
    gel_box expected = {{-1.5f, 0, -1.5f}, {1.5f, 1.5f, 1.5f}}, framed = framed_with(&obstacle, false, &log);
    assert_memory_equal(&framed, &expected, sizeof framed);
    assert_near(box_longest(framed_with(&obstacle, true, &log)), 1, 1e-6);
    obstacle.bounds = (gel_box){{-4, 0, -4}, {4, 0.2f, 4}};
    assert_between(box_longest(framed_with(&obstacle, false, &log)), 1, 1.4);
    obstacle_log_free(&log);
}

static void a_moving_collider_does_not_move_the_framing(void **state)
{
    (void)state;
    obstacle_log log = {0};
    gel_obstacle_view plate = fake_obstacle(GEL_OBSTACLE_BOX, vec(-1.5f, 2, -1.5f), vec(1.5f, 2.2f, 1.5f));
    framed_with(&plate, false, &log);
    for (int step = 9; step >= 0; step--) {
        gel_obstacle_view lowered =
            fake_obstacle(GEL_OBSTACLE_BOX, vec_sub(plate.bounds.low, vec(0, 0.1f * (float)step, 0)),
                          vec_sub(plate.bounds.high, vec(0, 0.1f * (float)step, 0)));
        gel_box framed = framed_with(&lowered, false, &log);
        assert_near(framed.low.y, 0, 0);
        assert_near(framed.high.y, 1.2, 1e-6);
    }
    obstacle_log_free(&log);
}

static gel_vec3 blow_scrap_away(gel_vec3 p)
{
    return vec(p.x > 0.1f ? p.x + 40 : p.x, p.y, p.z);
}

static void stays_with_the_pinned_part_of_a_torn_sheet(void **state)
{
    (void)state;
    fake_scene fake;
    fake_scene_init(&fake);
    const char *halves = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 2 0 0\nv 3 0 0\nv 2 1 0\nf 1 2 3\nf 4 5 6\n";
    gel_body_view *view = &fake_scene_add(&fake, mesh_from_text(halves, NULL), GEL_MATERIAL_CLOTH, vec_all(0))->view;
    view->can_tear = true;
    fake_scene_bend(&fake, blow_scrap_away);
    assert_true(scene_bounds(&fake.scene).high.x > 40);
    view->pins = &(gel_pin){0};
    view->pin_count = 1;
    assert_true(scene_bounds(&fake.scene).high.x < 0);
    fake_scene_free(&fake);
}

static void follows_a_sheet_when_nearly_all_of_it_has_torn_off(void **state)
{
    (void)state;
    /* Of 10 separate triangles the pinned one is a tenth, and of 30 it is under the twentieth that counts. */
    for (int triangles = 10; triangles <= 30; triangles += 20) {
        char obj[2048] = "";
        for (int i = 0; i < triangles; i++)
            text_append(obj, sizeof obj, "v %d 0 0\nv %d 0 0\nv %d 1 0\nf -3 -2 -1\n", 2 * i, 2 * i + 1, 2 * i);
        fake_scene fake;
        fake_scene_init(&fake);
        gel_body_view *view = &fake_scene_add(&fake, mesh_from_text(obj, NULL), GEL_MATERIAL_CLOTH, vec_all(0))->view;
        view->can_tear = true;
        view->pins = &(gel_pin){0};
        view->pin_count = 1;
        for (uint32_t p = 3; p < view->mesh->particle_count; p++)
            ((gel_vec3 *)view->positions)[p].x += 40;
        view->bounds.high.x += 40;
        assert_int_equal(scene_bounds(&fake.scene).high.x > 40, triangles == 30);
        fake_scene_free(&fake);
    }
}

static void picks_the_nearer_body_and_drags_without_a_jump(void **state)
{
    (void)state;
    fake_scene fake;
    fake_scene_init(&fake);
    fake_scene_add(&fake, mesh_from_text(CUBE_VERTICES CUBE_FACES, NULL), GEL_MATERIAL_JELLY, vec(0, 0, -2));
    fake_scene_add(&fake, mesh_from_text(CUBE_VERTICES CUBE_FACES, NULL), GEL_MATERIAL_JELLY, vec(0, 0, 0));
    /* The nearest is neither the first nor the last. */
    fake_scene_add(&fake, mesh_from_text(CUBE_VERTICES CUBE_FACES, NULL), GEL_MATERIAL_JELLY, vec(0, 0, -1.01f));
    fake.view.camera.yaw = fake.view.camera.pitch = 0;
    projection projection = camera_projection(&fake.camera, &fake.view.camera, 400, 300);
    float at[2];
    pick pick;
    assert_true(project_point(&projection, vec(0.2f, 0.7f, 0.5f), at));
    assert_true(pick_body(&fake.scene, &projection, at[0], at[1], &pick));
    assert_true(pick.body == 2 && pick.index == 1 && pick.particle == 6);
    assert_true(vec_distance(pick.hit_point, vec(0.2f, 0.7f, 0.5f)) < 1e-4f);
    assert_true(vec_distance(pick_drag(&pick, &projection, at[0], at[1]), vec(0.5f, 1, 0.5f)) < 1e-4f);
    assert_true(project_point(&projection, vec(-0.8f, 0.7f, 0.5f), at));
    assert_true(vec_distance(pick_drag(&pick, &projection, at[0], at[1]), vec(-0.5f, 1, 0.5f)) < 1e-4f);
    assert_false(pick_body(&fake.scene, &projection, 2, 2, &pick));
    fake_scene_free(&fake);
}

/* The point of an obstacle that is picked by aiming at `aim`, or one far away. */
static gel_vec3 picked_point(const fake_scene *fake, gel_vec3 aim)
{
    projection projection = camera_projection(&fake->camera, &fake->view.camera, 400, 300);
    float at[2];
    pick pick;
    assert_true(project_point(&projection, aim, at));
    return pick_obstacle(&fake->scene, &projection, at[0], at[1], &pick) ? pick.hit_point : vec_all(99);
}

static void picks_an_obstacle_where_it_is_drawn(void **state)
{
    (void)state;
    fake_scene fake;
    fake_scene_init(&fake);
    gel_obstacle_view obstacle = fake_obstacle(GEL_OBSTACLE_CYLINDER, vec(-0.5f, -0.25f, -1), vec(0.5f, 0.75f, 1));
    obstacle.transform.rotation = gel_quat_from_angles(vec(0, 90, 0));
    collider_look look = {0};
    fake.scene.obstacles = &obstacle;
    fake.scene.obstacle_looks = &look;
    fake.scene.obstacle_count = 1;
    fake.scene.floor = true;
    fake_scene_frame(&fake);
    const gel_vec3 wall = {0.8f, 0.55f, 0.4f}, cap = {1, 0.3f, 0.1f};
    assert_true(vec_distance(picked_point(&fake, wall), wall) < 1e-3f);
    assert_true(vec_distance(picked_point(&fake, cap), cap) < 1e-3f);
    assert_true(picked_point(&fake, vec(1, 0.74f, -0.49f)).x == 99);
    assert_true(picked_point(&fake, vec(1, -0.1f, 0)).x == 99);
    look.hidden = true;
    assert_true(picked_point(&fake, wall).x == 99);
    fake_scene_free(&fake);
}

static void picks_a_line_from_a_few_pixels_away(void **state)
{
    (void)state;
    fake_scene fake;
    fake_scene_init(&fake);
    fake_scene_add(&fake, mesh_from_text("v 0 0 0\nv 1 0 0\nl 1 2\n", NULL), GEL_MATERIAL_CLASSIC, vec(0, 1, 0));
    projection projection = camera_projection(&fake.camera, &fake.view.camera, 400, 300);
    float at[2];
    pick pick;
    assert_true(project_point(&projection, vec(0.3f, 1, 0), at));
    assert_true(pick_body(&fake.scene, &projection, at[0], at[1] + 3, &pick));
    assert_int_equal(pick.particle, 1);
    assert_false(pick_body(&fake.scene, &projection, at[0], at[1] + 12, &pick));
    fake_scene_free(&fake);
}

/* Where automatic quality settles, given each quality's cost; each change begins with a frame spent compiling. */
static quality settled_quality(double low, double medium, double high, int *changes)
{
    auto_quality auto_quality = auto_quality_start();
    quality last = QUALITY_AUTO;
    *changes = -1;
    for (int frame = 0; frame < 1000; frame++) {
        double cost = auto_quality.quality == QUALITY_LOW      ? low
                      : auto_quality.quality == QUALITY_MEDIUM ? medium
                                                               : high;
        bool fresh = auto_quality.quality != last;
        *changes += fresh;
        last = auto_quality.quality;
        auto_quality_report(&auto_quality, fresh || frame % 97 == 96 ? 0.4 : cost);
    }
    return auto_quality.quality;
}

static void automatic_quality_settles_on_the_best_that_keeps_up(void **state)
{
    (void)state;
    int changes = 0;
    assert_int_equal(settled_quality(0.001, 0.005, 0.009, &changes), QUALITY_HIGH);
    assert_int_equal(changes, 2);
    assert_int_equal(settled_quality(0.008, 0.08, 0.1, &changes), QUALITY_LOW);
    assert_int_equal(changes, 0);
    assert_int_equal(settled_quality(0.001, 0.05, 0.1, &changes), QUALITY_LOW);
    assert_int_equal(changes, 2);
}

static quality after_frames(auto_quality *auto_quality, int frames, double seconds)
{
    for (int i = 0; i < frames; i++)
        auto_quality_report(auto_quality, seconds);
    return auto_quality->quality;
}

static void automatic_quality_steps_at_the_documented_times(void **state)
{
    (void)state;
    auto_quality automatic = auto_quality_start();
    assert_int_equal(after_frames(&automatic, 50, 0.0041), QUALITY_LOW);
    assert_int_equal(after_frames(&automatic, 4, 0.0039), QUALITY_MEDIUM);
    assert_int_equal(after_frames(&automatic, 50, 0.0081), QUALITY_MEDIUM);
    assert_int_equal(after_frames(&automatic, 4, 0.0079), QUALITY_HIGH);
    assert_int_equal(after_frames(&automatic, 50, 0.0129), QUALITY_HIGH);
    assert_int_equal(after_frames(&automatic, 5, 0.0131), QUALITY_HIGH);
    assert_int_equal(after_frames(&automatic, 1, 0.0131), QUALITY_MEDIUM);
    assert_int_equal(after_frames(&automatic, 50, 0.001), QUALITY_MEDIUM);
}

static void sliders_answer_the_mouse_at_any_size(void **state)
{
    (void)state;
    panel panel = {{{"stiffness", "Pa", 1e5, 1e3, 1e7, true, false},
                    {"gravity", NULL, 5, 0, 20, false, false},
                    {"pins", NULL, 1, 1, 100, false, true}},
                   6,
                   PANEL_NO_SLIDER};
    const screen screens[] = {{1280, 720, 1}, {3840, 2160, 2}, {320, 240, 2}, {240, 640, 0}};
    for (const screen *s = screens; s < screens + 4; s++) {
        rect bounds = panel_bounds(&panel, *s);
        assert_true(bounds.x >= 0 && bounds.x + bounds.width <= (float)s->width &&
                    bounds.y + bounds.height <= (float)s->height);
        assert_true(panel_covers(&panel, *s, bounds.x + 1, bounds.y + 1));
        assert_false(panel_covers(&panel, *s, bounds.x - 1, bounds.y + 20));
        assert_int_equal(panel_hit(&panel, *s, bounds.x + 20, bounds.y + bounds.height + 1), PANEL_NO_SLIDER);
        for (int i = 0; i < 3; i++) {
            rect track = panel_track(&panel, *s, i);
            assert_int_equal(panel_hit(&panel, *s, track.x + 1, track.y), i);
            assert_true(panel_value(&panel, *s, i, -1e6f) == panel.sliders[i].low);
            assert_true(panel_value(&panel, *s, i, 1e6f) == panel.sliders[i].high);
            const double at_a_third[] = {21500, 6.7, 34};
            assert_true(panel_value(&panel, *s, i, track.x + track.width / 3) == at_a_third[i]);
        }
    }
    assert_near(slider_fraction(&panel.sliders[0]), 0.5, 1e-6);
    assert_near(slider_fraction(&panel.sliders[1]), 0.25, 1e-6);
    assert_true(screen_unit((screen){2560, 1440, 2}) == 2 * screen_unit((screen){1280, 720, 1}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(starts_with_the_body_at_the_centre_and_large),
        cmocka_unit_test(never_loses_a_thrown_body),
        cmocka_unit_test(looking_ahead_takes_the_jolt_out),
        cmocka_unit_test(holds_still_during_a_grab_and_with_follow_off),
        cmocka_unit_test(a_steady_camera_holds_through_resets_and_changes_of_size),
        cmocka_unit_test(a_steady_camera_tracks_a_travelling_body_closely_and_smoothly),
        cmocka_unit_test(a_reset_body_that_stays_half_out_of_view_is_framed_gently),
        cmocka_unit_test(stands_nearer_to_a_row_but_steadily_on_a_turntable),
        cmocka_unit_test(the_mouse_pans_by_its_pixels_and_stays_in_limits),
        cmocka_unit_test(frames_a_bowl_but_not_a_vast_or_hidden_collider),
        cmocka_unit_test(a_moving_collider_does_not_move_the_framing),
        cmocka_unit_test(stays_with_the_pinned_part_of_a_torn_sheet),
        cmocka_unit_test(follows_a_sheet_when_nearly_all_of_it_has_torn_off),
        cmocka_unit_test(picks_the_nearer_body_and_drags_without_a_jump),
        cmocka_unit_test(picks_an_obstacle_where_it_is_drawn),
        cmocka_unit_test(picks_a_line_from_a_few_pixels_away),
        cmocka_unit_test(automatic_quality_settles_on_the_best_that_keeps_up),
        cmocka_unit_test(automatic_quality_steps_at_the_documented_times),
        cmocka_unit_test(sliders_answer_the_mouse_at_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
