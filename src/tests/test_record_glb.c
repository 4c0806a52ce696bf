/* What a GLB shows: its colours, its primitives, and the compact form of its motion. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/rotation.h"
#include "record/png_file.h"
#include "tests/support/glb_reader.h"
#include "tests/support/testing.h"
#include "util/text.h"

#define TRIANGLE_UVS "vt 0 0\nf 1/1 2/1 3/1\n"
#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\n" TRIANGLE_UVS
#define CLEAR_RED_TRIANGLE "v 0 0 0 1 0 0 0\nv 1 0 0 1 0 0 0\nv 0 1 0 1 0 0 0\n" TRIANGLE_UVS

enum {
    SIDE = 12,
    GRID_VERTICES = SIDE * SIDE
};

static glb_file export_frame(record_frame frame)
{
    record_one("a.glb", frame);
    return read_glb("a.glb");
}

static const cJSON *first_attributes(const glb_file *file)
{
    return cJSON_GetObjectItem(json_entry(json_entry(file->json, "meshes", 0), "primitives", 0), "attributes");
}

static void plant_png(const char *path, uint8_t left_alpha, uint8_t right_alpha)
{
    const uint8_t pixels[] = {200, 100, 50, left_alpha, 200, 100, 50, right_alpha};
    FILE *file = fopen(path, "wb");
    assert_true(png_file_encode(file, &(record_picture){pixels, 2, 1, true}));
    assert_int_equal(fclose(file), 0);
}

static uint8_t left_alpha(const glb_file *file)
{
    const cJSON *entry = json_entry(file->json, "images", 0);
    int size = json_integer(json_entry(file->json, "bufferViews", json_integer(entry, "bufferView")), "byteLength");
    image decoded;
    assert_true(image_decode(glb_view(file, entry), (size_t)size, "", &decoded, NULL));
    uint8_t alpha = decoded.pixels[3];
    image_free(&decoded);
    return alpha;
}

static void only_the_hue_of_kd_tints_a_texture_or_vertex_colours(void **state)
{
    (void)state;
    plant_png("a.png", 255, 255);
    const struct {
        const char *obj;
        double red, green;
    } cases[] = {{"newmtl a\nKd 0.5\nmap_Kd a.png\nusemtl a\n" TRIANGLE, 1, 1},
                 {"newmtl a\nKd 0.4 0.2 0\nmap_Kd a.png\nusemtl a\n" TRIANGLE, 1, 0.214},
                 {"newmtl a\nKd 0\nusemtl a\n" CLEAR_RED_TRIANGLE, 1, 1},
                 {CLEAR_RED_TRIANGLE, 1, 1},
                 {"newmtl a\nKd 0.5\nmap_d a.png\nusemtl a\n" TRIANGLE, 0.214, 0.214}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gel_body_view body = posed_body(cases[i].obj);
        glb_file file = export_frame((record_frame){.bodies = &body, .body_count = 1});
        const cJSON *surface = cJSON_GetObjectItem(json_entry(file.json, "materials", 0), "pbrMetallicRoughness");
        assert_near(json_entry(surface, "baseColorFactor", 0)->valuedouble, cases[i].red, 0.001);
        assert_near(json_entry(surface, "baseColorFactor", 1)->valuedouble, cases[i].green, 0.001);
        cJSON_Delete(file.json);
    }
}

static void an_alpha_of_zero_throughout_hides_nothing(void **state)
{
    (void)state;
    plant_png("a.png", 0, 0);
    gel_body_view body = posed_body("newmtl a\nd 0.5\nmap_Kd a.png\nusemtl a\n" CLEAR_RED_TRIANGLE);
    glb_file file = export_frame((record_frame){.bodies = &body, .body_count = 1});
    assert_int_equal(left_alpha(&file), 255);
    const cJSON *colors = json_entry(file.json, "accessors", json_integer(first_attributes(&file), "COLOR_0"));
    assert_string_equal(cJSON_GetObjectItem(colors, "type")->valuestring, "VEC3");
    assert_true(glb_number(&file, first_attributes(&file), "COLOR_0", 3) == 1);
    cJSON_Delete(file.json);
}

static void the_users_colour_replaces_vertex_colours_and_keeps_holes(void **state)
{
    (void)state;
    plant_png("mask.png", 0, 255);
    gel_body_view body = posed_body("newmtl a\nmap_d mask.png\nusemtl a\n" CLEAR_RED_TRIANGLE);
    gel_finish paint = {.name = "paint", .diffuse = {0, 0, 1}, .opacity = 1, .texture_scale = {1, 1}};
    glb_file file = export_frame((record_frame){.bodies = &body, .body_count = 1, .finish_overrides = &paint});
    assert_false(cJSON_HasObjectItem(first_attributes(&file), "COLOR_0"));
    assert_string_equal(cJSON_GetObjectItem(json_entry(file.json, "materials", 0), "alphaMode")->valuestring, "MASK");
    assert_int_equal(left_alpha(&file), 0);
    cJSON_Delete(file.json);
}

static void materials_with_the_same_texture_share_its_image(void **state)
{
    (void)state;
    plant_png("a.png", 255, 255);
    plant_png("b.png", 0, 255);
    gel_body_view body = posed_body("newmtl c\nmap_Kd b.png\nusemtl c\n" TRIANGLE
                                    "newmtl b\nmap_Kd a.png\nusemtl b\nv 1 1 0\nf 2/1 4/1 3/1\n"
                                    "newmtl a\nmap_Kd b.png\nusemtl a\nv 2 1 0\nf 2/1 5/1 4/1\n");
    glb_file file = export_frame((record_frame){.bodies = &body, .body_count = 1});
    assert_int_equal(cJSON_GetArraySize(cJSON_GetObjectItem(file.json, "images")), 2);
    for (int i = 0; i < 3; i++) {
        const cJSON *material = json_entry(file.json, "materials", i);
        const cJSON *surface = cJSON_GetObjectItem(material, "pbrMetallicRoughness");
        int texture = json_integer(cJSON_GetObjectItem(surface, "baseColorTexture"), "index");
        assert_int_equal(json_integer(json_entry(file.json, "textures", texture), "source"), i % 2);
        assert_int_equal(cJSON_HasObjectItem(material, "alphaMode"), i != 1);
    }
    cJSON_Delete(file.json);
}

/* A level square of side `size`. With `stripes`, each row of faces has a material. */
static gel_body_view grid_body(double size, bool stripes)
{
    char obj[16384];
    FILE *text = fmemopen(obj, sizeof obj, "w");
    for (int row = 0; row < SIDE; row++) {
        if (stripes)
            fprintf(text, "newmtl m%d\nusemtl m%d\n", row, row);
        for (int column = 0; column < SIDE; column++) {
            fprintf(text, "v %g 0 %g\n", size * column / (SIDE - 1), size * row / (SIDE - 1));
            if (row && column)
                fprintf(text, "f -1 %d %d -2\n", -1 - SIDE, -2 - SIDE);
        }
    }
    assert_int_equal(fclose(text), 0);
    return posed_body(obj);
}

static void each_material_has_only_its_own_vertices(void **state)
{
    (void)state;
    gel_body_view bodies[] = {grid_body(1, true), grid_body(1, true)};
    recorder *output = start_recording("a.glb", NULL);
    for (int frame = 0; frame < 2; frame++)
        assert_int_equal(record_write(output, &(record_frame){.bodies = bodies, .body_count = 2}, NULL), GEL_OK);
    end_recording(output);
    glb_file file = read_glb("a.glb");
    const cJSON *primitives = cJSON_GetObjectItem(json_entry(file.json, "meshes", 0), "primitives"), *primitive;
    assert_int_equal(cJSON_GetArraySize(primitives), SIDE - 1);
    int row = 0;
    cJSON_ArrayForEach (primitive, primitives) {
        const cJSON *attributes = cJSON_GetObjectItem(primitive, "attributes");
        assert_int_equal(glb_count(&file, attributes, "POSITION"), 4 * SIDE);
        assert_int_equal(glb_count(&file, json_entry(primitive, "targets", 0), "NORMAL"), 4 * SIDE);
        assert_true(glb_number(&file, attributes, "POSITION", 2) == bodies->positions[SIDE * row++].z);
    }
    cJSON_Delete(file.json);
}

static void hard_edges_are_those_of_the_window(void **state)
{
    (void)state;
    gel_body_view body = posed_body(BENT_STRIP);
    const int vertex_counts[SHADING_COUNT] = {[SHADING_AUTO] = 10, [SHADING_SMOOTH] = 8, [SHADING_FLAT] = 12};
    for (shading shading = 0; shading < SHADING_COUNT; shading++) {
        glb_file file = export_frame((record_frame){.bodies = &body, .body_count = 1, .shading = shading});
        assert_int_equal(glb_count(&file, first_attributes(&file), "NORMAL"), vertex_counts[shading]);
        cJSON_Delete(file.json);
    }
}

/* Where a grid's point is in a frame, in the grid's sides. */
typedef gel_vec3 motion(gel_vec3 rest, float frame);

static gel_vec3 still(gel_vec3 rest, float frame)
{
    (void)frame;
    return rest;
}

static gel_vec3 tumbling(gel_vec3 rest, float frame)
{
    return vec_add(quat_rotate(geli_quat_from_turn(vec(9 * frame, 4 * frame, 0)), rest), vec(frame, 0, 0));
}

/* Two shapes, and only a slight one of a third. */
static gel_vec3 rippling(gel_vec3 rest, float frame)
{
    rest.y += 0.1f * sinf(6.3f * rest.x + 0.3f * frame) - 0.01f * sinf(frame) * cosf(9 * rest.z);
    return tumbling(rest, frame);
}

/* It rests from frame 10 to 30, and nothing that it does otherwise repeats. */
static gel_vec3 jittering(gel_vec3 rest, float frame)
{
    float time = frame < 10 ? frame : max_f(frame - 20, 10);
    return vec_add(rest, vec(0, 0.03f * sinf((500 * rest.x + 777 * rest.z) * (time + 1)), 0));
}

static gel_vec3 rippling_then_jittering(gel_vec3 rest, float frame)
{
    return frame < 262 ? rippling(rest, frame) : jittering(rest, frame);
}

static void move_body(const gel_body_view *body, motion *move, int frame)
{
    for (size_t p = 0; p < GRID_VERTICES; p++)
        ((gel_vec3 *)body->positions)[p] = vec_scale(move(body->mesh->positions[p], (float)frame), (float)body->scale);
}

/* Records a grid for each motion, each a tenth the size of the last. Checks every `step`th frame and the one after the
 * last, and returns the first grid's number of targets. */
static int check_compact(motion *const *motions, uint32_t count, int frames, int step, bool loop)
{
    gel_body_view bodies[2];
    for (uint32_t i = 0; i < count; i++) {
        bodies[i] = grid_body(1, false);
        bodies[i].scale = i ? 0.1 : 1;
    }
    recorder *output = start_recording_with("a.glb", (record_settings){.compact = true, .loop = loop});
    record_frame whole = {.bodies = bodies, .body_count = count, .shading = SHADING_SMOOTH};
    for (int frame = 0; frame < frames; frame++) {
        for (uint32_t i = 0; i < count; i++)
            move_body(&bodies[i], motions[i], frame);
        assert_int_equal(record_write(output, &whole, NULL), GEL_OK);
    }
    end_recording(output);

    glb_file file = read_glb("a.glb");
    for (int frame = frames; frame >= 0; frame -= step) {
        for (uint32_t i = 0; i < count; i++) {
            gel_vec3 shown[GRID_VERTICES], origin = count == 1 ? vec(0.5f, 0, 0.5f) : vec_all(0);
            glb_play(&file, (int)i + 1, "POSITION", frame, shown);
            move_body(&bodies[i], motions[i], frame < frames ? frame : loop ? 0 : frames - 1);
            for (size_t v = 0; v < GRID_VERTICES; v++)
                assert_near(vec_distance(shown[v], vec_add(origin, bodies[i].positions[v])), 0,
                            0.002 * bodies[i].scale);
        }
    }
    const cJSON *primitive = json_entry(json_entry(file.json, "meshes", 0), "primitives", 0);
    int targets = cJSON_GetArraySize(cJSON_GetObjectItem(primitive, "targets"));
    cJSON_Delete(file.json);
    return targets;
}

static void rigid_motion_needs_no_targets(void **state)
{
    (void)state;
    assert_int_equal(check_compact((motion *[]){still}, 1, 1, 1, true), 0);
    assert_int_equal(check_compact((motion *[]){still}, 1, 20, 1, false), 0);
    assert_int_equal(check_compact((motion *[]){tumbling}, 1, 90, 1, true), 0);
}

static void each_body_keeps_within_a_500th_of_its_own_size(void **state)
{
    (void)state;
    assert_in_range(check_compact((motion *[]){rippling, jittering}, 2, 50, 1, true), 4, 8);
}

static void a_long_run_keeps_its_targets_until_it_needs_more(void **state)
{
    (void)state;
    assert_in_range(check_compact((motion *[]){rippling_then_jittering}, 1, 262, 3, false), 4, 8);
    assert_in_range(check_compact((motion *[]){rippling_then_jittering}, 1, 270, 1, false), 12, 17);
}

static void compact_normals_follow_the_motion(void **state)
{
    (void)state;
    check_compact((motion *[]){rippling}, 1, 40, 40, false);
    glb_file file = read_glb("a.glb");
    gel_vec3 points[GRID_VERTICES], normals[GRID_VERTICES];
    glb_play(&file, 1, "POSITION", 30, points);
    glb_play(&file, 1, "NORMAL", 30, normals);
    for (size_t v = 5 * SIDE + 1; v < 6 * SIDE - 1; v++) {
        gel_vec3 normal = vec_cross(vec_sub(points[v + SIDE], points[v - SIDE]), vec_sub(points[v + 1], points[v - 1]));
        assert_near(vec_distance(vec_unit(normal), normals[v]), 0, 0.08);
    }
    cJSON_Delete(file.json);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(only_the_hue_of_kd_tints_a_texture_or_vertex_colours),
        recording_test(an_alpha_of_zero_throughout_hides_nothing),
        recording_test(the_users_colour_replaces_vertex_colours_and_keeps_holes),
        recording_test(materials_with_the_same_texture_share_its_image),
        recording_test(each_material_has_only_its_own_vertices),
        recording_test(hard_edges_are_those_of_the_window),
        recording_test(rigid_motion_needs_no_targets),
        recording_test(each_body_keeps_within_a_500th_of_its_own_size),
        recording_test(a_long_run_keeps_its_targets_until_it_needs_more),
        recording_test(compact_normals_follow_the_motion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
