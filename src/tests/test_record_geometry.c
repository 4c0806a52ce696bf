/* OBJ, MTL, PC2 and GLB. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "record/file.h"
#include "tests/support/glb_reader.h"
#include "tests/support/testing.h"

static const char triangle[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\ns off\nf 1 2 3\n";
static const char far_triangle[] =
    "v 500000.25 0 4000000\nv 500001.25 0 4000000\nv 500000.25 1 4000000\ns off\nf 1 2 3\n";

/* An unused vertex, a welded duplicate, a UV seam, two materials, two groups and a line. */
static const char patchwork[] =
    "mtllib looks.mtl\nv 0 0 0\nv 9 9 9\nv 4 0 0\nv 4 2 0\nv 0 2 0\nv 4 0 0\nv 6 1 0\nv 6 1 3\n"
    "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvt 0.5 0.25\n"
    "g left\nusemtl red\nf 1/1 3/2 4/3 5/4\ng right\nusemtl tiles\nf 6/1 7/2 4/5\nl 7 8\n";

static gel_body_view patchwork_body(void)
{
    static const uint8_t one_pixel_tga[] = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 10, 20, 30};
    assert_int_equal(file_replace("art/my tiles.tga", one_pixel_tga, sizeof one_pixel_tga, NULL), GEL_OK);
    plant_file("looks.mtl", "newmtl red\nKd 1 0 0\nd 0.5\nnewmtl tiles\nKd 1 1 1\nmap_Kd -s 2 2 1 art/my tiles.tga\n");
    return posed_body(patchwork);
}

static gel_status write_bodies(recorder *output, uint64_t number, const gel_body_view *bodies, uint32_t count)
{
    return record_write(output, &(record_frame){.number = number, .bodies = bodies, .body_count = count}, NULL);
}

/* The body rises one unit a frame. */
static void record_rising(const char *path, const char *const *reserved_paths, const gel_body_view *body,
                          uint64_t frames)
{
    recorder *output = start_recording(path, reserved_paths);
    for (uint64_t frame = 0; frame < frames; frame++) {
        assert_int_equal(write_bodies(output, frame, body, 1), GEL_OK);
        lift_body(body, 1);
    }
    end_recording(output);
}

static void an_obj_keeps_the_files_vertices_faces_and_materials(void **state)
{
    (void)state;
    gel_body_view body = patchwork_body();
    record_rising("out/my shape.obj", NULL, &body, 1);
    assert_recorded("out/my shape.obj", "\nv 0 0 0\nv 4 0 0\nv 4 2 0\nv 0 2 0\nv 4 0 0\nv 6 1 0\nv 6 1 3\nvt ");
    assert_recorded(
        "out/my shape.obj",
        "\ng left\nusemtl red\nf 1/1/1 2/2/2 3/3/3 4/4/4\ng right\nusemtl tiles\nf 5/1/2 6/2/5 3/5/3\nl 6 7\n");
    const gel_mesh *back = NULL;
    assert_int_equal(gel_mesh_load(NULL, "out/my shape.obj", &back, NULL), GEL_OK);
    assert_int_equal(back->finish_count, 2);
    assert_true(back->finishes[0].opacity == 0.5f && back->finishes[1].texture_scale[1] == 2);
    assert_true(file_same(back->finishes[1].texture_path, "art/my tiles.tga"));
    gel_mesh_release(back);
}

static void an_obj_keeps_colours_offsets_and_loose_duplicates(void **state)
{
    (void)state;
    gel_body_view painted = posed_body("v 0 0 0 1 0 0.2\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nf 1 2 3\n");
    gel_body_view far = posed_body(far_triangle);
    gel_body_view chain = posed_body("v 0 0 0\nv 1 0 0\nv 1 0 0\nv 2 0 0\nl 1 2\nl 3 4\n");
    record_rising("painted.obj", NULL, &painted, 1);
    record_rising("far.obj", NULL, &far, 1);
    record_rising("chain.obj", NULL, &chain, 1);
    assert_recorded("painted.obj", "\nv 0 0 0 1 0 0.2\n");
    assert_recorded("far.obj", far_triangle);
    assert_recorded("chain.obj", "\nl 3 ");
}

static const gel_mesh *read_back(const char *path)
{
    const gel_mesh *mesh = NULL;
    assert_int_equal(gel_mesh_load(NULL, path, &mesh, NULL), GEL_OK);
    assert_int_equal(mesh->warning_count, 0);
    return mesh;
}

static void an_obj_is_smooth_where_the_window_is(void **state)
{
    (void)state;
    gel_body_view body = posed_body(BENT_STRIP);
    const char *const faces[SHADING_COUNT] = {
        [SHADING_AUTO] = "\ns 1\nf 1//1 3//2 4//3 2//4\nf 3//2 5//5 6//6 4//3\ns off\nf 5 7 8 6\n",
        [SHADING_SMOOTH] = "\nvn 1 0 0\ns 1\nf 1//1 3//2 4//3 2//4\nf 3//2 5//5 6//6 4//3\nf 5//5 7//7 8//8 6//6\n",
        [SHADING_FLAT] = "\nv 2 1 1\ns off\nf 1 3 4 2\nf 3 5 6 4\nf 5 7 8 6\n"};
    for (shading shading = 0; shading < SHADING_COUNT; shading++) {
        record_one("a.obj", (record_frame){.bodies = &body, .body_count = 1, .shading = shading});
        assert_recorded("a.obj", faces[shading]);
        const gel_mesh *back = read_back("a.obj");
        assert_int_equal(back->corner_smooth[1] == back->corner_smooth[4], shading != SHADING_FLAT);
        assert_int_equal(back->corner_smooth[5] == back->corner_smooth[8], shading == SHADING_SMOOTH);
        gel_mesh_release(back);
    }
}

static void names_of_materials_and_groups_read_back(void **state)
{
    (void)state;
    /* Each as it is spelt for Gelatin. Blender knows no quotes, so a material has them only where it must. */
    const char *const names[] = {"my model",   "my_model",   "Paint #1",  "Box # 2",  "#ff0000",
                                 "a:b",        "it's",       "würfel",    "c\\d",     "\"a # b\"",
                                 "'\"said\"'", "\" wide \"", "\"end\\\"", "a \"b\" c"};
    char obj[4096], line[64];
    FILE *text = fmemopen(obj, sizeof obj, "w");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        fprintf(text, "newmtl %s\nusemtl %s\no %s\nv %zu 0 0\nv %zu 1 0\nv %zu 0 1\nf -3 -2 -1\n", names[i], names[i],
                names[i], i, i, i);
    assert_int_equal(fclose(text), 0);
    gel_body_view body = posed_body(obj);
    record_rising("a.obj", NULL, &body, 1);
    const gel_mesh *back = read_back("a.obj");
    assert_true(back->finish_count == COUNT_OF(names) && back->group_count == COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_string_equal(back->finishes[i].name, body.mesh->finishes[i].name);
        assert_string_equal(back->groups[i].name, body.mesh->groups[i].name);
        snprintf(line, sizeof line, "\nnewmtl %s\n", names[i]);
        assert_recorded("a.mtl", line);
    }
    gel_mesh_release(back);
}

static void bodies_share_a_materials_name_unless_they_differ(void **state)
{
    (void)state;
    gel_body_view bodies[4];
    const char *const entries[] = {"red\nKd 1 0 0", "red\nKd 0.5 0 0", "red.2\nKd 0 1 0", "red\nKd 1 0 0"};
    for (size_t i = 0; i < 4; i++) {
        char obj[256];
        snprintf(obj, sizeof obj, "newmtl %s\nusemtl %.*s\n%s", entries[i], (int)strcspn(entries[i], "\n"), entries[i],
                 triangle);
        bodies[i] = posed_body(obj);
        lift_body(&bodies[i], 2 * (float)i);
    }
    record_one("a.obj", (record_frame){.bodies = bodies, .body_count = 4});
    const gel_mesh *back = read_back("a.obj");
    const char *const names[] = {"red", "red.3", "red.2", "red"};
    for (size_t face = 0; face < 4; face++)
        assert_string_equal(back->finishes[back->face_finish[face]].name, names[face]);
    gel_mesh_release(back);
}

static void any_file_name_finds_its_materials_and_texture(void **state)
{
    (void)state;
    const char *const stems[] = {"a b",       "a_b",  "a # b", "a\nb", "a\rb", "\"a\" 'b'",
                                 "würfel #1", "\xfc", "a -s",  "a\\",  " a"};
    gel_body_view body = patchwork_body();
    size_t size;
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        char path[FILE_PATH_SIZE], image[FILE_PATH_SIZE];
        path_print(path, "%s.obj", stems[i]);
        path_print(image, "%s .tga", stems[i]);
        assert_int_equal(link("art/my tiles.tga", image), 0);
        gel_finish paint = {
            .name = "paint", .shininess = (float)i, .opacity = 1, .texture_path = image, .texture_scale = {1, 1}};
        record_one(path, (record_frame){.bodies = &body, .body_count = 1, .finish_overrides = &paint});
    }
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        char path[FILE_PATH_SIZE];
        path_print(path, "%s.obj", stems[i]);
        const gel_mesh *back = read_back(path);
        assert_true(back->finishes->shininess == (float)i);
        recorded_bytes(back->finishes->texture_path, &size);
        assert_int_equal(size, 21);
        gel_mesh_release(back);
    }
    assert_recorded("würfel #1.obj", "\nmtllib würfel #1.mtl\n");
    assert_recorded("a b.mtl", "\nmap_Kd a b .tga\n");
}

static void several_bodies_get_a_group_each_and_an_override_wins(void **state)
{
    (void)state;
    gel_body_view bodies[] = {patchwork_body(), posed_body(triangle), posed_body(triangle)};
    gel_finish finish_overrides[3] = {[1] = {.name = "paint", .diffuse = {0, 0.5f, 1}, .opacity = 1}};
    recorder *output = start_recording("scene.obj", NULL);
    assert_int_equal(
        record_write(output, &(record_frame){.bodies = bodies, .body_count = 3, .finish_overrides = finish_overrides},
                     NULL),
        0);
    end_recording(output);
    assert_recorded("scene.obj",
                    "\ng shape_2\ns off\nusemtl paint\nf 8 9 10\ng shape_3\ns off\nusemtl gelatin_plain\nf 11 12 13\n");
    assert_recorded("scene.mtl", "\nnewmtl paint\nKd 0 0.5 1\n");
    assert_recorded("scene.mtl", "\nnewmtl gelatin_plain\n");
}

static void one_body_is_in_its_files_units_and_several_in_the_scenes(void **state)
{
    (void)state;
    static const char large[] = "v 0 0 0\nv 800 0 0\nv 0 800 0\ns off\nf 1 2 3\n";
    gel_body_view bodies[] = {posed_body(large), posed_body(triangle)};
    record_rising("alone.obj", NULL, &bodies[0], 1);
    assert_recorded("alone.obj", large);

    ((gel_vec3 *)bodies[0].positions)[0] = (gel_vec3){0.25f, 3, -2};
    recorder *output = start_recording("both.obj", NULL);
    assert_int_equal(write_bodies(output, 0, bodies, 2), GEL_OK);
    end_recording(output);
    assert_recorded("both.obj", "\nv 0.25 3 -2\n");
}

static void a_sequence_follows_a_changing_mesh(void **state)
{
    (void)state;
    gel_body_view first = posed_body(triangle), second = patchwork_body();
    recorder *output = start_recording("seq/%02d.obj", NULL);
    for (uint64_t frame = 0; frame < 3; frame++)
        assert_int_equal(write_bodies(output, frame, frame ? &second : &first, 1), GEL_OK);
    end_recording(output);
    assert_recorded("seq/00.obj", triangle);
    assert_recorded("seq/02.obj", "mtllib materials-");
    assert_int_equal(count_entries("seq"), 4);
}

static void a_frame_that_links_to_an_input_is_refused(void **state)
{
    (void)state;
    gel_body_view body = posed_body(triangle);
    plant_file("input.obj", "model");
    assert_int_equal(symlink("input.obj", "0.obj"), 0);
    const char *const reserved_paths[] = {"input.obj", NULL};
    recorder *output = start_recording("%d.obj", reserved_paths);
    assert_int_equal(write_bodies(output, 0, &body, 1), GEL_ERROR_FILE);
    end_recording(output);
    assert_string_equal(recorded_bytes("input.obj", NULL), "model");
}

static void assert_cache_holds(const char *path, uint32_t points, uint64_t samples)
{
    size_t size;
    const char *bytes = recorded_bytes(path, &size);
    assert_string_equal(bytes, "POINTCACHE2");
    assert_true(word_at(bytes, 12) == 1 && float_at(bytes, 20) == 0 && float_at(bytes, 24) == 1);
    assert_int_equal(word_at(bytes, 16), points);
    assert_int_equal(word_at(bytes, 28), samples);
    assert_int_equal(size, 32 + samples * points * 12);
}

static void a_cache_holds_every_frame_beside_its_rest_shape(void **state)
{
    (void)state;
    gel_body_view body = posed_body(triangle);
    record_rising("a.pc2", NULL, &body, 5);
    assert_cache_holds("a.pc2", 3, 5);
    assert_true(float_at(recorded_bytes("a.pc2", NULL), 32 + 4 * 36 + 2 * 12 + 4) == 5);
    assert_recorded("a.obj", triangle);
    record_rising("a.pc2", NULL, &body, 1);
    assert_int_equal(count_entries("."), 2);
}

static void files_beside_an_output_overwrite_nothing(void **state)
{
    (void)state;
    gel_body_view body = patchwork_body();
    plant_file("spot.obj", "somebody's model");
    plant_file("spot.rest.mtl", "somebody's materials");
    record_rising("spot.pc2", NULL, &body, 1);
    assert_string_equal(recorded_bytes("spot.obj", NULL), "somebody's model");
    assert_string_equal(recorded_bytes("spot.rest.mtl", NULL), "somebody's materials");
    assert_recorded("spot.rest.obj", "mtllib spot.rest-2.mtl\n");
    assert_non_null(strstr(recording_notes(), "spot.rest.obj"));

    record_rising("spot.pc2", (const char *[]){"./spot.rest.obj", NULL}, &body, 1);
    assert_recorded("spot.rest.obj", "\nv 0 0 0\n");
    assert_recorded("spot.rest-2.obj", "\nv 0 1 0\n");
    record_rising("7.pc2", (const char *[]){"%d.obj", NULL}, &body, 1);
    assert_int_not_equal(access("7.obj", F_OK), 0);
}

static void a_far_model_keeps_its_shape_in_floats(void **state)
{
    (void)state;
    gel_body_view body = posed_body(far_triangle);
    record_rising("far.pc2", NULL, &body, 1);
    const char *bytes = recorded_bytes("far.pc2", NULL);
    assert_true(float_at(bytes, 32 + 12) - float_at(bytes, 32) == 1 && float_at(bytes, 32 + 8) < 2);
    assert_non_null(strstr(recording_notes(), "4000000"));
}

/* Each key of a rising body must show it as many units up as it is frames in. Returns the number of keys. */
static int check_keys(const char *path, float *last_frame)
{
    glb_file file = read_glb(path);
    const cJSON *primitive = json_entry(json_entry(file.json, "meshes", 0), "primitives", 0);
    const cJSON *sampler = json_entry(json_entry(file.json, "animations", 0), "samplers", 0);
    int targets = cJSON_GetArraySize(cJSON_GetObjectItem(primitive, "targets"));
    for (int key = 0; key <= targets; key++) {
        float height = 0;
        for (int target = 0; target < targets; target++)
            height += glb_number(&file, sampler, "output", key * targets + target) *
                      glb_number(&file, json_entry(primitive, "targets", target), "POSITION", 1);
        *last_frame = glb_number(&file, sampler, "input", key) * GEL_FRAME_RATE;
        assert_near(height, *last_frame, 0.01);
    }
    cJSON_Delete(file.json);
    return targets + 1;
}

static void a_glb_holds_the_animation_materials_and_textures(void **state)
{
    (void)state;
    gel_body_view body = patchwork_body();
    record_rising("a.glb", NULL, &body, 10);
    float last = 0;
    assert_int_equal(check_keys("a.glb", &last), 10);

    glb_file file = read_glb("a.glb");
    const cJSON *mesh = json_entry(file.json, "meshes", 0), *tiles = json_entry(mesh, "primitives", 1);
    const cJSON *attributes = cJSON_GetObjectItem(tiles, "attributes");
    assert_int_equal(json_integer(json_entry(mesh, "primitives", 2), "mode"), 1);
    assert_int_equal(json_integer(json_entry(file.json, "accessors", json_integer(attributes, "POSITION")), "count"),
                     3);
    assert_true(glb_number(&file, attributes, "POSITION", 0) == 4);
    assert_near(glb_number(&file, attributes, "NORMAL", 2), 1, 1e-6);
    assert_true(glb_number(&file, attributes, "TEXCOORD_0", 1) == 0.75f);
    assert_string_equal(cJSON_GetStringValue(cJSON_GetObjectItem(json_entry(file.json, "materials", 0), "alphaMode")),
                        "BLEND");
    assert_memory_equal(glb_view(&file, json_entry(file.json, "images", 0)), "\x89PNG", 4);
    cJSON_Delete(file.json);
}

static void a_glb_has_linear_colours_and_a_far_models_offset(void **state)
{
    (void)state;
    gel_body_view body = posed_body("newmtl grey\nKd 0.5\nusemtl grey\nv 9000 0 0\nv 9002 0 0\nv 9000 2 0\nf 1 2 3\n");
    record_rising("a.glb", NULL, &body, 1);
    glb_file file = read_glb("a.glb");
    const cJSON *surface = cJSON_GetObjectItem(json_entry(file.json, "materials", 0), "pbrMetallicRoughness");
    assert_near(cJSON_GetNumberValue(json_entry(surface, "baseColorFactor", 0)), 0.214, 0.001);
    const cJSON *primitive = json_entry(json_entry(file.json, "meshes", 0), "primitives", 0);
    assert_true(cJSON_GetNumberValue(json_entry(json_entry(file.json, "nodes", 0), "translation", 0)) == 9001);
    assert_true(glb_number(&file, cJSON_GetObjectItem(primitive, "attributes"), "POSITION", 0) == -1);
    cJSON_Delete(file.json);
}

static void a_long_glb_has_fewer_keys_and_says_so(void **state)
{
    (void)state;
    gel_body_view body = posed_body(triangle);
    record_rising("long.glb", NULL, &body, 3002);
    float last = 0;
    assert_int_equal(check_keys("long.glb", &last), 257);
    assert_near(last, 3001, 0.01);
    assert_non_null(strstr(recording_notes(), "3002 frames are stored as 257 keys"));
}

static void a_changed_mesh_stops_a_cache_or_glb_and_keeps_the_frames(void **state)
{
    (void)state;
    gel_body_view bodies[] = {posed_body(triangle), posed_body(triangle), patchwork_body()};
    recorder *cache = start_recording("a.pc2", NULL), *glb = start_recording("a.glb", NULL);
    lift_body(&bodies[1], 1);
    for (uint32_t i = 0; i < 2; i++)
        assert_true(write_bodies(cache, i, &bodies[i], 1) == GEL_OK && write_bodies(glb, i, &bodies[i], 1) == GEL_OK);
    assert_int_equal(write_bodies(cache, 2, &bodies[2], 1), GEL_ERROR_LIMIT);
    assert_int_equal(write_bodies(glb, 2, bodies, 2), GEL_ERROR_LIMIT);
    end_recording(cache);
    end_recording(glb);
    float last = 0;
    assert_cache_holds("a.pc2", 3, 2);
    assert_int_equal(check_keys("a.glb", &last), 2);
}

static void other_faces_on_as_many_vertices_stop_a_cache(void **state)
{
    (void)state;
    gel_body_view before = posed_body("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 1 3 4\n");
    gel_body_view after = posed_body("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 4\nf 2 3 4\n");
    recorder *cache = start_recording("a.pc2", NULL);
    assert_int_equal(write_bodies(cache, 0, &before, 1), GEL_OK);
    assert_int_equal(write_bodies(cache, 1, &after, 1), GEL_ERROR_LIMIT);
    end_recording(cache);
}

static void a_full_disk_leaves_a_cache_and_a_glb_usable(void **state)
{
    (void)state;
    gel_body_view body = posed_body(triangle);
    recorder *cache = start_recording("a.pc2", NULL), *glb = start_recording("a.glb", NULL);
    limit_file_size(20000);
    uint64_t frame = 0;
    for (; frame < 1000 && write_bodies(cache, frame, &body, 1) == GEL_OK; frame++) {
        assert_int_equal(write_bodies(glb, frame, &body, 1), GEL_OK);
        lift_body(&body, 1);
    }
    end_recording(cache);
    assert_int_equal(record_finish(glb, NULL), GEL_ERROR_FILE);
    assert_int_equal(frame, (20000 - 32) / 36);
    assert_cache_holds("a.pc2", 3, frame);
    float last = 0;
    assert_in_range(check_keys("a.glb", &last), 2, 100);
    assert_int_equal(count_entries("."), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(an_obj_keeps_the_files_vertices_faces_and_materials),
        recording_test(an_obj_keeps_colours_offsets_and_loose_duplicates),
        recording_test(an_obj_is_smooth_where_the_window_is),
        recording_test(names_of_materials_and_groups_read_back),
        recording_test(bodies_share_a_materials_name_unless_they_differ),
        recording_test(any_file_name_finds_its_materials_and_texture),
        recording_test(several_bodies_get_a_group_each_and_an_override_wins),
        recording_test(one_body_is_in_its_files_units_and_several_in_the_scenes),
        recording_test(a_sequence_follows_a_changing_mesh),
        recording_test(a_frame_that_links_to_an_input_is_refused),
        recording_test(a_cache_holds_every_frame_beside_its_rest_shape),
        recording_test(files_beside_an_output_overwrite_nothing),
        recording_test(a_far_model_keeps_its_shape_in_floats),
        recording_test(a_glb_holds_the_animation_materials_and_textures),
        recording_test(a_glb_has_linear_colours_and_a_far_models_offset),
        recording_test(a_long_glb_has_fewer_keys_and_says_so),
        recording_test(a_changed_mesh_stops_a_cache_or_glb_and_keeps_the_frames),
        recording_test(other_faces_on_as_many_vertices_stop_a_cache),
        recording_test(a_full_disk_leaves_a_cache_and_a_glb_usable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
