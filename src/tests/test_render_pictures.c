/* Each drawing mode, material and view against a reference picture. The bodies have fixed poses, so tuning the solver
 * changes none of them. After a deliberate change of look, run `make references` and look at the new ones. */
#include "tests/support/gl_fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <GL/glew.h>
#include <png.h>

#include "base/vector.h"
#include "render/gl/draw_timer.h"
#include "render/gl/target.h"
#include "render/traced/embree.h"

#define REFERENCES "src/tests/data/pictures"
#define MAX_PARTICLES 2000

typedef struct reference_case {
    const char *name;
    gel_material material;
    quality quality;
    draw_mode draw;
    coloring coloring;
    void (*adjust)(fake_scene *fake); /* may be NULL */
    surface_finish finish;
} reference_case;

static bool writing;

static gel_vec3 lean(gel_vec3 p)
{
    return vec(p.x + 0.3f * p.y * p.y, p.y, p.z);
}

static gel_vec3 curl(gel_vec3 p)
{
    return vec(0.4f * sinf(4.5f * p.x), 0.55f - 0.4f * cosf(4.5f * p.x) + 0.04f * sinf(9 * p.z), p.z);
}

static void flat(fake_scene *fake)
{
    fake->view.shading = SHADING_FLAT;
}

static void dark(fake_scene *fake)
{
    fake->view.backdrop = BACKDROP_COLOR;
    fake->view.background = vec(0.05f, 0.05f, 0.1f);
    fake->view.paint = (paint){.colored = true, .color = {0.3f, 0.9f, 0.2f}};
}

static void staged(fake_scene *fake)
{
    dark(fake);
    fake->view.ground_colored = true;
    fake->view.ground = vec(0.95f, 0.8f, 0.3f);
    fake->view.light[0] = 70;
    fake->view.caption = "Größe: 100%";
}

static void transparent(fake_scene *fake)
{
    fake->view.backdrop = BACKDROP_TRANSPARENT;
}

static void crowded(fake_scene *fake)
{
    static gel_obstacle_view obstacles[2];
    obstacles[0] = fake_obstacle(GEL_OBSTACLE_SPHERE, vec(-0.8f, -0.1f, -1), vec(-0.1f, 0.6f, -0.3f));
    obstacles[1] = fake_obstacle(GEL_OBSTACLE_BOX, vec(0.5f, 0, -1), vec(1, 0.2f, -0.2f));
    fake->scene.obstacles = obstacles;
    fake->scene.obstacle_count = 2;
    fake->scene.active = fake_scene_add(fake, mesh_dome(12), GEL_MATERIAL_RUBBER, vec(0.7f, 0.2f, -0.6f))->view.body;
}

static void floorless(fake_scene *fake)
{
    crowded(fake);
    fake->scene.floor = false;
}

static void rollers(fake_scene *fake)
{
    static gel_obstacle_view obstacles[4];
    static const collider_look looks[4] = {{0},
                                           {.colored = true, .color = {0.1f, 0.15f, 0.3f}},
                                           {.colored = true, .turned = true, .color = {1, 0.6f, 0.2f}},
                                           {.hidden = true}};
    obstacles[0] = fake_obstacle(GEL_OBSTACLE_CYLINDER, vec(0.6f, 0, -0.6f), vec(1.2f, 0.6f, 0.6f));
    obstacles[1] = fake_obstacle(GEL_OBSTACLE_CYLINDER, vec(-0.4f, -0.4f, -0.1f), vec(0.4f, 0.4f, 0.1f));
    obstacles[1].transform = (gel_transform){{-0.9f, 0.1f, 0.4f}, gel_quat_from_angles(vec(90, 20, 0))};
    obstacles[1].bounds = (gel_box){{-1.3f, 0, 0}, {-0.5f, 0.2f, 0.8f}};
    obstacles[2] = fake_obstacle(GEL_OBSTACLE_SPHERE, vec(-1.2f, 0.2f, 0.1f), vec(-0.6f, 0.8f, 0.7f));
    obstacles[3] = fake_obstacle(GEL_OBSTACLE_BOX, vec(-0.5f, 0, 0.6f), vec(0.5f, 0.5f, 0.8f));
    fake->scene.obstacles = obstacles;
    fake->scene.obstacle_looks = looks;
    fake->scene.obstacle_count = 4;
}

static void squashed(fake_scene *fake)
{
    fake->bodies[0].view.squashing = true;
    fake->bodies[0].view.plate = (gel_box){{-0.6f, 0.72f, -0.6f}, {0.6f, 0.77f, 0.6f}};
}

/* Everything that a teaching view can show. */
static void add_view_data(fake_scene *fake)
{
    static float values[MAX_PARTICLES];
    static const gel_pin pins[] = {{.particle = 0}, {.particle = 290}, {.particle = 440}};
    static gel_vec3 nodes[27];
    static uint32_t cells[64];
    scene_body *body = &fake->bodies[0];
    assert_true(body->view.mesh->particle_count <= MAX_PARTICLES);
    for (uint32_t p = 0; p < body->view.mesh->particle_count; p++)
        values[p] =
            fake->view.coloring == COLORING_SPEED ? 4 * body->view.positions[p].y : 0.3f * body->view.positions[p].x;
    for (int i = 0; i < 27; i++)
        nodes[i] = vec(0.4f * (float)(i % 3 - 1), 0.3f * (float)(i / 3 % 3), 0.4f * (floorf((float)i / 9) - 1));
    for (uint32_t i = 0; i < 64; i++)
        cells[i] = (i & 1) + (i >> 3 & 1) + 3 * ((i >> 1 & 1) + (i >> 4 & 1)) + 9 * ((i >> 2 & 1) + (i >> 5 & 1));
    static verlet_mark marks[12];
    for (uint32_t i = 0; i < 12; i++)
        marks[i] = (verlet_mark){37 * i, {-0.1f, 0.1f, 0}, {0.02f * (float)i, -0.15f, 0}};
    body->marks = marks;
    body->mark_count = fake->view.coloring == COLORING_VERLET ? 12 : 0;
    body->values = values;
    body->view.pins = pins;
    body->view.pin_count = 3;
    body->view.nodes = fake->scene.contacts = nodes;
    body->view.node_count = fake->scene.contact_count = 27;
    body->view.cells = cells;
    body->view.cell_count = 8;
}

static void beamed(fake_scene *fake)
{
    fake->view.dark_room = true;
    fake->view.paint.refraction.dispersion = 3;
    fake->view.beams[0] = (beam){{-2, 0.45f, 0.5f}, {1, 0, -0.25f}, 0.2f};
    fake->view.beam_count = 1;
}

static void low_lamp(fake_scene *fake)
{
    fake->view.dark_room = true;
    fake->view.paint.refraction.dispersion = 3;
    fake->view.light[1] = 20;
    fake->view.caption = "Traced";
}

static void pinned_and_squashed(fake_scene *fake)
{
    add_view_data(fake);
    squashed(fake);
    transparent(fake);
}

static void out_of_focus(fake_scene *fake)
{
    rollers(fake);
    fake->view.camera.aperture = 3;
}

/* A weight on top, whose stress fades downward. */
static void loaded(fake_scene *fake)
{
    static gel_material_point points[1000];
    for (int i = 0; i < 1000; i++) {
        const int cell = i / 8,
                  place[3] = {2 * (cell % 5) + i % 2, 2 * (cell / 5 % 5) + i / 2 % 2, 2 * (cell / 25) + i / 4 % 2};
        gel_vec3 rest = vec_add_scaled(vec_all(-0.45f), vec((float)place[0], (float)place[1], (float)place[2]), 0.1f);
        points[i] =
            (gel_material_point){vec_add(rest, vec(0, 0.5f, 0)), rest, 0.001f, 1, {.yy = -2e4f * (rest.y + 0.5f)}};
    }
    fake->bodies[0].points = points;
    fake->bodies[0].point_count = 1000;
    fake->bodies[0].density = 1000;
}

static const reference_case cases[] = {
    {"jelly", .material = GEL_MATERIAL_JELLY},
    {"rubber", .material = GEL_MATERIAL_RUBBER},
    {"clay", .material = GEL_MATERIAL_CLAY},
    {"balloon", .material = GEL_MATERIAL_BALLOON},
    {"cloth", .material = GEL_MATERIAL_CLOTH},
    {"classic", .material = GEL_MATERIAL_CLASSIC},
    {"jelly-low", GEL_MATERIAL_JELLY, .quality = QUALITY_LOW},
    {"balloon-low", GEL_MATERIAL_BALLOON, .quality = QUALITY_LOW},
    {"cloth-low", GEL_MATERIAL_CLOTH, .quality = QUALITY_LOW},
    {"glass", .finish = FINISH_GLASS},
    {"foil", .finish = FINISH_FOIL},
    {"silk", GEL_MATERIAL_CLOTH, .finish = FINISH_SILK},
    {"cotton", GEL_MATERIAL_CLOTH, .finish = FINISH_COTTON},
    {"glass-low", .quality = QUALITY_LOW, .finish = FINISH_GLASS},
    {"foil-low", .quality = QUALITY_LOW, .finish = FINISH_FOIL},
    {"silk-low", GEL_MATERIAL_CLOTH, QUALITY_LOW, .finish = FINISH_SILK},
    {"staged", .adjust = staged, .finish = FINISH_PLASTIC},
    {"dark-medium", GEL_MATERIAL_JELLY, QUALITY_MEDIUM, .adjust = dark},
    {"lines", GEL_MATERIAL_JELLY, .draw = DRAW_LINES},
    {"points", GEL_MATERIAL_JELLY, .draw = DRAW_POINTS},
    {"flat", GEL_MATERIAL_JELLY, .adjust = flat},
    {"transparent", GEL_MATERIAL_JELLY, .adjust = transparent},
    {"scene", GEL_MATERIAL_JELLY, .adjust = crowded},
    {"rollers", GEL_MATERIAL_RUBBER, .adjust = rollers},
    {"squash", GEL_MATERIAL_JELLY, .adjust = squashed},
    {"strain", .coloring = COLORING_STRAIN, .adjust = add_view_data},
    {"speed", .coloring = COLORING_SPEED, .adjust = add_view_data},
    {"pins", .coloring = COLORING_PINS, .adjust = add_view_data},
    {"core", .coloring = COLORING_CORE, .adjust = add_view_data},
    {"verlet", .coloring = COLORING_VERLET, .adjust = add_view_data},
    {"contacts", .coloring = COLORING_CONTACTS, .adjust = add_view_data},
    {"beam", .adjust = beamed, .finish = FINISH_GLASS},
    {"polariscope", .coloring = COLORING_POLARISCOPE, .adjust = loaded},
    {"traced-scene", GEL_MATERIAL_JELLY, QUALITY_TRACED, .adjust = crowded},
    {"traced-glass", .quality = QUALITY_TRACED, .adjust = low_lamp, .finish = FINISH_GLASS},
    {"traced-foil", .quality = QUALITY_TRACED, .adjust = out_of_focus, .finish = FINISH_FOIL},
    {"traced-silk", GEL_MATERIAL_CLOTH, QUALITY_TRACED, .adjust = staged, .finish = FINISH_SILK},
    {"traced-cloth", GEL_MATERIAL_CLOTH, QUALITY_TRACED, .adjust = pinned_and_squashed},
};
#define CASE_COUNT (sizeof cases / sizeof *cases)

static void save(const image *image, const char *path)
{
    png_image png = {
        .version = PNG_IMAGE_VERSION, .width = image->width, .height = image->height, .format = PNG_FORMAT_RGBA};
    if (!png_image_write_to_file(&png, path, 0, image->pixels, 0, NULL))
        print_error("%s: %s\n", path, png.message);
}

/* A picture that differs is left in the build folder to look at. */
static bool matches_reference(const image *drawn, const char *name)
{
    char path[128];
    snprintf(path, sizeof path, REFERENCES "/%s.png", name);
    if (writing)
        save(drawn, path);
    image reference;
    bool alike = image_load(path, &reference, NULL) && images_alike(drawn, &reference);
    image_free(&reference);
    if (!alike) {
        print_error("build/%s.png is not like %s\n", name, path);
        snprintf(path, sizeof path, "build/%s.png", name);
        save(drawn, path);
    }
    return alike;
}

static image draw_case(gl_fixture *gl_fixture, const reference_case *test)
{
    fake_scene fake;
    fake_scene_init(&fake);
    bool cloth = test->material == GEL_MATERIAL_CLOTH;
    fake_scene_add(&fake, cloth ? mesh_square(24) : mesh_dome(24), test->material, vec_all(0));
    fake_scene_bend(&fake, cloth ? curl : lean);
    fake.view.quality = test->quality;
    fake.view.draw = test->draw;
    fake.view.paint.finish = test->finish;
    fake.view.coloring = test->coloring;
    fake.view.camera.zoom = 1.2f;
    if (test->adjust)
        test->adjust(&fake);
    fake_scene_frame(&fake);
    image drawn =
        gl_fixture_draw(gl_fixture, fake_scene_picture(&fake, test->coloring ? 240 : 160, test->coloring ? 240 : 120));
    fake_scene_free(&fake);
    return drawn;
}

static void each_look_matches_its_reference_and_no_other(void **state)
{
    image drawn[CASE_COUNT];
    size_t matched = 0, count = CASE_COUNT;
    while (cases[count - 1].quality == QUALITY_TRACED && !embree_check(&(gel_error){0}))
        count--;
    for (size_t i = 0; i < count; i++) {
        drawn[i] = draw_case(*state, &cases[i]);
        matched += matches_reference(&drawn[i], cases[i].name);
        for (size_t j = 0; j < i; j++)
            if (images_alike(&drawn[i], &drawn[j]))
                fail_msg("the tolerance cannot tell %s from %s", cases[i].name, cases[j].name);
    }
    for (size_t i = 0; i < count; i++)
        image_free(&drawn[i]);
    assert_int_equal(matched, count);
}

/* A card makes its shadows with shaders, lights each face as it is drawn, and confines no pass to a rectangle. */
static void a_card_and_software_gl_draw_alike(void **state)
{
    static const reference_case hard_cases[] = {
        {"crowded", GEL_MATERIAL_JELLY, .adjust = crowded},
        {"pinned", GEL_MATERIAL_CLOTH, QUALITY_MEDIUM, .adjust = pinned_and_squashed},
        {"floorless", GEL_MATERIAL_JELLY, .adjust = floorless}};
    gl_fixture card = *(gl_fixture *)*state;
    card.renderer = renderer_create_for(DEVICE_CARD, &(render_host){.find = find_built_in}, NULL);
    assert_non_null(card.renderer);
    for (size_t i = 0; i < sizeof hard_cases / sizeof *hard_cases; i++) {
        image expected = draw_case(*state, &hard_cases[i]), drawn = draw_case(&card, &hard_cases[i]);
        size_t count = (size_t)4 * drawn.width * drawn.height, total = 0, outliers = 0;
        for (size_t c = 0; c < count; c++) {
            int difference = abs(image_premultiplied(&drawn, c) - image_premultiplied(&expected, c));
            total += (size_t)difference;
            outliers += difference > 4;
        }
        if (total > count / 8 || outliers > count / 250)
            fail_msg("%s differs by %zu levels, with %zu outliers", hard_cases[i].name, total, outliers);
        image_free(&expected);
        image_free(&drawn);
    }
    renderer_destroy(card.renderer);
}

static bool hud_matches(gl_fixture *gl_fixture, const char *name, const hud *hud, coloring coloring)
{
    fake_scene fake;
    fake_scene_init(&fake);
    fake_scene_frame(&fake);
    fake.scene.floor = false;
    fake.view.quality = QUALITY_LOW;
    fake.view.coloring = coloring;
    picture picture = fake_scene_picture(&fake, 560, 360);
    picture.hud = hud;
    image drawn = gl_fixture_draw(gl_fixture, picture);
    bool alike = matches_reference(&drawn, name);
    image_free(&drawn);
    return alike;
}

static void the_hud_matches_its_references(void **state)
{
    static plots plots;
    for (int i = 0; i < PLOT_FRAMES + 40; i++)
        plots_add(&plots, &(gel_measures){
                              .kinetic = 90 * exp(-i / 200.0) * (1 + sin(i / 9.0)), .potential = 1200, .volume = 0.3});
    const panel panel = {
        {{"stiffness", "Pa", 4e5, 1e3, 1e7, true, false}, {"gravity", "m/s²", 9.81, 0, 30, false, false}}, 2, 1};
    const hud_row rows[] = {
        {NULL, "Try"}, {"j", "jiggle"}, {"i", "inflate"}, {"Space", "pause"}, {"h", "all the keys"}};
    const hud_message messages[] = {
        {"inflate 2", 0.5f, false},
        {"größe.obj:12: there is no vertex 99, and this message is too long for one line of the window", 1, true}};
    const hud_console console = {"material ", 9, messages, 2, (const char *const[]){"jelly", "rubber"}, 2};
    const double stages[GEL_STAGE_COUNT] = {1e-4, 5e-4, 9e-4, 2e-4};
    const char *status = "mould\t3,998 particles\t7,992 edges\tjelly\tpins average:50 (2%)\tjiggle\t60 fps";

    const hud playing = {1, true, status, "paused", true, messages, 2, rows, 5, .panel = &panel, .plots = &plots};
    const hud typing = {1, true, status, .console = &console, .stage_seconds = stages};
    const hud asking = {2, .help = rows, .help_count = 5};
    int matched = hud_matches(*state, "hud", &playing, COLORING_ENERGY);
    matched += hud_matches(*state, "console", &typing, COLORING_STAGES);
    matched += hud_matches(*state, "help", &asking, COLORING_MATERIAL);
    assert_int_equal(matched, 3);
}

static void the_timer_gives_one_result_for_each_picture_that_it_times(void **state)
{
    fake_scene fake;
    draw_timer timer = {0};
    double seconds = 0;
    fake_scene_init(&fake);
    target window = {0};
    assert_true(target_bind(&window, TARGET_PLAIN, 32, 32, NULL));
    assert_false(draw_timer_take(&timer, &seconds));
    for (int pictures = 1; pictures <= 2; pictures++) {
        for (int i = 0; i < pictures; i++) {
            draw_timer_begin(&timer);
            image drawn = gl_fixture_draw(*state, fake_scene_picture(&fake, 32, 32));
            draw_timer_end(&timer);
            image_free(&drawn);
        }
        glFinish();
        seconds = 0;
        assert_true(draw_timer_take(&timer, &seconds) && seconds > 0);
        assert_false(draw_timer_take(&timer, &seconds));
    }
    draw_timer_free(&timer);
    target_destroy(&window);
}

int main(int count, char **arguments)
{
    writing = count > 1 && !strcmp(arguments[1], "--write");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_look_matches_its_reference_and_no_other),
        cmocka_unit_test(a_card_and_software_gl_draw_alike),
        cmocka_unit_test(the_hud_matches_its_references),
        cmocka_unit_test(the_timer_gives_one_result_for_each_picture_that_it_times),
    };
    return cmocka_run_group_tests(tests, gl_fixture_set_up, gl_fixture_tear_down);
}
