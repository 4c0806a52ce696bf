/* Models of several parts, and hollows, in a world. */
#include "tests/support/testing.h"

#include "base/vector.h"
#include "tests/support/lib_collision.h"
#include "tests/support/lib_scenes.h"

/* Where the particles that rest between two heights of the file have got to. */
static gel_box bounds_of_layer(scene where, double low, double high)
{
    const gel_body_view *view = scene_view(where);
    gel_box bounds = box_empty();
    for (uint32_t i = 0; i < view->mesh->particle_count; i++) {
        double height = view->mesh->origin[1] + view->mesh->unit * view->mesh->positions[i].y;
        if (height > low && height < high)
            bounds = box_with(bounds, view->positions[i]);
    }
    return bounds;
}

static uint32_t self_crossings(scene where)
{
    soup surface = soup_of_body(where.world, where.body);
    return soup_crossings(&surface, &surface);
}

static scene two_blocks(gel_body_def def)
{
    mesh_builder parts = {0};
    mesh_builder_box(&parts, vec_all(0), (uint32_t[]){6, 3, 6}, 0.1f);
    mesh_builder_box(&parts, vec(0.03f, 0.7f, 0.02f), (uint32_t[]){6, 3, 6}, 0.1f);
    def.base.y = 0;
    return scene_start(NULL, NULL, mesh_builder_finish(&parts), &def);
}

TEST(loose_parts_land_on_each_other_unless_they_are_glued)
{
    for (uint32_t glued = 0; glued < 2; glued++) {
        gel_body_def def = gel_default_body_def();
        def.young = 4e5f;
        def.glue = glued ? 1 : GEL_AUTO;
        scene blocks = two_blocks(def);
        scene_step(blocks, 90);
        assert_near(box_centre(bounds_of_layer(blocks, 0.5, 9)).y, glued ? 0.85 : 0.45, glued ? 0.2 : 0.02);
        assert_int_equal(self_crossings(blocks), 0);
        gel_world_destroy(blocks.world);
    }
}

TEST(inflated_parts_come_to_rest)
{
    for (uint32_t i = 0; i < 2; i++) {
        gel_body_def def = scene_material(i ? GEL_MATERIAL_BALLOON : GEL_MATERIAL_JELLY);
        def.detail = 8;
        def.inflate = 2;
        scene blocks = two_blocks(def);
        for (uint32_t second = 0; second < 20 && scene_view(blocks)->awake; second++)
            scene_step(blocks, GEL_FRAME_RATE);
        assert_false(scene_view(blocks)->awake);
        gel_world_destroy(blocks.world);
    }
}

TEST(a_stack_of_coins_inflates_as_one_balloon)
{
    mesh_builder parts = {0};
    for (uint32_t i = 0; i < 5; i++)
        mesh_builder_brick(&parts, vec(0.04f * (float)(i % 2), 0.12f * (float)i, 0), (uint32_t[]){4, 1, 4},
                           vec(0.6f, 0.12f, 0.6f));
    gel_body_def def = scene_material(GEL_MATERIAL_BALLOON);
    def.detail = 8;
    def.inflate = 2;
    scene coins = scene_start(NULL, NULL, mesh_builder_finish(&parts), &def);
    scene_step(coins, 120);
    assert_between(box_longest(scene_view(coins)->bounds), 1.1, 1.7);
    gel_world_destroy(coins.world);
}

/* A frame of four bars, 0.2 m by 0.12 m, that hangs down from `top`. */
static void add_link(mesh_builder *parts, float top, bool turned)
{
    const float bar = 0.025f;
    uint32_t first = parts->vertex_count;
    for (uint32_t side = 0; side < 2; side++) {
        mesh_builder_brick(parts, vec(side ? 0.06f - bar : -0.06f, top - 0.2f, -bar / 2), (uint32_t[]){1, 8, 1},
                           vec(bar, 0.2f, bar));
        mesh_builder_brick(parts, vec(-0.055f, side ? top - bar : top - 0.2f, -bar / 2), (uint32_t[]){4, 1, 1},
                           vec(0.11f, bar, bar));
    }
    for (gel_vec3 *at = parts->vertices + first; turned && at < parts->vertices + parts->vertex_count; at++)
        *at = vec(at->z, at->y, -at->x);
}

/* Gravity pulls it sideways from its top link. Glued links would stay nearly upright, and loose ones fall away. */
TEST(a_chain_swings_freely_and_holds)
{
    mesh_builder parts = {0};
    for (uint32_t i = 0; i < 4; i++)
        add_link(&parts, -0.13f * (float)i, i % 2);
    gel_world_def world = scene_void();
    world.gravity.x = 9.81f;
    world.damping = 3;
    gel_body_def def = gel_default_body_def();
    def.size = GEL_AUTO;
    def.young = 2e6f;
    scene chain = scene_start(NULL, &world, mesh_builder_finish(&parts), &def);
    gel_pins_def pins = gel_default_pins_def(GEL_PINS_BOX);
    pins.low[0] = pins.low[2] = -1;
    pins.low[1] = -0.11;
    pins.high[0] = pins.high[1] = pins.high[2] = 1;
    MUST(gel_body_set_pins(chain.world, chain.body, &pins, &error));
    scene_step(chain, 120);
    assert_between(scene_view(chain)->bounds.high.x, 0.48, 0.58);
    gel_world_destroy(chain.world);
}

/* The contacts that hold them through each other keep them buzzing, so they never come to rest by themselves. */
TEST(links_that_were_crushed_together_get_their_shapes_back)
{
    mesh_builder parts = {0};
    add_link(&parts, 0, false);
    add_link(&parts, -0.13f, true);
    gel_body_def def = gel_default_body_def();
    def.base.y = 0;
    def.young = 1e5f;
    def.detail = 12;
    def.viscosity = 6;
    scene links = scene_start(NULL, NULL, mesh_builder_finish(&parts), &def);
    MUST(gel_body_squash(links.world, links.body, 0.02f, &error));
    scene_step(links, 360);
    assert_between(gel_world_measure(links.world)->mean_strain, 0, 0.05);
    gel_world_destroy(links.world);
}

TEST(a_body_stays_in_a_room_and_in_a_hollow_obstacle)
{
    for (uint32_t walled = 0; walled < 2; walled++) {
        mesh_builder parts = {0};
        mesh_builder_brick(&parts, vec(3, 0, 0), (uint32_t[]){1, 1, 1}, vec(-3, 3, 3));
        if (walled)
            mesh_builder_box(&parts, vec_all(-0.2f), (uint32_t[]){1, 1, 1}, 3.4f);
        gel_world_def world = gel_default_world_def();
        world.floor = false;
        gel_body_def def = gel_default_body_def();
        def.keep_clear = false;
        def.base.y = 1;
        scene ball = scene_start(NULL, &world, mesh_ball(6, 0), &def);
        gel_obstacle_def room = gel_default_obstacle_def(GEL_OBSTACLE_MESH);
        room.mesh = mesh_builder_finish(&parts);
        MUST(gel_world_add_obstacle(ball.world, &room, &error));
        gel_mesh_release(room.mesh);
        MUST(gel_world_kick(ball.world, vec(6, 6, 2), &error));
        gel_box inside = box_widen(gel_obstacle_look(ball.world, 0)->bounds, walled ? -0.19f : 0.01f);
        gel_box visited = inside;
        for (uint32_t frame = 0; frame < 150; frame++) {
            scene_step(ball, 1);
            visited = box_union(visited, scene_view(ball)->bounds);
        }
        assert_memory_equal(&visited, &inside, sizeof inside);
        assert_between(scene_view(ball)->bounds.low.y - inside.low.y, 0, 0.1);
        gel_world_destroy(ball.world);
    }
}

/* The flutes stand out from the skin by far more than the gap. */
TEST(the_drawn_faces_of_two_bodies_at_rest_do_not_cross)
{
    gel_body_def def = gel_default_body_def();
    def.base.y = 0;
    def.viscosity = 6;
    scene ring = scene_start(NULL, NULL, mesh_bundled("torus"), &def);
    const gel_mesh *mould = mesh_bundled("mould");
    def.base.y = 0.4f;
    def.size = 0.7f;
    def.z_up = true; /* on its side */
    def.keep_clear = false;
    gel_body upper = 0;
    MUST(gel_world_add_body(ring.world, mould, &def, &upper, &error));
    gel_mesh_release(mould);
    scene_step(ring, 120);
    soup first = soup_of_body(ring.world, ring.body), second = soup_of_body(ring.world, upper);
    assert_between(gel_body_look(ring.world, upper, 0)->bounds.low.y, 0.02, 0.35);
    assert_int_equal(soup_crossings(&first, &second) + soup_crossings(&second, &first), 0);
    gel_world_destroy(ring.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loose_parts_land_on_each_other_unless_they_are_glued),
        cmocka_unit_test(inflated_parts_come_to_rest),
        cmocka_unit_test(a_stack_of_coins_inflates_as_one_balloon),
        cmocka_unit_test(a_chain_swings_freely_and_holds),
        cmocka_unit_test(links_that_were_crushed_together_get_their_shapes_back),
        cmocka_unit_test(a_body_stays_in_a_room_and_in_a_hollow_obstacle),
        cmocka_unit_test(the_drawn_faces_of_two_bodies_at_rest_do_not_cross),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
