/* What each material does, on awkward models. */
#include "tests/support/testing.h"

#include <string.h>

#include "base/vector.h"
#include "tests/support/lib_scenes.h"

static gel_body_def coarse(gel_material material)
{
    gel_body_def def = scene_material(material);
    def.detail = 8;
    def.self_collision = 0;
    return def;
}

static double height_of(scene where)
{
    return box_extent(scene_view(where)->bounds).y;
}

/* Kind 0 is a plain cube. The others have no lid, are inside out, overlap, or are a soup of unwelded faces. */
static const gel_mesh *awkward(uint32_t kind)
{
    mesh_builder parts = {0};
    uint32_t n = kind ? 3 : 1;
    mesh_builder_box(&parts, vec_all(0), (uint32_t[]){n, n, n}, 1);
    if (kind == 1)
        parts.face_count -= n * n;
    if (kind == 3)
        mesh_builder_box(&parts, vec(1.3f, 0, 0.7f), (uint32_t[]){3, 2, 3}, 1);
    for (uint32_t i = 0, seed = 1; i < parts.vertex_count; i++) {
        parts.vertices[i].x *= kind == 2 ? -1.0f : 1.0f;
        parts.vertices[i].z += kind == 4 ? 0.001f * scene_random(&seed) : 0;
    }
    return mesh_builder_finish(&parts);
}

TEST(any_model_lands_and_stands_as_jelly)
{
    for (uint32_t kind = 0; kind < 5; kind++) {
        gel_body_def def = coarse(GEL_MATERIAL_AUTO);
        scene model = scene_start(NULL, NULL, awkward(kind), &def);
        assert_int_equal(scene_view(model)->material, GEL_MATERIAL_JELLY);
        assert_int_equal(scene_view(model)->notices, GEL_NOTICE_COARSE);
        double height = height_of(model);
        scene_step(model, 400);
        assert_between(scene_view(model)->bounds.low.y, -1e-4, 0.005);
        assert_between(scene_shape_error(model), 0, 0.05);
        assert_between(height_of(model) / height, 0.85, 1.02);
        gel_world_destroy(model.world);
    }
}

TEST(a_dense_model_follows_its_skin_with_its_normals)
{
    gel_world_def world = scene_void();
    gel_body_def def = coarse(GEL_MATERIAL_JELLY);
    def.inflate = 2;
    scene ball = scene_start(NULL, &world, mesh_ball(64, 0), &def);
    scene_step(ball, 90);
    const gel_body_view *view = gel_body_look(ball.world, ball.body, GEL_VIEW_NORMALS);
    assert_true(view->skin_particle_count < view->mesh->particle_count / 20);
    gel_vec3 centre = scene_centre(ball);
    for (uint32_t i = 0; i < view->mesh->particle_count; i++) {
        assert_between(vec_distance(view->positions[i], centre), 0.61, 0.65);
        assert_between(vec_dot(view->normals[i], vec_unit(vec_sub(view->positions[i], centre))), 0.99, 1.001);
    }
    gel_world_destroy(ball.world);
}

TEST(inflate_reaches_its_volume_on_every_material_and_comes_back)
{
    const float levels[] = {2, 8, 0.3f};
    gel_world_def world = scene_void();
    world.damping = GEL_AUTO;
    for (uint32_t i = 0; i < 3 * GEL_MATERIAL_COUNT; i++) {
        gel_body_def def = coarse((gel_material)(i / 3));
        def.inflate = levels[i % 3];
        scene box = scene_start(NULL, &world, mesh_box(8, 5, 6, 0.125f), &def);
        scene_pin(box, GEL_PINS_NONE);
        double rest = gel_world_measure(box.world)->volume;
        scene_step(box, 75);
        assert_between(gel_world_measure(box.world)->volume / rest / def.inflate, 0.9, 1.1);
        assert_between(vec_distance(scene_centre(box), vec(0, 0.8125f, 0)), 0, 0.05);
        def.inflate = 1;
        MUST(gel_body_set_def(box.world, box.body, &def, &error));
        scene_step(box, 100);
        if (def.material == GEL_MATERIAL_JELLY || def.material == GEL_MATERIAL_RUBBER)
            assert_between(scene_shape_error(box), 0, 0.01);
        if (def.material != GEL_MATERIAL_CLASSIC &&
            def.material != GEL_MATERIAL_CLOTH) /* those have no volume to keep */
            assert_between(gel_world_measure(box.world)->volume / rest, 0.95, 1.05);
        gel_world_destroy(box.world);
    }
}

TEST(an_inflated_slab_plumps_up)
{
    gel_world_def world = scene_void();
    gel_body_def def = coarse(GEL_MATERIAL_JELLY);
    def.inflate = 3;
    scene slab = scene_start(NULL, &world, mesh_box(8, 2, 8, 0.125f), &def);
    scene_step(slab, 90);
    gel_vec3 extent = box_extent(scene_view(slab)->bounds);
    assert_between(extent.y / extent.x / 0.25, 1.6, 2.2);
    gel_world_destroy(slab.world);
}

TEST(a_flat_sheet_held_by_its_rim_puffs_up)
{
    for (gel_material material = GEL_MATERIAL_CLASSIC; material < GEL_MATERIAL_COUNT; material++) {
        gel_body_def def = coarse(material);
        def.inflate = 3;
        scene sheet = scene_start(NULL, NULL, mesh_sheet(13), &def);
        scene_pin(sheet, GEL_PINS_RIM);
        scene_step(sheet, 90);
        assert_between(gel_world_measure(sheet.world)->volume, 0.05, 0.07);
        assert_between(scene_view(sheet)->bounds.high.y, 0.58, 0.7);
        gel_world_destroy(sheet.world);
    }
}

static double error_after_squash(gel_material material, float fraction)
{
    gel_body_def def = coarse(material);
    def.base.y = 0;
    def.young = material == GEL_MATERIAL_JELLY ? 4e5f : GEL_AUTO; /* so that sag hides no dent */
    scene ball = scene_start(NULL, NULL, mesh_ball(8, 0), &def);
    MUST(gel_body_squash(ball.world, ball.body, fraction, &error));
    scene_step(ball, 55);
    assert_true(scene_view(ball)->squashing);
    assert_between(height_of(ball), 0.8 * fraction, 1.05 * fraction);
    scene_step(ball, 65);
    assert_false(scene_view(ball)->squashing);
    scene_step(ball, 150);
    double error = scene_shape_error(ball);
    gel_world_destroy(ball.world);
    return error;
}

TEST(jelly_recovers_from_any_squash_and_clay_keeps_it)
{
    assert_between(error_after_squash(GEL_MATERIAL_JELLY, 0.3f), 0, 0.02);
    assert_between(error_after_squash(GEL_MATERIAL_JELLY, 0.01f), 0, 0.02);
    assert_between(error_after_squash(GEL_MATERIAL_CLAY, 0.3f), 0.15, 1);
}

static double rebound_of(gel_material material, float cling)
{
    gel_body_def def = coarse(material);
    def.cling = cling;
    scene ball = scene_start(NULL, NULL, mesh_ball(6, 0), &def);
    scene_step(ball, 22);
    double highest = 0;
    for (uint32_t frame = 0; frame < 30; frame++) {
        scene_step(ball, 1);
        highest = fmax(highest, scene_view(ball)->bounds.low.y);
    }
    gel_world_destroy(ball.world);
    return highest / 0.5;
}

TEST(rubber_bounces_and_cling_keeps_jelly_and_clay_down)
{
    assert_between(rebound_of(GEL_MATERIAL_RUBBER, GEL_AUTO), 0.5, 1);
    assert_between(rebound_of(GEL_MATERIAL_JELLY, 0), 0.3, 1);
    assert_between(rebound_of(GEL_MATERIAL_JELLY, GEL_AUTO), 0, 0.1);
    assert_between(rebound_of(GEL_MATERIAL_CLAY, GEL_AUTO), 0, 0.02);
}

/* Two bars one cell apart, perhaps joined at one end, with the first held. Returns how far the other's tip drops. */
static double drop_of_second_bar(bool joined)
{
    mesh_builder parts = {0};
    mesh_builder_box(&parts, vec(0, 0, 0), (uint32_t[]){16, 2, 2}, 0.0625f);
    mesh_builder_box(&parts, vec(0, 0, 0.1875f), (uint32_t[]){16, 2, 2}, 0.0625f);
    if (joined)
        mesh_builder_box(&parts, vec(0, 0, 0.12f), (uint32_t[]){2, 2, 2}, 0.06f);
    gel_world_def world = gel_default_world_def();
    world.floor = false;
    scene bars = scene_start(NULL, &world, mesh_builder_finish(&parts), NULL);
    gel_pins_def pins = gel_default_pins_def(GEL_PINS_BOX);
    pins.high[0] = pins.high[1] = 1;
    pins.high[2] = 0.125;
    MUST(gel_body_set_pins(bars.world, bars.body, &pins, &error));
    scene_step(bars, 60);
    double drop = 0.5 - scene_view(bars)->bounds.low.y;
    gel_world_destroy(bars.world);
    return drop;
}

TEST(limbs_and_parts_in_neighbouring_cells_move_apart)
{
    assert_between(drop_of_second_bar(true), 0.1, 1.2);
    assert_between(drop_of_second_bar(false), 3.3, 4.9);
}

TEST(a_small_loose_detail_stays_on)
{
    mesh_builder parts = {0};
    mesh_builder_box(&parts, vec(0, 0, 0), (uint32_t[]){4, 4, 4}, 0.2f);
    mesh_builder_box(&parts, vec(0.87f, 0.5f, 0.3f), (uint32_t[]){2, 2, 2}, 0.065f);
    scene head = scene_start(NULL, NULL, mesh_builder_finish(&parts), NULL);
    scene_step(head, 120);
    assert_between(scene_shape_error(head), 0, 0.03);
    gel_world_destroy(head.world);
}

static double motion_under_modes(gel_material material, uint32_t mode, uint32_t pin_step)
{
    gel_world_def world = scene_void();
    world.damping = GEL_AUTO;
    gel_body_def def = coarse(material);
    def.jiggle = mode == 0;
    def.puff = mode == 1;
    def.experiment = mode == 2;
    scene ball = scene_start(NULL, &world, mesh_ball(8, 0.2f), &def);
    gel_pins_def pins = gel_default_pins_def(GEL_PINS_AVERAGE);
    pins.step = pin_step;
    MUST(gel_body_set_pins(ball.world, ball.body, &pins, &error));
    double worst = 0;
    for (uint32_t i = 0; i < 8; i++) {
        scene_step(ball, 5);
        worst = fmax(worst, scene_shape_error(ball));
    }
    gel_world_destroy(ball.world);
    return worst;
}

TEST(every_mode_shows_on_every_material_and_pins_calm_it)
{
    for (uint32_t i = 0; i < 3 * GEL_MATERIAL_COUNT; i++) /* a twist wrings a ball of cloth right out */
        assert_between(motion_under_modes((gel_material)(i / 3), i % 3, 100), 0.006,
                       i / 3 == GEL_MATERIAL_CLOTH ? 0.7 : 0.3);
    assert_true(motion_under_modes(GEL_MATERIAL_JELLY, 0, 3) < motion_under_modes(GEL_MATERIAL_JELLY, 0, 100) / 2);
}

static void pin_average(scene where, uint32_t step)
{
    gel_pins_def pins = gel_default_pins_def(GEL_PINS_AVERAGE);
    pins.step = step;
    MUST(gel_body_set_pins(where.world, where.body, &pins, &error));
}

static scene jiggling_ball(gel_material material, float jitter, uint32_t pin_step)
{
    gel_world_def world = scene_void();
    world.damping = GEL_AUTO;
    gel_body_def def = coarse(material);
    def.jiggle = true;
    scene ball = scene_start(NULL, &world, mesh_ball(16, jitter), &def);
    pin_average(ball, pin_step);
    return ball;
}

static void stop_jiggling(scene where)
{
    gel_body_def def = scene_def(where);
    def.jiggle = false;
    MUST(gel_body_set_def(where.world, where.body, &def, &error));
    scene_step(where, 30);
}

/* The RMS distance of the particles from where they were ten frames before, and the sharpest turn of the normal along
 * an edge, as a cosine. */
static double quiver_of(scene ball, double *least_cosine)
{
    size_t count = scene_view(ball)->mesh->particle_count;
    gel_vec3 *before = test_malloc(count * sizeof *before);
    double sum = 0;
    scene_step(ball, 20);
    for (uint32_t look = 0; look < 6; look++) {
        memcpy(before, scene_view(ball)->positions, count * sizeof *before);
        scene_step(ball, 10);
        const gel_body_view *view = gel_body_look(ball.world, ball.body, GEL_VIEW_NORMALS);
        for (size_t i = 0; i < count; i++)
            sum += vec_distance_squared(before[i], view->positions[i]);
        const uint32_t *edges = view->mesh->edges;
        for (size_t i = 0; i < view->mesh->edge_count; i++)
            *least_cosine = fmin(*least_cosine, vec_dot(view->normals[edges[2 * i]], view->normals[edges[2 * i + 1]]));
    }
    test_free(before);
    return sqrt(sum / (6 * (double)count));
}

TEST(jiggle_is_a_smooth_quiver_that_grows_with_the_gaps_between_average_pins)
{
    const gel_material materials[] = {GEL_MATERIAL_CLASSIC, GEL_MATERIAL_CLASSIC, GEL_MATERIAL_JELLY};
    const uint32_t steps[] = {3, 11, 47};
    for (uint32_t kind = 0; kind < 3; kind++) {
        double least = 0.003, least_cosine = 1;
        for (uint32_t i = 0; i < 3; i++) {
            scene ball = jiggling_ball(materials[kind], kind == 0 ? 0.2f : 0, steps[i]);
            double quiver = quiver_of(ball, &least_cosine);
            assert_between(quiver, least, 0.1);
            least = 1.5 * quiver;
            gel_world_destroy(ball.world);
        }
        assert_between(least_cosine, 0.5, 1);
    }
}

TEST(a_quiver_leaves_no_trace_in_the_shape_or_in_new_pins)
{
    scene ball = jiggling_ball(GEL_MATERIAL_CLASSIC, 0, 29);
    for (uint32_t step = 30; step < 34; step++) {
        scene_step(ball, 25);
        pin_average(ball, step);
    }
    scene_step(ball, 25);
    assert_between(scene_shape_error(ball), 0.01, 0.1);
    gel_body_def def = coarse(GEL_MATERIAL_CLOTH);
    def.jiggle = true;
    MUST(gel_body_set_def(ball.world, ball.body, &def, &error));
    scene_step(ball, 25);
    stop_jiggling(ball);
    assert_between(scene_shape_error(ball), 0, 1e-3);
    gel_world_destroy(ball.world);
}

TEST(a_snapshot_keeps_a_quiver)
{
    scene ball = jiggling_ball(GEL_MATERIAL_CLASSIC, 0, 29);
    scene_step(ball, 25);
    assert_true(scene_rewinds(ball, 5));
    stop_jiggling(ball);
    assert_between(scene_shape_error(ball), 0, 1e-3);
    gel_world_destroy(ball.world);
}

/* m in five seconds. */
static double roll_of_balloon(float slope, float kick)
{
    gel_world_def world = gel_default_world_def();
    world.gravity.x = -slope * world.gravity.y;
    gel_body_def def = scene_material(GEL_MATERIAL_BALLOON);
    def.base.y = 0;
    def.inflate = 1.5f;
    scene ball = scene_start(NULL, &world, mesh_bundled("sphere"), &def);
    MUST(gel_world_kick(ball.world, vec(kick, 0, 0), &error));
    scene_step(ball, 300);
    gel_vec3 centre = scene_centre(ball);
    gel_world_destroy(ball.world);
    return hypotf(centre.x, centre.z);
}

TEST(a_balloon_stays_put_on_the_level_and_rolls_if_it_has_cause)
{
    assert_between(roll_of_balloon(0, 0), 0, 0.02);
    assert_between(roll_of_balloon(0.1f, 0), 1, 3);
    assert_between(roll_of_balloon(0, 2), 0.6, 1.5);
}

/* Gas alone cannot stretch so narrow a skin. */
TEST(a_thin_rod_inflates_in_full)
{
    for (gel_material material = GEL_MATERIAL_CLAY; material <= GEL_MATERIAL_BALLOON; material++) {
        gel_body_def def = scene_material(material);
        def.inflate = 8;
        scene rod = scene_start(NULL, NULL, mesh_box(24, 1, 1, 0.04f), &def);
        double rest = gel_world_measure(rod.world)->volume;
        scene_step(rod, 150);
        assert_between(gel_world_measure(rod.world)->volume / rest, 7.7, 8.3);
        gel_world_destroy(rod.world);
    }
}

TEST(a_lone_face_takes_no_gas)
{
    gel_world_def world = scene_void();
    for (gel_material material = 0; material < GEL_MATERIAL_COUNT; material++) {
        mesh_builder parts = {0};
        mesh_builder_face(&parts, (gel_vec3[]){{0, 0.1f, 0}, {1, 0.3f, 0.2f}, {0.4f, 0.7f, 0.9f}}, 3);
        gel_body_def def = coarse(material);
        def.inflate = 3;
        scene face = scene_start(NULL, &world, mesh_builder_finish(&parts), &def);
        scene_pin(face, GEL_PINS_NONE);
        scene_step(face, 20);
        assert_between(scene_shape_error(face), 0, 0.1);
        assert_between(scene_centre(face).y, 0, 1.5);
        assert_between(gel_world_measure(face.world)->kinetic, 0, 1);
        gel_world_destroy(face.world);
    }
}

TEST(changing_material_keeps_the_pose_and_a_collapsed_shell_stands_up_again)
{
    gel_body_def def = coarse(GEL_MATERIAL_JELLY);
    scene ball = scene_start(NULL, NULL, mesh_ball(8, 0), &def);
    size_t count = scene_view(ball)->mesh->particle_count;
    gel_vec3 *before = test_malloc(count * sizeof *before);
    scene_step(ball, 22);
    for (uint32_t i = 1; i <= GEL_MATERIAL_COUNT; i++) {
        memcpy(before, scene_view(ball)->positions, count * sizeof *before);
        def.material = (gel_material)((GEL_MATERIAL_JELLY + i) % GEL_MATERIAL_COUNT);
        MUST(gel_body_set_def(ball.world, ball.body, &def, &error));
        assert_int_equal(scene_view(ball)->pin_count, 0);
        assert_int_equal(scene_view(ball)->can_tear,
                         def.material == GEL_MATERIAL_CLOTH || def.material == GEL_MATERIAL_BALLOON);
        /* The last pose is crumpled more finely than a skin can follow. */
        for (size_t k = 0; k < count; k++)
            assert_between(vec_distance(before[k], scene_view(ball)->positions[k]), 0,
                           i < GEL_MATERIAL_COUNT ? 0.08 : 0.2);
        for (uint32_t frame = 0; frame < 100; frame++) {
            scene_step(ball, 1);
            assert_between(scene_view(ball)->bounds.high.y, 0, 1.6);
        }
        if (def.material == GEL_MATERIAL_CLASSIC)
            assert_between(height_of(ball), 0, 0.5);
    }
    assert_between(scene_shape_error(ball), 0, 0.04);
    test_free(before);
    gel_world_destroy(ball.world);
}

TEST(fine_cloth_holds_its_length)
{
    gel_world_def world = gel_default_world_def();
    world.floor = false;
    gel_body_def def = coarse(GEL_MATERIAL_AUTO);
    scene sheet = scene_start(NULL, &world, mesh_sheet(64), &def);
    assert_int_equal(scene_view(sheet)->material, GEL_MATERIAL_CLOTH);
    double longest = 0, strain = 0;
    for (uint32_t frame = 0; frame < 45; frame++) {
        scene_step(sheet, 1);
        longest = fmax(longest, height_of(sheet));
        strain = fmax(strain, gel_world_measure(sheet.world)->mean_strain);
    }
    assert_between(strain, 0, 0.009); /* twice this at its usual substeps */
    assert_between(longest, 0.95, 1.07);
    gel_world_destroy(sheet.world);
}

/* The furthest that a 10 cm square, clamped along one side, swings below it. */
static double droop_of_strip(float thickness)
{
    gel_body_def def = coarse(GEL_MATERIAL_CLOTH);
    def.size = 0.1f;
    def.thickness = thickness;
    scene strip = scene_start(NULL, NULL, mesh_sheet(7), &def);
    gel_pins_def pins = gel_default_pins_def(GEL_PINS_BOX);
    pins.high[0] = 0.2;
    pins.high[2] = 1;
    MUST(gel_body_set_pins(strip.world, strip.body, &pins, &error));
    double droop = 0;
    for (uint32_t frame = 0; frame < 30; frame++) {
        scene_step(strip, 1);
        droop = fmax(droop, height_of(strip));
    }
    gel_world_destroy(strip.world);
    return droop;
}

TEST(thick_cloth_resists_bending)
{
    assert_between(droop_of_strip(1e-4f), 0.075, 0.085);
    assert_between(droop_of_strip(1e-2f), 0, 0.04);
}

TEST(a_hard_pull_tears_cloth_and_reset_mends_it)
{
    gel_body_def def = coarse(GEL_MATERIAL_CLOTH);
    def.tear = 0.15f;
    scene sheet = scene_start(NULL, NULL, mesh_sheet(20), &def);
    scene_pin(sheet, GEL_PINS_RIM);
    scene_step(sheet, 20);
    uint32_t revision = scene_view(sheet)->revision;
    assert_int_equal(scene_view(sheet)->mesh->particle_count, 400);
    MUST(gel_world_grab(sheet.world, sheet.body, 210, &error));
    MUST(gel_world_drag(sheet.world, vec(0, 3, 0), &error));
    scene_step(sheet, 90);
    assert_true(scene_view(sheet)->mesh->particle_count > 400 && scene_view(sheet)->revision != revision);
    assert_between(scene_view(sheet)->positions[210].y, 2.8, 3.1);
    MUST(gel_world_reset(sheet.world, &error));
    assert_int_equal(scene_view(sheet)->mesh->particle_count, 400);
    gel_world_destroy(sheet.world);
}

TEST(a_balloon_bursts_and_loses_its_air)
{
    gel_body_def def = coarse(GEL_MATERIAL_BALLOON);
    def.tear = 0.3f;
    def.base.y = 0;
    scene ball = scene_start(NULL, NULL, mesh_ball(8, 0), &def);
    uint32_t whole = scene_view(ball)->mesh->particle_count;
    scene_step(ball, 60);
    assert_int_equal(scene_view(ball)->mesh->particle_count, whole);
    assert_between(gel_world_measure(ball.world)->volume, 0.49, 0.53);
    def.inflate = 8;
    MUST(gel_body_set_def(ball.world, ball.body, &def, &error));
    scene_step(ball, 240);
    assert_true(scene_view(ball)->mesh->particle_count > whole);
    assert_between(height_of(ball), 0, 0.6);
    gel_world_destroy(ball.world);
}

TEST(wind_streams_a_flag_and_gusts_keep_it_fluttering)
{
    gel_world_def world = gel_default_world_def();
    world.wind = vec(8, 0, 0);
    gel_body_def def = coarse(GEL_MATERIAL_CLOTH);
    scene flag = scene_start(NULL, &world, mesh_bundled("flag"), &def);
    gel_pins_def pins = gel_default_pins_def(GEL_PINS_GROUP);
    pins.group = "pole";
    MUST(gel_body_set_pins(flag.world, flag.body, &pins, &error));
    scene_step(flag, 60);
    gel_box swing = box_empty();
    for (uint32_t frame = 0; frame < 60; frame++) {
        scene_step(flag, 1);
        assert_between(box_extent(scene_view(flag)->bounds).x, 0.7, 1.2);
        swing = box_with(swing, scene_view(flag)->positions[scene_view(flag)->mesh->particle_count - 1]);
    }
    assert_between(box_extent(swing).z, 0.05, 1);
    gel_world_destroy(flag.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_model_lands_and_stands_as_jelly),
        cmocka_unit_test(a_dense_model_follows_its_skin_with_its_normals),
        cmocka_unit_test(inflate_reaches_its_volume_on_every_material_and_comes_back),
        cmocka_unit_test(an_inflated_slab_plumps_up),
        cmocka_unit_test(a_flat_sheet_held_by_its_rim_puffs_up),
        cmocka_unit_test(jelly_recovers_from_any_squash_and_clay_keeps_it),
        cmocka_unit_test(rubber_bounces_and_cling_keeps_jelly_and_clay_down),
        cmocka_unit_test(limbs_and_parts_in_neighbouring_cells_move_apart),
        cmocka_unit_test(a_small_loose_detail_stays_on),
        cmocka_unit_test(every_mode_shows_on_every_material_and_pins_calm_it),
        cmocka_unit_test(jiggle_is_a_smooth_quiver_that_grows_with_the_gaps_between_average_pins),
        cmocka_unit_test(a_quiver_leaves_no_trace_in_the_shape_or_in_new_pins),
        cmocka_unit_test(a_snapshot_keeps_a_quiver),
        cmocka_unit_test(a_balloon_stays_put_on_the_level_and_rolls_if_it_has_cause),
        cmocka_unit_test(a_thin_rod_inflates_in_full),
        cmocka_unit_test(a_lone_face_takes_no_gas),
        cmocka_unit_test(changing_material_keeps_the_pose_and_a_collapsed_shell_stands_up_again),
        cmocka_unit_test(fine_cloth_holds_its_length),
        cmocka_unit_test(thick_cloth_resists_bending),
        cmocka_unit_test(a_hard_pull_tears_cloth_and_reset_mends_it),
        cmocka_unit_test(a_balloon_bursts_and_loses_its_air),
        cmocka_unit_test(wind_streams_a_flag_and_gusts_keep_it_fluttering),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
