/* Image decoding, draw vertices, coarse meshes and text. */
#include "tests/support/record_fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/vector.h"
#include "render/hud/codepoints.h"
#include "render/scene/coarse_mesh.h"
#include "render/scene/shapes.h"
#include "render/scene/vertex_layout.h"
#include "tests/support/fake_bodies.h"
#include "util/image.h"

#define IMAGES "src/tests/data/images/"

static const char *const good_images[] = {
    IMAGES "quarters.png", IMAGES "palette.png",  IMAGES "deep.png",     IMAGES "quarters.jpg",
    IMAGES "inks.jpg",     IMAGES "quarters.bmp", IMAGES "quarters.tga", NULL};

static void every_format_decodes_the_right_way_up(void **state)
{
    (void)state;
    static const uint8_t quarters[4][4] = {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}};
    for (const char *const *path = good_images; *path; path++) {
        image image;
        assert_true(image_load(*path, &image, NULL));
        assert_true(image.width == 32 && image.height == 32);
        for (size_t q = 0; q < 4; q++)
            for (size_t c = 0; c < 4; c++)
                assert_true(abs(image.pixels[4 * (32 * (8 + q / 2 * 16) + 8 + q % 2 * 16) + c] - quarters[q][c]) < 8);
        image_free(&image);
    }
}

static void assert_refused(const char *path, gel_status status, const char *cause)
{
    image image;
    gel_error error;
    assert_false(image_load(path, &image, &error));
    assert_null(image.pixels);
    assert_int_equal(error.status, status);
    assert_non_null(strstr(error.message, path));
    assert_non_null(strstr(error.message, cause));
}

static void other_formats_and_sizes_are_refused_by_name(void **state)
{
    (void)state;
    assert_refused(IMAGES "wide.png", GEL_ERROR_LIMIT, "16384");
    assert_refused(IMAGES "quarters.gif", GEL_ERROR_FORMAT, "not a PNG, JPEG, TGA or BMP");
}

static void only_regular_files_are_read(void **state)
{
    (void)state;
    assert_int_equal(mkfifo("pipe.png", 0600) | mkdir("folder.png", 0700), 0);
    plant_file("empty.png", "");
    assert_refused("pipe.png", GEL_ERROR_FILE, "not a regular file");
    assert_refused("folder.png", GEL_ERROR_FILE, "not a regular file");
    assert_refused("absent.png", GEL_ERROR_FILE, "No such file");
    assert_refused("empty.png", GEL_ERROR_FORMAT, "not a PNG");
}

static void cut_off_images_decode_whole_or_not_at_all(void **state)
{
    (void)state;
    for (const char *const *path = good_images; *path; path++) {
        uint8_t data[8192];
        FILE *file = fopen(*path, "rb");
        assert_non_null(file);
        size_t size = fread(data, 1, sizeof data, file);
        fclose(file);
        for (size_t cut = 0; cut < size; cut += 1 + cut / 16) {
            image image;
            gel_error error = {0};
            if (image_decode(data, cut, "cut", &image, &error))
                assert_true(cut > 12 && image.width == 32 && image.height == 32);
            else
                assert_true(!image.pixels && !strncmp(error.message, "cut: ", 5));
            image_free(&image);
        }
    }
}

/* Also checks that each draw triangle is a triangle of the mesh, and that a flat face's normals are its own. */
static uint32_t count_vertices(const char *obj, shading shading, bool flat)
{
    const gel_mesh *mesh = mesh_from_text(obj, NULL);
    vertex_layout layout;
    gel_vec3 smooth[8];
    gel_vec3 groups[24];
    gel_vec3 normals[24];
    assert_true(vertex_layout_build(&layout, mesh, shading));
    shape_normals(mesh, mesh->positions, smooth);
    vertex_layout_normals(&layout, mesh, mesh->positions, smooth, groups, normals);
    for (size_t i = 0; i < (size_t)3 * mesh->triangle_count; i++) {
        const uint32_t *p = &mesh->triangle_particles[i - i % 3];
        gel_vec3 face = vec_unit(triangle_normal(mesh->positions[p[0]], mesh->positions[p[1]], mesh->positions[p[2]]));
        assert_int_equal(layout.vertices[layout.indices[i]].particle, mesh->triangle_particles[i]);
        assert_int_equal(vec_dot(face, normals[layout.indices[i]]) > 0.9999f, flat);
    }
    uint32_t count = layout.vertex_count;
    vertex_layout_free(&layout);
    gel_mesh_release(mesh);
    return count;
}

static void hard_edges_follow_the_file_or_the_crease_angle(void **state)
{
    (void)state;
    assert_int_equal(count_vertices(CUBE_VERTICES CUBE_FACES, SHADING_AUTO, true), 24);
    assert_int_equal(count_vertices(CUBE_VERTICES CUBE_FACES, SHADING_SMOOTH, false), 8);
    assert_int_equal(count_vertices(CUBE_VERTICES "s 1\n" CUBE_FACES, SHADING_AUTO, false), 8);
    assert_int_equal(count_vertices(CUBE_VERTICES "s 1\n" CUBE_FACES, SHADING_FLAT, true), 24);
    const char *low_pyramid = "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nv .5 .1 .5\nf 1 5 2\nf 2 5 3\nf 3 5 4\nf 4 5 1\n";
    assert_int_equal(count_vertices(low_pyramid, SHADING_AUTO, false), 5);
}

static void the_crease_angle_is_55_degrees(void **state)
{
    (void)state;
    for (int degrees = 54; degrees <= 56; degrees += 2) {
        char hinge[256];
        snprintf(hinge, sizeof hinge, "v 0 0 0\nv 0 0 1\nv 1 0 0\nv %f %f 0\nf 1 2 3\nf 2 1 4\n",
                 -cos(degrees * M_PI / 180), sin(degrees * M_PI / 180));
        const gel_mesh *mesh = mesh_from_text(hinge, NULL);
        vertex_layout layout;
        assert_true(vertex_layout_build(&layout, mesh, SHADING_AUTO));
        assert_int_equal(layout.vertex_count, degrees > 55 ? 6 : 4);
        vertex_layout_free(&layout);
        gel_mesh_release(mesh);
    }
}

static void seams_of_uv_and_colour_get_their_own_vertices(void **state)
{
    (void)state;
#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvt 0 0\nvt .5 .5\nf 1/1 2/2 3/3\n"
    assert_int_equal(count_vertices(SQUARE "f 1/5 3/3 4/4\n", SHADING_AUTO, true), 4);
    assert_int_equal(count_vertices(SQUARE "f 1/6 3/3 4/4\n", SHADING_AUTO, true), 5);
    assert_int_equal(
        count_vertices("v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 1 1 0 1 0 0\nv 0 1 0 0 0 1\nv 0 0 0 0 0 1\nf 1 2 3\nf 5 3 4\n",
                       SHADING_AUTO, true),
        5);
}

static double coarse_volume(const coarse_mesh *coarse)
{
    double volume = 0;
    for (const uint32_t *t = coarse->triangles; t < coarse->triangles + (size_t)3 * coarse->triangle_count; t += 3)
        volume += vec_dot(coarse->positions[t[0]], vec_cross(coarse->positions[t[1]], coarse->positions[t[2]])) / 6;
    return volume;
}

static void a_dense_mesh_gets_a_coarse_mesh_of_its_shape(void **state)
{
    (void)state;
    const gel_mesh *mesh = mesh_dome(300);
    coarse_mesh coarse;
    assert_true(coarse_mesh_build(&coarse, mesh));
    coarse_mesh_move(&coarse, mesh->positions);
    assert_true(mesh->triangle_count > 200000 && coarse.triangle_count < 50000);
    assert_true(fabs(coarse_volume(&coarse) * pow(mesh->unit, 3) / mesh->volume - 1) < 0.02);
    coarse_mesh_free(&coarse);
    gel_mesh_release(mesh);
}

static void text_is_read_as_utf8_whatever_it_holds(void **state)
{
    (void)state;
    const char *text = "aö€😀\x1b\xe2\x82z\xff\xf0";
    const uint32_t expected[] = {'a', 0xf6, 0x20ac, 0x1f600, ' ', 0xfffd, 'z', 0xfffd, 0xfffd};
    assert_int_equal(codepoint_count(text, SIZE_MAX), 9);
    assert_int_equal(codepoint_count(text, 3), 2);
    for (size_t i = 0; i < 9; i++)
        assert_int_equal(codepoint_next(&text), expected[i]);
    assert_int_equal(*text, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_decodes_the_right_way_up),
        cmocka_unit_test(other_formats_and_sizes_are_refused_by_name),
        recording_test(only_regular_files_are_read),
        cmocka_unit_test(cut_off_images_decode_whole_or_not_at_all),
        cmocka_unit_test(hard_edges_follow_the_file_or_the_crease_angle),
        cmocka_unit_test(the_crease_angle_is_55_degrees),
        cmocka_unit_test(seams_of_uv_and_colour_get_their_own_vertices),
        cmocka_unit_test(a_dense_mesh_gets_a_coarse_mesh_of_its_shape),
        cmocka_unit_test(text_is_read_as_utf8_whatever_it_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
