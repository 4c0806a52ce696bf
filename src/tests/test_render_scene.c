/* The scene description and the HUD's draw list. This program is linked without GL: see src/make/render.mk. */
#include <string.h>

#include "base/vector.h"
#include "render/hud/hud.h"
#include "render/hud/overlay.h"
#include "render/scene/description.h"
#include "render/scene/fields.h"
#include "tests/support/fake_bodies.h"
#include "tests/support/testing.h"

#define IMAGES "src/tests/data/images"
#define WIDTH 640
#define HEIGHT 480

/* A tetrahedron whose second face has another finish than the rest. */
#define TWO_FINISHES                                                                                                   \
    "newmtl skin\nKd 0.25 0.5 0.5\nmap_Kd holes.png\n"                                                                 \
    "newmtl glass\nKd 0 0 1\nd 0.5\nKs 1 1 1\nNs 198\n"                                                                \
    "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0.25 0.75\n"                                                               \
    "usemtl skin\nf 1/1 3/1 2/1\nusemtl glass\nf 1/1 2/1 4/1\nusemtl skin\nf 2/1 3/1 4/1\nf 3/1 1/1 4/1\n"

typedef struct fixture {
    fake_scene fake;
    scene_description description;
    draw_list list;
    int warnings;
} fixture;

static void count_warning(void *user, const char *message)
{
    (void)message;
    ((fixture *)user)->warnings++;
}

static int set_up(void **state)
{
    static fixture shared;
    render_host host = {find_built_in, count_warning, &shared, false};
    shared.description = scene_description_make(&host, NULL);
    shared.warnings = 0;
    fake_scene_init(&shared.fake);
    *state = &shared;
    return !draw_list_init(&shared.list, &host, NULL);
}

static int tear_down(void **state)
{
    fixture *fixture = *state;
    draw_list_free(&fixture->list);
    scene_description_free(&fixture->description);
    fake_scene_free(&fixture->fake);
    return 0;
}

static const scene_description *describe(fixture *fixture)
{
    picture picture = fake_scene_picture(&fixture->fake, WIDTH, HEIGHT);
    assert_true(scene_description_update(&fixture->description, &picture, true, NULL));
    return &fixture->description;
}

static scene_body *add_cube(fixture *fixture, gel_material material, gel_vec3 base)
{
    return fake_scene_add(&fixture->fake, mesh_from_text(CUBE_VERTICES CUBE_FACES, NULL), material, base);
}

static void assert_same_vector(gel_vec3 actual, gel_vec3 expected)
{
    if (!(vec_distance(actual, expected) < 1e-5f))
        fail_msg("%g %g %g is not %g %g %g", actual.x, actual.y, actual.z, expected.x, expected.y, expected.z);
}

/* The volume that its batches enclose, as a renderer would read them. Each normal must face the way its triangle does.
 */
static float enclosed_volume(const drawable *drawable)
{
    const draw_mesh *mesh = drawable->mesh;
    gel_vec3 *positions = test_calloc(mesh->layout.vertex_count, 2 * sizeof *positions);
    gel_vec3 *normals = positions + mesh->layout.vertex_count;
    draw_mesh_write_positions(mesh, positions);
    draw_mesh_write_normals(mesh, normals);
    double volume = 0;
    for (uint32_t b = 0; b < drawable->batch_count; b++) {
        const face_batch *batch = &drawable->batches[b];
        for (size_t t = batch->first_triangle; t < batch->first_triangle + batch->triangle_count; t++) {
            const uint32_t *v = &mesh->layout.indices[3 * t];
            gel_vec3 normal = triangle_normal(positions[v[0]], positions[v[1]], positions[v[2]]);
            for (int k = 0; k < 3; k++)
                assert_true(vec_dot(vec_unit(normal), normals[v[k]]) > 0.99f);
            volume += vec_dot(positions[v[0]], normal) / 6;
        }
    }
    test_free(positions);
    return (float)volume;
}

static void bodies_obstacles_and_plates_are_listed_with_their_geometry(void **state)
{
    fixture *fixture = *state;
    gel_body_view *pressed = &add_cube(fixture, GEL_MATERIAL_JELLY, vec_all(0))->view;
    add_cube(fixture, GEL_MATERIAL_CLOTH, vec(2, 0, 0));
    pressed->squashing = true;
    pressed->plate = (gel_box){{-1, 1, -1}, {1, 1.1f, 1}};
    const gel_obstacle_view obstacles[] = {fake_obstacle(GEL_OBSTACLE_SPHERE, vec(0, 0, -3), vec(2, 2, -1)),
                                           fake_obstacle(GEL_OBSTACLE_BOX, vec(-3, 0, 0), vec(-2, 2, 3))};
    fixture->fake.scene.obstacles = obstacles;
    fixture->fake.scene.obstacle_count = 2;

    const scene_description *scene = describe(fixture);
    const drawable *items = scene->drawables.items;
    const float volumes[] = {1, 1, 4 * (float)M_PI / 3, 6, 0.4f};
    const uint32_t features[] = {FEATURE_JELLY, FEATURE_WEAVE, FEATURE_FLOOR_CLIP, FEATURE_FLOOR_CLIP,
                                 FEATURE_CLEARCOAT | FEATURE_GHOST};
    assert_int_equal(scene->drawables.count, 5);
    for (int i = 0; i < 5; i++) {
        assert_int_equal(items[i].batch_count, 1);
        assert_near(enclosed_volume(&items[i]) / volumes[i], 1, 0.005);
        assert_int_equal(items[i].batches->shading.features, features[i]);
        assert_int_equal(items[i].batches->cull_back_faces, i != 1);
        assert_int_equal(items[i].batches->paint.opacity < 1, i == 4);
    }
    assert_same_vector(items[0].batches->paint.color, default_body_color(GEL_MATERIAL_JELLY, FINISH_AUTO, 0));
    assert_true(vec_distance(items[1].batches->paint.color, default_body_color(GEL_MATERIAL_CLOTH, FINISH_AUTO, 0)) >
                0.3f);
    assert_int_equal(scene->strokes.count, 0);
    assert_int_equal(scene->quality, QUALITY_HIGH);
    assert_true(scene->projection.width == WIDTH && scene->bounds.low.z == -3);
}

static void each_finish_is_a_batch_with_its_own_paint(void **state)
{
    fixture *fixture = *state;
    fake_scene_add(&fixture->fake, mesh_from_text(TWO_FINISHES, IMAGES), GEL_MATERIAL_RUBBER, vec_all(0));
    const drawable *body = describe(fixture)->drawables.items;
    assert_int_equal(body->batch_count, 2);
    const face_batch *skin = &body->batches[0];
    const face_batch *glass = &body->batches[1];

    assert_true(skin->first_triangle == 0 && skin->triangle_count == 3);
    assert_same_vector(skin->paint.color, vec(0.5f, 1, 1));
    assert_non_null(strstr(skin->paint.finish->texture_path, "holes.png"));
    assert_true(skin->paint.texture.alpha_mode == GEL_ALPHA_MASK && !skin->cull_back_faces &&
                skin->paint.texture.image.width == 32);
    assert_memory_equal(skin->paint.texture.image.pixels, ((uint8_t[]){255, 0, 0, 255}), 4);
    assert_memory_equal(&skin->shading, body->shading, sizeof skin->shading);

    assert_true(glass->first_triangle == 3 && glass->triangle_count == 1);
    assert_same_vector(glass->paint.color, vec(0, 0, 1));
    assert_true(glass->paint.opacity == 0.5f && !glass->paint.texture.loaded && glass->shading.specular == 2);
    assert_near(glass->shading.roughness, 0.1, 1e-6);

    float uvs[2 * 12];
    draw_mesh_write_uvs(body->mesh, uvs);
    assert_true(uvs[0] == 0.25f && uvs[1] == 0.75f);

    fixture->fake.view.paint = (paint){.colored = true, .color = {1, 0, 1}};
    body = describe(fixture)->drawables.items;
    assert_same_vector(body->mean_color, vec(1, 0, 1));
    assert_true(!body->batches[0].paint.texture.loaded && body->batches[1].paint.opacity == 1);
    assert_int_equal(fixture->warnings, 0);
}

static void a_mesh_is_kept_and_only_what_moves_gets_a_new_pose(void **state)
{
    fixture *fixture = *state;
    add_cube(fixture, GEL_MATERIAL_JELLY, vec_all(0));
    gel_obstacle_view box = fake_obstacle(GEL_OBSTACLE_BOX, vec(1, 0, 0), vec(2, 1, 1));
    fixture->fake.scene.obstacles = &box;
    fixture->fake.scene.obstacle_count = 1;
    const drawable *items = describe(fixture)->drawables.items;
    const draw_mesh first[] = {*items[0].mesh, *items[1].mesh};

    items = describe(fixture)->drawables.items;
    assert_true(items[0].mesh->id == first[0].id && items[0].mesh->pose_revision != first[0].pose_revision);
    assert_true(items[1].mesh->id == first[1].id && items[1].mesh->pose_revision == first[1].pose_revision);

    box = fake_obstacle(GEL_OBSTACLE_BOX, vec(1, 0, 0), vec(2, 3, 1));
    fixture->fake.view.shading = SHADING_SMOOTH;
    items = describe(fixture)->drawables.items;
    assert_true(items[0].mesh->id != first[0].id && items[0].mesh->id != first[1].id);
    assert_true(items[1].mesh->id == first[1].id && items[1].mesh->pose_revision != first[1].pose_revision);
    assert_near(enclosed_volume(&items[1]), 3, 1e-4);
}

static gel_box posed_bounds(const drawable *drawable)
{
    gel_box bounds = box_empty();
    for (uint32_t p = 0; p < drawable->mesh->source->particle_count; p++)
        bounds = box_with(bounds, drawable->mesh->positions[p]);
    return bounds;
}

static void every_kind_of_obstacle_follows_its_transform(void **state)
{
    fixture *fixture = *state;
    const gel_body_view *cube = &add_cube(fixture, GEL_MATERIAL_JELLY, vec_all(0))->view;
    gel_obstacle_view obstacles[] = {fake_obstacle(GEL_OBSTACLE_BOX, vec(0, 0, 0), vec(1, 1, 4)),
                                     fake_obstacle(GEL_OBSTACLE_CYLINDER, vec(0, 0, 0), vec(1, 1, 4)),
                                     fake_obstacle(GEL_OBSTACLE_MESH, cube->bounds.low, cube->bounds.high)};
    obstacles[2].mesh = cube->mesh;
    obstacles[2].positions = cube->positions;
    fixture->fake.scene.obstacles = obstacles;
    fixture->fake.scene.obstacle_count = 3;
    describe(fixture);
    const gel_vec3 halves[] = {{2, 0.5f, 0.5f}, {2, 0.5f, 0.5f}, {0.5f, 0.5f, 0.5f}};
    for (int i = 0; i < 3; i++)
        obstacles[i].transform = (gel_transform){{5, 6, 7}, gel_quat_from_angles(vec(0, 90, 0))};
    for (int i = 0; i < 3; i++) {
        gel_box bounds = posed_bounds(&describe(fixture)->drawables.items[1 + i]);
        assert_same_vector(bounds.low, vec_sub(vec(5, 6, 7), halves[i]));
        assert_same_vector(bounds.high, vec_add(vec(5, 6, 7), halves[i]));
    }
}

static void a_cylinder_is_closed_and_smooth_whether_a_rod_or_a_coin(void **state)
{
    fixture *fixture = *state;
    fixture->fake.scene.obstacle_count = 1;
    for (int i = 0; i < 2; i++) {
        float half_length = i ? 20 : 0.01f;
        gel_obstacle_view cylinder =
            fake_obstacle(GEL_OBSTACLE_CYLINDER, vec(-1, -1, -half_length), vec(1, 1, half_length));
        fixture->fake.scene.obstacles = &cylinder;
        const draw_mesh *mesh = describe(fixture)->drawables.items->mesh;
        assert_true(mesh->source->closed && mesh->layout.group_count == 0);
        for (uint32_t p = 0; p < mesh->source->particle_count; p++) {
            gel_vec3 at = mesh->positions[p];
            float outside = max_f(hypotf(at.x, at.y) - 1, fabsf(at.z) - half_length);
            assert_true(outside < 1e-5f && outside > -0.02f && vec_dot(mesh->normals[p], at) > 0);
        }
    }
}

static void a_collider_has_a_colour_and_a_marking_or_is_hidden(void **state)
{
    fixture *fixture = *state;
    const gel_obstacle_view ball = fake_obstacle(GEL_OBSTACLE_SPHERE, vec_all(0), vec_all(1));
    const gel_obstacle_view obstacles[] = {ball, ball, ball};
    const collider_look looks[] = {{.hidden = true}, {.colored = true, .color = {1, 0, 0}}, {.turned = true}};
    fixture->fake.scene.obstacles = obstacles;
    fixture->fake.scene.obstacle_looks = looks;
    fixture->fake.scene.obstacle_count = 3;
    const drawable_list *list = &describe(fixture)->drawables;
    assert_int_equal(list->count, 2);
    assert_same_vector(list->items[0].batches->paint.color, vec(1, 0, 0));
    assert_same_vector(list->items[1].batches->paint.color, collider_color(&looks[0]));
    assert_true(!(list->items[0].shading->features & FEATURE_SECTORS) &&
                list->items[1].shading->features & FEATURE_SECTORS);
}

static void a_finish_replaces_the_materials_look_and_the_files_gloss(void **state)
{
    fixture *fixture = *state;
    fake_scene_add(&fixture->fake, mesh_from_text(TWO_FINISHES, IMAGES), GEL_MATERIAL_CLOTH, vec_all(0));
    for (surface_finish finish = FINISH_JELLY; finish < FINISH_COUNT; finish++) {
        fixture->fake.view.paint.finish = finish;
        const drawable *body = describe(fixture)->drawables.items;
        assert_memory_equal(&body->batches[1].shading, body_shading(GEL_MATERIAL_JELLY, finish),
                            sizeof(shading_params));
        assert_same_vector(body->batches[1].paint.color, vec(0, 0, 1));
        assert_true(body->two_sided && body->mesh->has_tangents == (finish == FINISH_SILK));
    }
}

static gel_vec3 stand_up(gel_vec3 p)
{
    return vec(p.y, p.x, p.z);
}

static void silks_threads_turn_with_the_cloth(void **state)
{
    fixture *fixture = *state;
    fake_scene_add(&fixture->fake, mesh_square(4), GEL_MATERIAL_CLOTH, vec_all(0));
    fixture->fake.view.paint.finish = FINISH_SILK;
    const drawable *sheet = describe(fixture)->drawables.items;
    gel_vec3 axis = drawable_thread_axis(sheet), thread = vec_unit(vec(axis.x, 0, axis.z));
    assert_same_vector(sheet->mesh->tangents[7], thread);
    assert_same_vector(drawable_seam_normal(sheet), vec(0, 1, 0));
    fake_scene_bend(&fixture->fake, stand_up);
    assert_same_vector(describe(fixture)->drawables.items->mesh->tangents[7], stand_up(thread));
}

static void each_pin_set_is_marked_where_its_particles_are(void **state)
{
    fixture *fixture = *state;
    gel_body_view *view = &add_cube(fixture, GEL_MATERIAL_JELLY, vec_all(0))->view;
    view->pins = (gel_pin[]){{.particle = 1}, {.particle = 6}, {.particle = 3}};
    view->pin_owners = (uint32_t[]){1, 0, 1};
    view->pin_count = 3;
    describe(fixture);
    fake_scene_bend(&fixture->fake, stand_up);
    const stroke_list *strokes = &describe(fixture)->strokes;
    assert_true(strokes->count == 2 && strokes->batches[0].point_count == 1 && strokes->batches[1].point_count == 2);
    assert_same_vector(strokes->batches[0].points[0], view->positions[6]);
    assert_same_vector(strokes->batches[1].points[1], view->positions[3]);
    assert_true(vec_distance(strokes->batches[0].style.color, strokes->batches[1].style.color) > 0.2f);
}

static void a_field_gives_each_vertex_its_legends_colour(void **state)
{
    fixture *fixture = *state;
    static const float speeds[8] = {0, 0.25f, 1, 2.25f, 4, 9, 0, 0};
    add_cube(fixture, GEL_MATERIAL_JELLY, vec_all(0))->values = speeds;
    fixture->fake.view.coloring = COLORING_SPEED;
    const drawable *body = describe(fixture)->drawables.items;
    assert_true(body->batches->paint.vertex_colors && !drawable_is_jelly(body));
    uint8_t colors[24][4];
    assert_int_equal(body->mesh->layout.vertex_count, 24);
    draw_mesh_write_colors(body->mesh, colors);
    for (int v = 0; v < 24; v++) {
        int stop = (int[]){0, 1, 2, 3, 4, 4, 0, 0}[body->mesh->layout.vertices[v].particle];
        gel_vec3 expected = vec_scale(field_legend(COLORING_SPEED)->stops[stop], 255);
        assert_true(vec_distance(vec(colors[v][0], colors[v][1], colors[v][2]), expected) < 1);
    }
    fixture->fake.view.coloring = COLORING_MATERIAL;
    assert_false(draw_mesh_has_colors(describe(fixture)->drawables.items->mesh));
}

static void edges_the_core_and_pins_are_strokes(void **state)
{
    fixture *fixture = *state;
    gel_body_view *view = &add_cube(fixture, GEL_MATERIAL_JELLY, vec_all(0))->view;
    /* A lattice of 2 by 2 by 2 cells has 54 edges, of which the 6 at its centre are inside. */
    static const gel_vec3 nodes[27];
    uint32_t cells[64];
    for (uint32_t i = 0; i < 64; i++)
        cells[i] = (i & 1) + (i >> 3 & 1) + 3 * ((i >> 1 & 1) + (i >> 4 & 1)) + 9 * ((i >> 2 & 1) + (i >> 5 & 1));
    view->nodes = nodes;
    view->node_count = 27;
    view->cells = cells;
    view->cell_count = 8;
    view->pins = &(gel_pin){.particle = 6};
    view->pin_count = 1;
    fixture->fake.view.draw = DRAW_LINES;
    fixture->fake.view.coloring = COLORING_CORE;

    const scene_description *scene = describe(fixture);
    const stroke_batch *batches = scene->strokes.batches;
    assert_int_equal(scene->drawables.items->batch_count, 0);
    assert_int_equal(scene->strokes.count, 4);
    assert_true(batches[0].kind == STROKE_LINES && batches[0].drawable == 0 && batches[0].line_count == 12);
    assert_true(batches[1].points == nodes && batches[1].line_count == 6 && batches[2].line_count == 48);
    for (size_t i = 0; i < 6; i++)
        assert_true(batches[1].lines[2 * i] == 13 || batches[1].lines[2 * i + 1] == 13);
    assert_true(batches[3].kind == STROKE_MARKERS && batches[3].point_count == 1);
    assert_same_vector(batches[3].points[0], vec(0.5f, 1, 0.5f));
}

static void the_environment_follows_the_view_and_the_bodies(void **state)
{
    fixture *fixture = *state;
    scene_body *body = add_cube(fixture, GEL_MATERIAL_JELLY, vec_all(0));
    const environment *environment = &describe(fixture)->environment;
    assert_true(environment->has_floor && !environment->dark && !environment->transparent);
    assert_true(environment->grid_frequency == 4 && environment->grid_color.y < environment->floor_color.y);

    body->view.scale *= 4;
    fixture->fake.view.backdrop = BACKDROP_COLOR;
    fixture->fake.view.background = vec(0, 0.1f, 0.2f);
    describe(fixture);
    assert_same_vector(environment->backdrop_color, vec(0, 0.1f, 0.2f));
    assert_true(environment->dark && environment->grid_frequency == 1);
    assert_true(environment->floor_color.y > 0.1f && environment->grid_color.y > environment->floor_color.y);

    fixture->fake.view.backdrop = BACKDROP_TRANSPARENT;
    assert_true(describe(fixture)->environment.transparent);
    picture window = fake_scene_picture(&fixture->fake, WIDTH, HEIGHT);
    assert_true(scene_description_update(&fixture->description, &window, false, NULL));
    assert_false(environment->transparent);
}

static void the_key_light_stays_above_and_to_the_cameras_left(void **state)
{
    fixture *fixture = *state;
    add_cube(fixture, GEL_MATERIAL_JELLY, vec_all(0));
    for (int yaw = 0; yaw < 360; yaw += 50) {
        fixture->fake.view.camera.yaw = (float)yaw;
        const projection *projection = &describe(fixture)->projection;
        gel_vec3 key = rig_to_world(fixture->description.lights.key.direction, projection->right);
        assert_near(vec_length(key), 1, 1e-3);
        assert_true(key.y > 0.5f && vec_dot(key, projection->right) < -0.5f);
        assert_true(vec_dot(rig_to_world(fixture->description.lights.fill.direction, projection->right),
                            projection->forward) < -0.8f);
    }
}

static void the_lamp_starts_where_the_rig_has_it_and_stays_above_the_floor(void **state)
{
    fixture *fixture = *state;
    const light_rig *lights = &describe(fixture)->lights;
    assert_true(vec_distance(lights->key.direction, default_lights.key.direction) < 1e-3f);
    assert_true(vec_distance(lights->main_softbox.direction, default_lights.main_softbox.direction) < 1e-3f);
    assert_same_vector(light_rig_make(90, 60).key.direction, vec(0.5f, sqrtf(0.75f), 0));
    assert_true(light_rig_make(90, 60).main_softbox.direction.x > 0.3f);
    assert_true(light_rig_make(0, -40).key.direction.y > 0.1f && light_rig_make(0, 400).key.direction.y > 0.99f);
}

/* A span starts by giving the colour that is shown. */
static void giving_an_automatic_colour_changes_nothing(void **state)
{
    fixture *fixture = *state;
    view_settings *view = &fixture->fake.view;
    for (int i = 0; i < 3; i++) {
        *view = view_defaults();
        view->backdrop = i == 2 ? BACKDROP_COLOR : BACKDROP_STUDIO;
        environment before = describe(fixture)->environment;
        view->background = view_background(view);
        view->ground = view_ground(view);
        view->backdrop = i ? BACKDROP_COLOR : BACKDROP_STUDIO;
        view->ground_colored = i != 1;
        const environment *after = &describe(fixture)->environment;
        assert_same_vector(after->backdrop_color, before.backdrop_color);
        assert_same_vector(after->floor_color, before.floor_color);
        assert_true(after->spread == before.spread);
    }
}

static uint32_t uploaded_side, released_handle;

static uint32_t upload(const image *image, const char *path, gel_error *error)
{
    uploaded_side = image->width;
    *error = (gel_error){GEL_ERROR_MEMORY, .message = "full"};
    return strstr(path, "holes") ? 0 : 7;
}

static void release(uint32_t handle)
{
    released_handle = handle;
}

static void an_uploader_takes_over_the_pixels_until_they_go_unused(void **state)
{
    fixture *fixture = *state;
    texture_cache *cache = &fixture->description.textures;
    cache->uploader = (texture_uploader){10, upload, release};
    texture texture = texture_cache_get(cache, &(texture_source){.color.path = IMAGES "/quarters.png"});
    assert_true(texture.loaded && texture.handle == 7 && !texture.image.pixels && uploaded_side == 8);
    assert_same_vector(texture.mean_color, vec_all(0.5f));
    assert_false(texture_cache_get(cache, &(texture_source){.color.path = IMAGES "/holes.png"}).loaded);
    assert_int_equal(fixture->warnings, 1);
    describe(fixture);
    assert_int_equal(released_handle, 0);
    for (int i = 0; i < 1000; i++)
        describe(fixture);
    assert_true(released_handle == 7 && cache->count == 0);
}

static const draw_list *lay_out(fixture *fixture, const hud *hud)
{
    picture picture = fake_scene_picture(&fixture->fake, WIDTH, HEIGHT);
    picture.hud = hud;
    overlay_build(&fixture->list, &picture, &describe(fixture)->projection);
    assert_false(fixture->list.out_of_memory);
    return &fixture->list;
}

/* A quad is two triangles, and its first and third vertices are its top left and bottom right corners. */
#define QUAD 6

static void assert_glyph(draw_list *list, const vertex2d *quad, char character, const uint8_t *atlas)
{
    glyph expected = font_glyph(list->font, (glyph_key){(uint32_t)character, 13, TYPEFACE_MONO, 0});
    assert_true(quad->corner_radius == DRAW_LIST_GLYPH);
    assert_true(quad[0].local.x == (float)expected.x && quad[0].local.y == (float)expected.y);
    assert_true(quad[2].position.x - quad[0].position.x == (float)expected.width);
    int coverage = 0;
    for (int y = expected.y; y < expected.y + expected.height; y++)
        for (int x = expected.x; x < expected.x + expected.width; x++)
            coverage += atlas[y * FONT_ATLAS_SIDE + x];
    assert_true(coverage > 5 * 255 && coverage < expected.width * expected.height * 255 * 3 / 4);
}

static void the_status_line_is_a_bar_and_glyphs_from_the_atlas(void **state)
{
    fixture *fixture = *state;
    add_cube(fixture, GEL_MATERIAL_JELLY, vec_all(0));
    const draw_list *list = lay_out(fixture, &(hud){.status = "ab c"});
    const vertex2d *bar = list->vertices;
    assert_int_equal(list->count, 4 * QUAD);
    assert_true(bar[0].position.x == 0 && bar[2].position.x == WIDTH && bar[2].position.y == HEIGHT);
    const uint8_t *atlas = font_take_changes(list->font);
    assert_non_null(atlas);
    for (size_t i = 0; i < 3; i++) {
        const vertex2d *quad = bar + QUAD * (i + 1);
        assert_glyph(&fixture->list, quad, "abc"[i], atlas);
        assert_true(quad[0].position.x > quad[-QUAD].position.x);
        assert_true(quad[0].position.y > bar[0].position.y && quad[2].position.y < HEIGHT);
    }
    assert_int_equal(lay_out(fixture, NULL)->count, 0);
    assert_null(font_take_changes(list->font));
}

static void recording_shows_a_red_dot_on_a_card(void **state)
{
    fixture *fixture = *state;
    add_cube(fixture, GEL_MATERIAL_JELLY, vec_all(0));
    const draw_list *list = lay_out(fixture, &(hud){.recording = true});
    assert_int_equal(list->count, 2 * QUAD);
    const vertex2d *card = list->vertices;
    const vertex2d *dot = card + QUAD;
    assert_true(dot->color.red > 0.9f && dot->color.green < 0.3f && dot->corner_radius == dot->half_size.x);
    assert_true(dot[0].position.x > card[0].position.x && dot[2].position.x < card[2].position.x);
}

static void the_grab_handle_is_only_in_a_window(void **state)
{
    fixture *fixture = *state;
    fixture->fake.scene.grabbed = add_cube(fixture, GEL_MATERIAL_JELLY, vec_all(0))->view.body;
    assert_int_equal(lay_out(fixture, &(hud){0})->count, 0);
    assert_true(lay_out(fixture, &(hud){.interactive = true})->count > 0);
}

/* Every glyph must lie on the card, and that in the middle of the picture. Returns how many there are. */
static size_t caption_glyphs(fixture *fixture, const char *text)
{
    fixture->fake.view.caption = text;
    const draw_list *list = lay_out(fixture, NULL);
    if (!list->count)
        return 0;
    point low = list->vertices[0].position, high = list->vertices[2].position;
    assert_true(low.x > 0 && low.y > 0.6f * HEIGHT && high.y < HEIGHT && fabsf(low.x + high.x - WIDTH) <= 1);
    for (const vertex2d *vertex = list->vertices + QUAD; vertex < list->vertices + list->count; vertex++)
        assert_true(vertex->position.x > low.x && vertex->position.x < high.x && vertex->position.y > low.y &&
                    vertex->position.y < high.y);
    return list->count / QUAD - 1;
}

static void a_caption_is_plain_text_that_fits_the_picture(void **state)
{
    fixture *fixture = *state;
    assert_int_equal(caption_glyphs(fixture, "%s%n <b>größe</b>"), 16);
    assert_int_equal(caption_glyphs(fixture, "a\xff\xe2\x82"), 3);
    assert_int_equal(caption_glyphs(fixture, " \t "), 0);
    char text[4000] = "";
    for (size_t length = 5; length < sizeof text; length *= 3) {
        for (int spaced = 0; spaced < 2; spaced++) {
            for (size_t i = 0; i < length; i++)
                text[i] = spaced && i % 5 == 4 ? ' ' : 'n';
            size_t letters = spaced ? length * 4 / 5 : length, drawn = caption_glyphs(fixture, text);
            assert_true(length < 300 ? drawn == letters : drawn > 300 && drawn <= letters);
        }
    }
}

#define scene_test(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(bodies_obstacles_and_plates_are_listed_with_their_geometry),
        scene_test(each_finish_is_a_batch_with_its_own_paint),
        scene_test(a_mesh_is_kept_and_only_what_moves_gets_a_new_pose),
        scene_test(every_kind_of_obstacle_follows_its_transform),
        scene_test(a_cylinder_is_closed_and_smooth_whether_a_rod_or_a_coin),
        scene_test(a_collider_has_a_colour_and_a_marking_or_is_hidden),
        scene_test(a_finish_replaces_the_materials_look_and_the_files_gloss),
        scene_test(silks_threads_turn_with_the_cloth),
        scene_test(each_pin_set_is_marked_where_its_particles_are),
        scene_test(a_field_gives_each_vertex_its_legends_colour),
        scene_test(edges_the_core_and_pins_are_strokes),
        scene_test(the_environment_follows_the_view_and_the_bodies),
        scene_test(the_key_light_stays_above_and_to_the_cameras_left),
        scene_test(the_lamp_starts_where_the_rig_has_it_and_stays_above_the_floor),
        scene_test(giving_an_automatic_colour_changes_nothing),
        scene_test(an_uploader_takes_over_the_pixels_until_they_go_unused),
        scene_test(the_status_line_is_a_bar_and_glyphs_from_the_atlas),
        scene_test(recording_shows_a_red_dot_on_a_card),
        scene_test(the_grab_handle_is_only_in_a_window),
        scene_test(a_caption_is_plain_text_that_fits_the_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
