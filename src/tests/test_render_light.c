/* Light through bodies in fixed poses, against closed forms. It is linked without GL. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/vector.h"
#include "render/cpu/cpu_renderer.h"
#include "render/optics/beams.h"
#include "render/optics/birefringence.h"
#include "render/scene/color.h"
#include "render/traced/embree.h"
#include "tests/support/fake_bodies.h"
#include "tests/support/testing.h"

/* From lib_scenes.h, whose `scene` is not the renderer's. */
const gel_mesh *mesh_ball(uint32_t n, float jitter);
const gel_mesh *mesh_bundled(const char *name);

#define DEGREE (M_PI / 180)
#define SIDE 48

/* One clear body a metre long, with no floor, and what was last traced through it. */
typedef struct bench {
    fake_scene fake;
    texture_cache textures;
    drawable_list drawables;
    beam_paths beams;
} bench;

static bench *bench_create(const gel_mesh *mesh)
{
    bench *made = calloc(1, sizeof *made);
    fake_scene_init(&made->fake);
    made->fake.scene.floor = false;
    made->fake.view.paint = (paint){.colored = true, .color = {1, 1, 1}};
    fake_scene_add(&made->fake, mesh, GEL_MATERIAL_JELLY, vec_all(0));
    return made;
}

static void bench_destroy(bench *bench)
{
    beam_paths_free(&bench->beams);
    drawable_list_free(&bench->drawables);
    fake_scene_free(&bench->fake);
    free(bench);
}

/* Gives the last two points of the first ray, whose path has `count` points unless that is 0. */
static const path_point *shine(bench *bench, gel_vec3 origin, gel_vec3 direction, uint32_t count)
{
    gel_error error;
    bench->fake.view.beams[0] = (beam){origin, direction, 0};
    bench->fake.view.beam_count = 1;
    picture picture = fake_scene_picture(&bench->fake, SIDE, SIDE);
    assert_true(drawable_list_update(&bench->drawables, &picture, &bench->textures));
    assert_true(beam_paths_trace(&bench->beams, &picture, &bench->drawables, &error));
    if (count)
        assert_int_equal(bench->beams.paths[0].count, count);
    return &bench->beams.points[bench->beams.paths[0].count - 2];
}

static gel_vec3 heading(const path_point *pair)
{
    return vec_unit(vec_sub(pair[1].position, pair[0].position));
}

/* The x at which the line through the two has this y. */
static double crossing_at(const path_point *pair, double y)
{
    return pair->position.x + (y - pair->position.y) * heading(pair).x / heading(pair).y;
}

#define SLAB "v 0 0 0\nv .5 0 0\nv .5 1 0\nv 0 1 0\nv 0 0 1\nv .5 0 1\nv .5 1 1\nv 0 1 1\n"

static void check_slab_shift(const char *obj)
{
    bench *bench = bench_create(mesh_from_text(obj, NULL));
    gel_vec3 start = vec(-0.5f, 0.45f, -0.45f), direction = vec_unit(vec(1, 0, 1));
    const path_point *last = shine(bench, start, direction, 0);
    assert_near(vec_length(vec_cross(vec_sub(last->position, start), direction)), 0.13616, 5e-5);
    assert_near(vec_distance(heading(last), direction), 0, 1e-5);
    bench_destroy(bench);
}

TEST(a_slab_shifts_a_ray)
{
    check_slab_shift(SLAB CUBE_FACES);
}

TEST(parts_that_overlap_or_touch_act_as_one)
{
    const char *format = "v 0 0 0\nv .3 0 0\nv .3 1 0\nv 0 1 0\nv 0 0 1\nv .3 0 1\nv .3 1 1\nv 0 1 1\n" CUBE_FACES
                         "v %1$g .1 .1\nv .5 .1 .1\nv .5 .9 .1\nv %1$g .9 .1\nv %1$g .1 .9\nv .5 .1 .9\nv .5 .9 .9\n"
                         "v %1$g .9 .9\nf 9 12 11 10\nf 13 14 15 16\nf 9 10 14 13\nf 10 11 15 14\nf 11 12 16 15\n"
                         "f 12 9 13 16\n";
    for (int touching = 0; touching < 2; touching++) {
        char obj[1024];
        snprintf(obj, sizeof obj, format, touching ? 0.3 : 0.2);
        check_slab_shift(obj);
    }
}

TEST(a_slab_absorbs_by_beers_law)
{
    bench *bench = bench_create(mesh_from_text(SLAB CUBE_FACES, NULL));
    bench->fake.view.paint.color = linear_to_srgb(vec_all(expf(-4.5f * JELLY_COLOR_DEPTH)));
    assert_near(shine(bench, vec(-1, 0.4f, 0.1f), vec(1, 0, 0), 4)[1].power, 0.10078, 5e-5);
    bench_destroy(bench);
}

TEST(a_ray_that_starts_inside_is_trapped_past_the_critical_angle)
{
    bench *bench = bench_create(mesh_from_text(SLAB CUBE_FACES, NULL));
    assert_near(heading(shine(bench, vec(0.1f, 0.3f, 0), vec(0.8f, 0.6f, 0), 3)).y, 0.6 * 1.35, 1e-5);
    shine(bench, vec(0.1f, 0.3f, 0), vec(0.6f, 0.8f, 0), 0);
    assert_near(heading(&bench->beams.points[1]).x, -0.6, 1e-4);
    assert_near(bench->beams.points[2].power, 1, 1e-6);
    bench_destroy(bench);
}

TEST(a_ball_focuses_where_it_should)
{
    bench *bench = bench_create(mesh_ball(32, 0));
    assert_near(2 * crossing_at(shine(bench, vec(-2, 0.55f, 0), vec(1, 0, 0), 4), 0.5), 1.9221, 0.02);
    bench_destroy(bench);
}

TEST(a_prism_has_its_least_deviation_and_bends_blue_most)
{
    bench *bench = bench_create(mesh_bundled("prism"));
    double half = 24.908 * DEGREE / 2;
    for (int turn = -1; turn <= 1; turn++) {
        gel_vec3 direction = vec((float)cos(half + turn * 5 * DEGREE), (float)sin(half + turn * 5 * DEGREE), 0);
        const path_point *last = shine(bench, vec_sub(vec(-0.27f, 0.4f, 0.01f), direction), direction, 4);
        double deviation = acosf(vec_dot(heading(last), direction)) / DEGREE;
        assert_between(deviation, turn ? 24.95 : 24.888, turn ? 25.3 : 24.928);
    }
    bench->fake.view.paint.refraction.dispersion = 1;
    float blue = heading(shine(bench, vec(-1.27f, 0.18f, 0.01f), vec(1, 0.22f, 0), 4)).y, last = blue;
    for (const beam_path *path = bench->beams.paths + 1; path < bench->beams.paths + bench->beams.path_count; path++) {
        float rise = path->brightest ? heading(&bench->beams.points[path->first + 2]).y : last;
        assert_true(rise >= last);
        last = rise;
    }
    /* An Abbe number of 20 makes n differ by 0.0316 over the visible range, and the deviation by 1.355 times that. */
    assert_near((asinf(last) - asinf(blue)) / DEGREE, 2.45, 0.05);
    bench_destroy(bench);
}

TEST(lenses_are_graded)
{
    bench *bench = bench_create(mesh_ball(24, 0));
    bench->fake.view.paint.refraction.lens = LENS_LUNEBURG;
    for (int i = 1; i <= 4; i++)
        assert_near(vec_distance(shine(bench, vec(-2, 0.5f + 0.1f * (float)i, 0.01f), vec(1, 0, 0), 0)->position,
                                 vec(0.5f, 0.5f, 0)),
                    0, 0.002);
    bench_destroy(bench);

    /* Along a rod, y goes as cos(kx), where k is √(n₀² - 1) over the radius and over n at the ray's start. */
    bench = bench_create(mesh_from_text(CUBE_VERTICES CUBE_FACES, NULL));
    bench->fake.view.paint.refraction.lens = LENS_ROD;
    double rate = sqrt(0.8225) / 0.5 / sqrt(1.8225 - 0.8225 * 0.16);
    assert_near(shine(bench, vec(-2, 0.7f, 0), vec(1, 0, 0), 0)->position.y, 0.5 + 0.2 * cos(rate), 0.002);
    bench_destroy(bench);
}

/* A density that falls by a tenth for each metre upward makes n fall by 0.035, so the ray sinks by that over 2n. */
TEST(a_ray_bends_toward_compression)
{
    static gel_material_point points[4096];
    bench *bench = bench_create(mesh_from_text(CUBE_VERTICES CUBE_FACES, NULL));
    for (int i = 0; i < 4096; i++) {
        const int cell = i / 8, x = 2 * (cell % 8) + i % 2, y = 2 * (cell / 8 % 8) + i / 2 % 2,
                  z = 2 * (cell / 64) + i / 4 % 2;
        gel_vec3 rest = vec_scale(vec_add(vec((float)x, (float)y, (float)z), vec_all(-7.5f)), 1.0f / 16);
        points[i] = (gel_material_point){vec_add(rest, vec(0, 0.5f, 0)), rest, 1.0f / 4096,
                                         .volume_ratio = 1 / (1 - 0.1f * rest.y)};
    }
    bench->fake.bodies[0].points = points;
    bench->fake.bodies[0].point_count = 4096;
    const path_point *last = shine(bench, vec(-2, 0.5f, 0.1f), vec(1, 0, 0), 0);
    assert_near(last->position.y, 0.5 - 0.035 / 2.7, 3e-4);
    assert_near(heading(last).y, -0.035, 1e-3);
    bench_destroy(bench);
}

TEST(a_hole_is_capped_but_a_sheet_has_no_inside)
{
    bench *bench =
        bench_create(mesh_from_text(CUBE_VERTICES "f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\n", NULL));
    const path_point *last = shine(bench, vec(-1, 0.1f, 0.1f), vec(0.96f, 0.28f, 0), 4);
    assert_near(heading(last - 1).y, 0.28 / 1.35, 0.01);
    bench_destroy(bench);
    bench = bench_create(mesh_square(4));
    assert_near(heading(shine(bench, vec(-0.5f, 1, 0.1f), vec(0.6f, -0.8f, 0), 3)).x, 0.6, 1e-5);
    bench_destroy(bench);
}

TEST(retardation_gives_the_sine_squared_at_each_wavelength)
{
    polarimeter polarimeter = polarimeter_make();
    for (int quarter = 0; quarter < 30; quarter++) {
        float fringes = (float)quarter / 4;
        jones_vectors light = jones_start(), undone = jones_start();
        for (int slice = 0; slice < 3; slice++)
            jones_retard(&light, &polarimeter, 0.6f * fringes / 3, 0.8f * fringes / 3);
        double green = 0;
        for (int i = 0; i < 4 * POLARIMETER_QUADS; i++)
            green += polarimeter.colors[1][i / 4][i % 4] *
                     pow(sin(M_PI * fringes * polarimeter.frequencies[i / 4][i % 4]), 2);
        assert_near(jones_analyse(&light, &polarimeter).y, green, 0.002);
        /* The same stress turned through a right angle undoes it. */
        jones_retard(&undone, &polarimeter, fringes, 0.3f);
        jones_retard(&undone, &polarimeter, -fringes, -0.3f);
        assert_near(vec_peak(jones_analyse(&undone, &polarimeter)), 0, 1e-6);
    }
}

/* ---- Traced pictures ---- */

static trace_counts trace(bench *bench, const gel_context *context, uint8_t pixels[SIDE * SIDE * 4])
{
    gel_error error;
    fake_scene_frame(&bench->fake);
    picture picture = fake_scene_picture(&bench->fake, SIDE, SIDE);
    bench->fake.view.quality = QUALITY_TRACED;
    cpu_renderer *renderer = cpu_renderer_create(&(render_host){.find = find_built_in}, context, &error);
    if (!renderer || !cpu_renderer_read(renderer, &(cpu_request){&picture, .effort = &full_effort}, pixels, &error))
        fail_msg("%s", error.message);
    trace_counts counts = cpu_renderer_counts(renderer);
    cpu_renderer_destroy(renderer);
    return counts;
}

static void need_embree(void)
{
    if (!embree_check(&(gel_error){0}))
        skip();
}

/* Clear glass under an even sky cannot be seen. */
TEST(the_white_furnace_is_even)
{
    need_embree();
    static const char even[] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x80\x80\x81\x80\x80\x80\x81";
    char path[] = P_tmpdir "/gelatin-furnace-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(write(file, even, sizeof even - 1), sizeof even - 1);
    close(file);
    bench *bench = bench_create(mesh_dome(24));
    bench->fake.view.panorama = path;
    bench->fake.view.paint.finish = FINISH_GLASS;
    bench->fake.view.camera.zoom = 1.3f;
    for (int dispersion = 0; dispersion < 2; dispersion++) {
        uint8_t pixels[SIDE * SIDE * 4] = {0};
        bench->fake.view.paint.refraction.dispersion = (float)dispersion;
        assert_true(trace(bench, NULL, pixels).entered > SIDE * SIDE / 4);
        for (size_t i = 0; i < sizeof pixels; i++)
            assert_near(pixels[i], i % 4 == 3 ? 255 : pixels[0], 1);
    }
    unlink(path);
    bench_destroy(bench);
}

/* Two domes that pass through each other, each with a face in twenty missing. */
static const gel_mesh *open_and_tangled(void)
{
    const gel_mesh *dome = mesh_dome(16);
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    for (uint32_t copy = 0; copy < 2; copy++) {
        for (const gel_vec3 *p = dome->positions; p < dome->positions + dome->particle_count; p++)
            fprintf(out, "v %g %g %g\n", p->x + 0.4 * copy, p->y + 0.1 * copy, p->z);
        for (size_t t = 0; t < dome->triangle_count; t++) {
            const uint32_t *corners = &dome->triangle_particles[3 * t], first = 1 + copy * dome->particle_count;
            if (t / 2 % 20)
                fprintf(out, "f %u %u %u\n", first + corners[0], first + corners[1], first + corners[2]);
        }
    }
    fclose(out);
    const gel_mesh *mesh = mesh_from_text(text, NULL);
    gel_mesh_release(dome);
    free(text);
    return mesh;
}

TEST(hardly_a_path_is_lost_in_an_open_and_tangled_model)
{
    need_embree();
    uint8_t pixels[SIDE * SIDE * 4];
    bench *bench = bench_create(open_and_tangled());
    assert_true(bench->fake.bodies[0].view.mesh->open_edge_count > 50);
    trace_counts counts = trace(bench, NULL, pixels);
    assert_between((double)counts.lost / (double)counts.entered, 0, 0.002);
    bench_destroy(bench);
}

static void schedule_backward(void *scheduler, gel_task_fn *task, void *job, uint32_t count)
{
    (void)scheduler;
    while (count)
        task(job, --count);
}

TEST(the_order_of_tasks_changes_no_byte)
{
    need_embree();
    uint8_t pixels[2][SIDE * SIDE * 4];
    gel_context context = gel_default_context();
    context.schedule = schedule_backward;
    bench *bench = bench_create(mesh_dome(12));
    fake_scene_add(&bench->fake, mesh_dome(8), GEL_MATERIAL_RUBBER, vec(1, 0, 0));
    bench->fake.scene.floor = true;
    trace(bench, NULL, pixels[0]);
    trace(bench, &context, pixels[1]);
    assert_memory_equal(pixels[0], pixels[1], sizeof pixels[0]);
    bench_destroy(bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slab_shifts_a_ray),
        cmocka_unit_test(parts_that_overlap_or_touch_act_as_one),
        cmocka_unit_test(a_slab_absorbs_by_beers_law),
        cmocka_unit_test(a_ray_that_starts_inside_is_trapped_past_the_critical_angle),
        cmocka_unit_test(a_ball_focuses_where_it_should),
        cmocka_unit_test(a_prism_has_its_least_deviation_and_bends_blue_most),
        cmocka_unit_test(lenses_are_graded),
        cmocka_unit_test(a_ray_bends_toward_compression),
        cmocka_unit_test(a_hole_is_capped_but_a_sheet_has_no_inside),
        cmocka_unit_test(retardation_gives_the_sine_squared_at_each_wavelength),
        cmocka_unit_test(the_white_furnace_is_even),
        cmocka_unit_test(hardly_a_path_is_lost_in_an_open_and_tangled_model),
        cmocka_unit_test(the_order_of_tasks_changes_no_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
