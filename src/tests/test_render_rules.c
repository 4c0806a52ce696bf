/* What must hold of every picture: which colours win, what is kept between pictures, and failures. */
#include "render/shot/follow.h"
#include "tests/support/gl_fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/vector.h"

#define IMAGES "src/tests/data/images"
#define SIDE 96

/* An upright square facing the camera, as two triangles with UVs. */
#define WALL_POINTS "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
#define LOWER_RIGHT "f 1/1 2/2 3/3\n"
#define UPPER_LEFT "f 1/1 3/3 4/4\n"
#define WALL WALL_POINTS LOWER_RIGHT UPPER_LEFT
#define GREEN_TO_BLUE_WALL "v 0 0 0 0 1 0\nv 1 0 0 0 0 1\nv 1 1 0 0 0 1\nv 0 1 0 0 1 0\nf 1 2 3 4\n"

static void make_wall(fake_scene *fake, const char *obj, gel_material material, quality quality)
{
    fake_scene_init(fake);
    fake_scene_add(fake, mesh_from_text(obj, IMAGES), material, vec_all(0));
    fake->scene.floor = false;
    fake->view.camera.yaw = fake->view.camera.pitch = 0;
    fake->view.backdrop = BACKDROP_COLOR;
    fake->view.background = vec_all(0);
    fake->view.quality = quality;
}

/* Names the hues of the wall's quarters in reading order: red, green, blue, white, black (k) or none of those. */
static void assert_quarters(gl_fixture *gl_fixture, const fake_scene *fake, const char *expected)
{
    image image = gl_fixture_draw(gl_fixture, fake_scene_picture(fake, SIDE, SIDE));
    char hues[5] = "";
    for (int q = 0; q < 4; q++) {
        const uint8_t *p = image_pixel(&image, SIDE * (q & 1 ? 0.7f : 0.3f), SIDE * (q & 2 ? 0.8f : 0.4f));
        hues[q] = '?';
        for (int c = 0; c < 3; c++)
            if (p[c] > p[(c + 1) % 3] + 50 && p[c] > p[(c + 2) % 3] + 50)
                hues[q] = "rgb"[c];
        if (abs(p[0] - p[1]) + abs(p[1] - p[2]) < 30)
            hues[q] = p[0] > 100 ? 'w' : 'k';
    }
    image_free(&image);
    assert_string_equal(hues, expected);
}

static void a_models_own_colours_win_until_the_user_asks(void **state)
{
    const char *const models[][2] = {
        {"newmtl a\nKd 0 0 0\nmap_Kd quarters.png\n" WALL_POINTS "usemtl a\n" LOWER_RIGHT UPPER_LEFT, "rgbw"},
        {"newmtl a\nKd 0 0 1\nnewmtl b\nKd 0 1 0\n" WALL_POINTS "usemtl a\n" LOWER_RIGHT "usemtl b\n" UPPER_LEFT,
         "gbbb"},
        {GREEN_TO_BLUE_WALL, "gbgb"}};
    for (int i = 0; i < 3 * 4; i++) {
        fake_scene fake;
        make_wall(&fake, models[i / 4][0], i & 1 ? GEL_MATERIAL_JELLY : GEL_MATERIAL_RUBBER,
                  i & 2 ? QUALITY_LOW : QUALITY_HIGH);
        assert_quarters(*state, &fake, models[i / 4][1]);
        fake.view.paint = (paint){.colored = true, .color = {1, 0, 0}};
        assert_quarters(*state, &fake, "rrrr");
        fake.bodies[0].paint = &(paint){.colored = true, .color = {0, 0, 1}};
        assert_quarters(*state, &fake, "bbbb");
        fake_scene_free(&fake);
    }
}

/* A wall of strips narrower than a pixel, whose sides take turns at these two vertex colours. */
static image draw_strips(gl_fixture *gl_fixture, const char *even, const char *odd, draw_mode mode)
{
    char obj[32768];
    FILE *text = fmemopen(obj, sizeof obj, "w");
    assert_non_null(text);
    for (int i = 0; i <= 3 * SIDE; i++) {
        const char *color = i % 2 ? odd : even;
        fprintf(text, "v %d 0 0 %s\nv %d %d 0 %s\n%s", i, color, i, 3 * SIDE, color, i ? "f -4 -2 -1 -3\n" : "");
    }
    assert_int_equal(fclose(text), 0);
    fake_scene fake;
    make_wall(&fake, obj, GEL_MATERIAL_CLASSIC, QUALITY_HIGH);
    fake.view.draw = mode;
    image image = gl_fixture_draw(gl_fixture, fake_scene_picture(&fake, SIDE, SIDE));
    fake_scene_free(&fake);
    return image;
}

static void multisampling_keeps_a_face_between_its_vertex_colours(void **state)
{
    for (draw_mode mode = DRAW_QUADS; mode <= DRAW_LINES; mode++) {
        image low = draw_strips(*state, "1 0 0", "1 0 0", mode), high = draw_strips(*state, "1 .6 0", "1 .6 0", mode);
        image mixed = draw_strips(*state, "1 0 0", "1 .6 0", mode);
        assert_true(image_pixel(&high, SIDE / 2.0f, SIDE / 2.0f)[1] >
                    image_pixel(&low, SIDE / 2.0f, SIDE / 2.0f)[1] + 50);
        for (size_t green = 1; green < (size_t)4 * SIDE * SIDE; green += 4)
            assert_in_range(mixed.pixels[green] + 2, low.pixels[green], high.pixels[green] + 4);
        image_free(&low);
        image_free(&high);
        image_free(&mixed);
    }
}

/* How many pixels of a black dome with these MTL lines are brighter than `level`. */
static int count_glints(gl_fixture *gl_fixture, const char *lines, gel_material material, quality quality, int level)
{
    enum {
        AROUND = 24,
        RINGS = 8
    };
    char obj[16384];
    FILE *text = fmemopen(obj, sizeof obj, "w");
    assert_non_null(text);
    fprintf(text, "newmtl a\nKd 0 0 0\n%s\nusemtl a\n", lines);
    for (int i = 0; i < (RINGS + 1) * AROUND; i++) {
        int ring = i / AROUND, next = ring * AROUND + (i + 1) % AROUND;
        double tilt = M_PI / 2 * (ring + 0.1) / (double)RINGS, turn = 2 * M_PI * (i % AROUND) / (double)AROUND;
        fprintf(text, "v %f %f %f\n", sin(tilt) * cos(turn), sin(tilt) * sin(turn), cos(tilt));
        if (ring < RINGS)
            fprintf(text, "f %d %d %d %d\n", i + 1, i + 1 + AROUND, next + 1 + AROUND, next + 1);
    }
    assert_int_equal(fclose(text), 0);
    fake_scene fake;
    make_wall(&fake, obj, material, quality);
    image image = gl_fixture_draw(gl_fixture, fake_scene_picture(&fake, SIDE, SIDE));
    int count = 0;
    for (size_t i = 0; i < (size_t)4 * SIDE * SIDE; i += 4)
        count += image.pixels[i + 1] > level;
    image_free(&image);
    fake_scene_free(&fake);
    return count;
}

static void ks_and_ns_shape_the_highlight_of_opaque_bodies(void **state)
{
    for (quality quality = QUALITY_MEDIUM; quality <= QUALITY_HIGH; quality++) {
        int matt = count_glints(*state, "Ks 0\nNs 20", GEL_MATERIAL_CLAY, quality, 60);
        int faint = count_glints(*state, "Ks 0.3\nNs 20", GEL_MATERIAL_CLAY, quality, 60);
        int broad = count_glints(*state, "Ks 1\nNs 20", GEL_MATERIAL_CLAY, quality, 60);
        int narrow = count_glints(*state, "Ks 1\nNs 400", GEL_MATERIAL_CLAY, quality, 60);
        assert_true(matt < faint && faint < broad && matt < narrow && narrow < broad);
        assert_int_equal(count_glints(*state, "Ks 1\nNs 20", GEL_MATERIAL_CLAY, quality, 220), 0);
        assert_true(count_glints(*state, "Ks 1\nNs 400", GEL_MATERIAL_CLAY, quality, 220) > 0);
    }
    assert_true(count_glints(*state, "", GEL_MATERIAL_RUBBER, QUALITY_HIGH, 80) >
                count_glints(*state, "Ks 0\nNs 20", GEL_MATERIAL_RUBBER, QUALITY_HIGH, 80));
    assert_int_equal(count_glints(*state, "", GEL_MATERIAL_JELLY, QUALITY_HIGH, 80),
                     count_glints(*state, "Ks 0\nNs 20", GEL_MATERIAL_JELLY, QUALITY_HIGH, 80));
}

static void a_texture_can_be_given_and_may_have_holes(void **state)
{
    fake_scene fake;
    make_wall(&fake, WALL, GEL_MATERIAL_RUBBER, QUALITY_LOW);
    fake.view.paint = (paint){.texture = IMAGES "/quarters.tga"};
    assert_quarters(*state, &fake, "rgbw");
    fake.view.paint = (paint){.texture = IMAGES "/holes.png"};
    assert_quarters(*state, &fake, "rgbk");
    fake_scene_free(&fake);
}

static void a_broken_texture_warns_once_and_the_model_is_drawn(void **state)
{
    gl_fixture *gl_fixture = *state;
    fake_scene fake;
    make_wall(&fake, "newmtl a\nKd 0 1 0\nmap_Kd wide.png\n" WALL_POINTS "usemtl a\n" LOWER_RIGHT UPPER_LEFT,
              GEL_MATERIAL_RUBBER, QUALITY_LOW);
    gl_fixture->warning_count = 0;
    assert_quarters(gl_fixture, &fake, "gggg");
    assert_quarters(gl_fixture, &fake, "gggg");
    assert_int_equal(gl_fixture->warning_count, 1);
    assert_non_null(strstr(gl_fixture->warning, "wide.png"));
    renderer_reload_textures(gl_fixture->renderer);
    assert_quarters(gl_fixture, &fake, "gggg");
    assert_int_equal(gl_fixture->warning_count, 2);
    fake_scene_free(&fake);
}

static gel_vec3 mirror(gel_vec3 p)
{
    return vec(-p.x, p.y, p.z);
}

static void a_kept_mesh_takes_its_new_pose_and_gets_its_colours_back(void **state)
{
    fake_scene fake;
    make_wall(&fake, GREEN_TO_BLUE_WALL, GEL_MATERIAL_RUBBER, QUALITY_LOW);
    assert_quarters(*state, &fake, "gbgb");
    fake.view.coloring = COLORING_STRAIN;
    image other = gl_fixture_draw(*state, fake_scene_picture(&fake, SIDE, SIDE));
    image_free(&other);
    fake.view.coloring = COLORING_MATERIAL;
    fake_scene_bend(&fake, mirror);
    assert_quarters(*state, &fake, "bgbg");
    fake_scene_free(&fake);
}

/* A marker covers too few pixels for a reference picture to hold it. */
static void a_pin_is_marked_where_it_is_unless_marks_are_off(void **state)
{
    fake_scene fake;
    make_wall(&fake, WALL, GEL_MATERIAL_RUBBER, QUALITY_LOW);
    fake.view.background = vec_all(1);
    fake.bodies[0].view.pins = &(gel_pin){.particle = 2};
    fake.bodies[0].view.pin_count = 1;
    projection projection = camera_projection(&fake.camera, &fake.view.camera, SIDE, SIDE);
    float at[2];
    assert_true(project_point(&projection, fake.bodies[0].view.positions[2], at));
    for (int marks = 0; marks < 2; marks++) {
        fake.view.mark_pins = marks;
        image image = gl_fixture_draw(*state, fake_scene_picture(&fake, SIDE, SIDE));
        assert_int_equal(image_pixel(&image, at[0], at[1])[0] < 100, marks);
        image_free(&image);
    }
    fake_scene_free(&fake);
}

static void a_torn_body_is_drawn_from_its_new_mesh(void **state)
{
    fake_scene fake;
    make_wall(&fake, WALL, GEL_MATERIAL_RUBBER, QUALITY_LOW);
    fake.view.paint = (paint){.texture = IMAGES "/quarters.png"};
    assert_quarters(*state, &fake, "rgbw");

    /* The upper left triangle comes away, and goes far off. */
    gel_body_view whole = fake.bodies[0].view;
    gel_body_view *torn = &fake.bodies[0].view;
    assert_int_equal(gel_mesh_split(NULL, whole.mesh, (uint32_t[]){0, 1, 2, 4, 5, 3}, 6, &torn->mesh, NULL), GEL_OK);
    torn->positions =
        (gel_vec3[]){whole.positions[0], whole.positions[1], whole.positions[2], {9, 1, 0}, {9, 0, 0}, {10, 1, 0}};
    torn->normals = NULL;
    torn->revision++;
    assert_quarters(*state, &fake, "kgbw");
    gel_mesh_release(torn->mesh);
    *torn = whole;
    fake_scene_free(&fake);
}

static void the_background_is_exact_or_clear(void **state)
{
    fake_scene fake;
    fake_scene_init(&fake);
    fake_scene_add(&fake, mesh_dome(12), GEL_MATERIAL_JELLY, vec_all(0));
    fake.view.background = vec(0, 0.4f, 1);
    for (quality quality = QUALITY_LOW; quality <= QUALITY_HIGH; quality += 2) {
        fake.view.quality = quality;
        fake.view.backdrop = BACKDROP_COLOR;
        image image = gl_fixture_draw(*state, fake_scene_picture(&fake, SIDE, SIDE));
        assert_memory_equal(image.pixels, ((uint8_t[]){0, 102, 255, 255}), 4);
        image_free(&image);

        fake.view.backdrop = BACKDROP_TRANSPARENT;
        image = gl_fixture_draw(*state, fake_scene_picture(&fake, SIDE, SIDE));
        int shadowed = 0;
        for (size_t i = 3; i < (size_t)4 * SIDE * SIDE; i += 4)
            shadowed += image.pixels[i] > 10 && image.pixels[i] < 200;
        assert_true(image.pixels[3] == 0 && image_pixel(&image, SIDE * 0.5f, SIDE * 0.5f)[3] == 255 && shadowed > 200);
        image_free(&image);
    }
    fake_scene_free(&fake);
}

static void make_dome(fake_scene *fake, gel_vec3 base, quality quality)
{
    fake_scene_init(fake);
    fake_scene_add(fake, mesh_dome(12), GEL_MATERIAL_RUBBER, base);
    fake->view.camera.yaw = 0;
    fake->view.camera.zoom = 0.4f;
    fake->view.quality = quality;
    fake->view.grid = false;
}

/* The green of the pixel where a point of the scene is. */
static int brightness_at(gl_fixture *gl_fixture, const fake_scene *fake, gel_vec3 point)
{
    projection projection = camera_projection(&fake->camera, &fake->view.camera, SIDE, SIDE);
    float at[2];
    assert_true(project_point(&projection, point, at) && at[0] >= 0 && at[0] < SIDE && at[1] >= 0 && at[1] < SIDE);
    image image = gl_fixture_draw(gl_fixture, fake_scene_picture(fake, SIDE, SIDE));
    int green = image_pixel(&image, at[0], at[1])[1];
    image_free(&image);
    return green;
}

static void shadows_follow_the_lamp_and_the_colliders(void **state)
{
    for (quality quality = QUALITY_LOW; quality <= QUALITY_HIGH; quality += 2) {
        fake_scene fake;
        make_dome(&fake, vec_all(0), quality);
        for (int side = -1; side <= 1; side += 2) {
            fake.view.light[0] = 90 * (float)side;
            fake.view.light[1] = 25;
            gel_vec3 sunny = vec(0.8f * (float)side, 0, 0);
            assert_true(brightness_at(*state, &fake, sunny) > brightness_at(*state, &fake, vec_scale(sunny, -1)) + 20);
        }

        fake.view.light[1] = 90;
        gel_vec3 spot = vec(1.1f, 0, 0.3f);
        int bare = brightness_at(*state, &fake, spot);
        gel_obstacle_view lid = fake_obstacle(GEL_OBSTACLE_BOX, vec(-9, 0.5f, 0), vec(-8.4f, 0.6f, 0.6f));
        collider_look look = {0};
        fake.scene.obstacles = &lid;
        fake.scene.obstacle_looks = &look;
        fake.scene.obstacle_count = 1;
        assert_in_range(brightness_at(*state, &fake, spot), bare - 2, bare + 2);
        lid.transform.position.x = 1.1f;
        lid.bounds = (gel_box){{0.8f, 0.5f, 0}, {1.4f, 0.6f, 0.6f}};
        assert_true(brightness_at(*state, &fake, spot) < bare - 20);
        look.hidden = true;
        assert_in_range(brightness_at(*state, &fake, spot), bare - 2, bare + 2);
        fake_scene_free(&fake);
    }
}

/* The camera frames only the top of so tall a plinth. */
static void a_wall_is_evenly_lit_down_to_the_floor(void **state)
{
    fake_scene fake;
    make_dome(&fake, vec(0, 9, 0), QUALITY_HIGH);
    gel_obstacle_view plinth = fake_obstacle(GEL_OBSTACLE_BOX, vec(-1, 0, -1), vec(1, 9, 1));
    fake.scene.obstacles = &plinth;
    fake.scene.obstacle_count = 1;
    fake.view.camera.zoom = 0.5f;
    fake.view.light[0] = 0;
    camera_snap(&fake.camera, &(camera_subject){.bounds = {{-1, 0, -1}, {1, 1, 1}}, .floor = true});
    int foot = brightness_at(*state, &fake, vec(0, 0.1f, 1));
    assert_in_range(brightness_at(*state, &fake, vec(0, 1.2f, 1)), foot - 4, foot + 4);
    assert_true(foot > 200);
    fake_scene_free(&fake);
}

static void the_floor_has_its_colour_and_its_lines_can_be_left_out(void **state)
{
    for (quality quality = QUALITY_LOW; quality <= QUALITY_HIGH; quality++) {
        fake_scene fake;
        make_dome(&fake, vec(0, 50, 0), quality);
        camera_snap(&fake.camera, &(camera_subject){.bounds = {{-0.5f, 0, -0.5f}, {0.5f, 0.1f, 0.5f}}, .floor = true});
        fake.view.camera.zoom = 6;
        for (int i = 0; i < 4; i++) {
            fake.view.grid = i & 1;
            fake.view.ground_colored = i & 2;
            fake.view.ground = vec(0, 0.8f, 0);
            image image = gl_fixture_draw(*state, fake_scene_picture(&fake, SIDE, SIDE));
            const uint8_t *row = image_pixel(&image, 0, 0.56f * SIDE);
            int roughness = 0;
            for (size_t x = 4; x < (size_t)4 * SIDE; x += 4)
                roughness = abs(row[x + 1] - row[x - 3]) > roughness ? abs(row[x + 1] - row[x - 3]) : roughness;
            assert_int_equal(roughness > 4, fake.view.grid);
            assert_int_equal(row[0] < 20 && row[1] > 160, fake.view.ground_colored);
            image_free(&image);
        }
        fake_scene_free(&fake);
    }
}

/* This is what lets a range of frames be drawn on another machine. */
static void a_picture_does_not_depend_on_earlier_ones(void **state)
{
    fake_scene fake;
    fake_scene_init(&fake);
    fake_scene_add(&fake, mesh_dome(12), GEL_MATERIAL_JELLY, vec_all(0));
    image first = gl_fixture_draw(*state, fake_scene_picture(&fake, SIDE, SIDE));
    for (int i = 0; i < 3 * DRAW_MODE_COUNT; i++) {
        fake.view.draw = (draw_mode)(i / 3);
        fake.view.coloring = (coloring[]){COLORING_PINS, COLORING_CORE, COLORING_MATERIAL}[i % 3];
        fake.view.quality = QUALITY_LOW;
        image other = gl_fixture_draw(*state, fake_scene_picture(&fake, 1 + 20 * i, 161 - 20 * i));
        image_free(&other);
    }
    fake.view = view_defaults();
    image again = gl_fixture_draw(*state, fake_scene_picture(&fake, SIDE, SIDE));
    assert_memory_equal(first.pixels, again.pixels, (size_t)4 * SIDE * SIDE);
    image_free(&first);
    image_free(&again);
    fake_scene_free(&fake);
}

/* Software GL keeps old samples in its G-buffer, and after 255 batches their numbers come round again. */
static void a_picture_shows_nothing_of_an_old_one_of_its_size(void **state)
{
    fake_scene fake;
    fake_scene_init(&fake);
    for (int i = 0; i < 3; i++)
        fake_scene_add(&fake, mesh_dome(6), GEL_MATERIAL_JELLY, vec(0.3f * (float)i, 0, 0));
    fake.view.quality = QUALITY_MEDIUM;
    image first = {0};
    for (int i = 0; i < 2 + 255 / 3; i++) {
        fake.view.camera.zoom = i == 1 ? 2 : 1;
        image drawn = gl_fixture_draw(*state, fake_scene_picture(&fake, 48, 48));
        if (i > 1)
            assert_memory_equal(drawn.pixels, first.pixels, (size_t)4 * 48 * 48);
        if (i)
            image_free(&drawn);
        else
            first = drawn;
    }
    image_free(&first);
    fake_scene_free(&fake);
}

static void a_broken_shader_leaves_the_old_one_in_use(void **state)
{
    gl_fixture *gl_fixture = *state;
    fake_scene fake;
    gel_error error;
    make_wall(&fake, WALL, GEL_MATERIAL_JELLY, QUALITY_LOW);
    assert_quarters(gl_fixture, &fake, "rrrr");

    gl_fixture->swapped_name = "quick.glsl";
    gl_fixture->swapped_text = "\n\nvoid main() { nonsense; }";
    assert_false(renderer_reload_shaders(gl_fixture->renderer, &error));
    assert_non_null(strstr(error.message, "quick.glsl:3:"));
    assert_quarters(gl_fixture, &fake, "rrrr");

    /* A user's own shader, which leans on the names that the built-in ones share. */
    gl_fixture->swapped_text =
        "#ifdef VERTEX\nvoid main() { place_vertex(); }\n#else\nout vec4 color;\n"
        "vec3 unused() { return textured() + lamps(KEY + LAMP, softness.x) + room(FILL + RIM) +\n"
        "    floor_presence(pool.xy) + remoteness(pool.xyz) + opacity(gloss.x); }\n"
        "void main() { color = vec4(0, 1, 0, 1); }\n#endif";
    assert_true(renderer_reload_shaders(gl_fixture->renderer, &error));
    assert_quarters(gl_fixture, &fake, "gggg");
    fake_scene_free(&fake);
}

static void an_impossible_size_is_an_error(void **state)
{
    gl_fixture *gl_fixture = *state;
    fake_scene fake;
    gel_error error;
    uint8_t pixel[4];
    fake_scene_init(&fake);
    picture picture = fake_scene_picture(&fake, 1000000, 1);
    assert_false(renderer_read(gl_fixture->renderer, &picture, pixel, &error));
    assert_int_equal(error.status, GEL_ERROR_LIMIT);
    picture.width = 1;
    assert_true(renderer_read(gl_fixture->renderer, &picture, pixel, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_models_own_colours_win_until_the_user_asks),
        cmocka_unit_test(multisampling_keeps_a_face_between_its_vertex_colours),
        cmocka_unit_test(ks_and_ns_shape_the_highlight_of_opaque_bodies),
        cmocka_unit_test(a_texture_can_be_given_and_may_have_holes),
        cmocka_unit_test(a_broken_texture_warns_once_and_the_model_is_drawn),
        cmocka_unit_test(a_kept_mesh_takes_its_new_pose_and_gets_its_colours_back),
        cmocka_unit_test(a_pin_is_marked_where_it_is_unless_marks_are_off),
        cmocka_unit_test(a_torn_body_is_drawn_from_its_new_mesh),
        cmocka_unit_test(the_background_is_exact_or_clear),
        cmocka_unit_test(shadows_follow_the_lamp_and_the_colliders),
        cmocka_unit_test(a_wall_is_evenly_lit_down_to_the_floor),
        cmocka_unit_test(the_floor_has_its_colour_and_its_lines_can_be_left_out),
        cmocka_unit_test(a_picture_does_not_depend_on_earlier_ones),
        cmocka_unit_test(a_picture_shows_nothing_of_an_old_one_of_its_size),
        cmocka_unit_test(an_impossible_size_is_an_error),
        cmocka_unit_test(a_broken_shader_leaves_the_old_one_in_use), /* last, since it leaves a shader swapped */
    };
    return cmocka_run_group_tests(tests, gl_fixture_set_up, gl_fixture_tear_down);
}
