/* Pins that move, attachments, placing, forces, fields and regions. */
#include "tests/support/testing.h"

#include <stdlib.h>

#include "tests/support/lib_directing.h"

/* A column 1 m high and a quarter as wide, on the origin. */
static scene column(const gel_world_def *world, float young)
{
    gel_body_def def = gel_default_body_def();
    def.base = vec_all(0);
    def.young = young;
    def.detail = 10;
    return scene_start(NULL, world, mesh_box(2, 8, 2, 0.125f), &def);
}

static gel_world_def damped_void(float damping)
{
    gel_world_def world = scene_void();
    world.damping = damping;
    return world;
}

static uint32_t particle_near(scene where, gel_vec3 point)
{
    const gel_body_view *view = scene_view(where);
    uint32_t best = 0;
    for (uint32_t i = 0; i < view->mesh->particle_count; i++)
        best = vec_distance(view->positions[i], point) < vec_distance(view->positions[best], point) ? i : best;
    return best;
}

TEST(two_pin_sets_twist_a_column)
{
    gel_world_def world = damped_void(10);
    scene bar = column(&world, 1e5f);
    uint32_t marks[3];
    for (uint32_t i = 0; i < 3; i++)
        marks[i] = particle_near(bar, vec(0.125f, 0.5f * (float)i, 0));
    assert_int_equal(scene_add_pins(bar, GEL_PINS_BOTTOM), 0);
    assert_int_equal(scene_add_pins(bar, GEL_PINS_TOP), 1);
    scene_slide_pins(bar, 1, vec_all(0), vec(0, 90, 0), 30);
    scene_step(bar, 40);
    for (uint32_t i = 0; i < 3; i++) {
        gel_vec3 at = scene_view(bar)->positions[marks[i]];
        assert_near(atan2f(-at.z, at.x) * 57.29578f, 45.0 * i, i == 1 ? 2 : 1e-3);
    }

    MUST(gel_world_reset(bar.world, &error));
    scene_step(bar, 5);
    assert_int_equal(scene_view(bar)->pin_set_count, 2);
    assert_near(scene_view(bar)->positions[marks[2]].x, 0.125, 1e-6);
    gel_world_destroy(bar.world);
}

TEST(moving_pins_wake_cloth_and_draw_it_along)
{
    gel_world_def world = gel_default_world_def();
    world.damping = 5;
    scene cloth = scene_start(NULL, &world, mesh_sheet(10), NULL);
    scene_pin(cloth, GEL_PINS_RIM);
    scene_step(cloth, 200);
    assert_false(scene_view(cloth)->awake);
    gel_vec3 start = scene_centre(cloth), pin = scene_view(cloth)->pins[0].target;
    scene_slide_pins(cloth, 0, vec(2, 1, 0), vec_all(0), 40);
    assert_near(vec_distance(scene_view(cloth)->pins[0].target, vec_add(pin, vec(2, 1, 0))), 0, 1e-5);
    assert_near(vec_distance(scene_centre(cloth), vec_add(start, vec(2, 1, 0))), 0, 0.01);
    assert_near(scene_velocity(cloth).x, 3, 0.05);
    gel_world_destroy(cloth.world);
}

TEST(a_moved_pin_set_survives_scaling_and_a_new_material)
{
    gel_world_def world = damped_void(10);
    scene bar = column(&world, 1e5f);
    scene_add_pins(bar, GEL_PINS_BOTTOM);
    scene_slide_pins(bar, 0, vec(1, 0, 0), vec(0, 30, 0), 20);
    MUST(gel_body_scale(bar.world, bar.body, 2, &error));
    gel_body_def def = scene_def(bar);
    def.material = GEL_MATERIAL_CLOTH;
    MUST(gel_body_set_def(bar.world, bar.body, &def, &error));
    gel_vec3 pin = scene_view(bar)->pins[0].target;
    scene_slide_pins(bar, 0, vec(2, 1, 0), vec(0, 30, 0), 10);
    assert_near(vec_distance(scene_view(bar)->pins[0].target, vec_add(pin, vec(0, 1, 0))), 0, 1e-5);
    gel_world_destroy(bar.world);
}

TEST(attached_bodies_share_their_momentum)
{
    gel_world_def world = scene_void();
    const float gaps[] = {0.01f, 0.1f, 0.5f};
    for (uint32_t i = 0; i < 3; i++) {
        scene lower = column(&world, 1e6f),
              upper = scene_add(lower, mesh_box(2, 8, 2, 1), GEL_MATERIAL_RUBBER, vec(0, 1 + gaps[i], 0));
        MUST(gel_body_attach(upper.world, upper.body, scene_add_pins(upper, GEL_PINS_BOTTOM), lower.body, &error));
        MUST(gel_body_add_velocity(upper.world, upper.body, vec(0, 1, 0), vec_all(0), &error));
        scene_step(lower, 60);
        assert_near(1000 * scene_velocity(lower).y + 1100 * scene_velocity(upper).y, 1100, 5);
        assert_near(scene_centre(upper).y - scene_centre(lower).y, 1 + gaps[i], 0.02);
        gel_world_destroy(lower.world);
    }
}

TEST(a_cape_follows_its_wearer_and_stays_when_that_goes)
{
    gel_world_def world = gel_default_world_def();
    world.damping = 3;
    scene post = column(&world, 1e6f), cape = scene_add(post, mesh_sheet(8), GEL_MATERIAL_CLOTH, vec(0, 1.02f, 0.5f));
    scene_add_pins(post, GEL_PINS_BOTTOM);
    gel_pins_def pins = gel_default_pins_def(GEL_PINS_LIST);
    const uint32_t vertices[] = {4, 5};
    pins.vertices = vertices;
    pins.vertex_count = 2;
    MUST(gel_body_set_pins(cape.world, cape.body, &pins, &error));
    MUST(gel_body_attach(cape.world, cape.body, 0, post.body, &error));
    assert_int_equal(gel_body_attach(cape.world, cape.body, 0, cape.body, NULL), GEL_ERROR_ARGUMENT);
    gel_pin pin = scene_view(cape)->pins[0];
    scene_slide_pins(post, 0, vec(1, 0, 0), vec(0, 180, 0), 60);
    scene_step(post, 90);
    gel_vec3 held = scene_view(cape)->positions[pin.particle];
    assert_near(vec_distance(held, vec(1 - pin.target.x, pin.target.y, -pin.target.z)), 0, 0.02);

    MUST(gel_world_remove_body(post.world, post.body, &error));
    scene_step(cape, 20);
    assert_near(vec_distance(scene_view(cape)->positions[pin.particle], held), 0, 1e-6);
    gel_world_destroy(cape.world);
}

/* Each weighs thousands of times as much as the rope. */
TEST(a_rope_bears_heavy_bodies)
{
    for (uint32_t from_a_body = 0; from_a_body < 2; from_a_body++) {
        gel_world_def world = damped_void(3);
        world.gravity.y = -9.81f;
        gel_body_def def = gel_default_body_def();
        def.angles.z = 90;
        def.base.y = 1.02f;
        scene rope = scene_start(NULL, &world, mesh_rope(20), &def);
        scene load = scene_add(rope, mesh_box(2, 8, 2, 1), GEL_MATERIAL_RUBBER, vec_all(0));
        scene_pin(rope, GEL_PINS_TOP);
        MUST(gel_body_attach(rope.world, rope.body, scene_add_pins(rope, GEL_PINS_BOTTOM), load.body, &error));
        if (from_a_body) {
            scene hook = scene_add(rope, mesh_box(2, 8, 2, 1), GEL_MATERIAL_RUBBER, vec(0, 2.04f, 0));
            scene_pin(hook, GEL_PINS_TOP);
            MUST(gel_body_attach(rope.world, rope.body, 0, hook.body, &error));
        }
        scene_step(rope, 60);
        assert_near(box_extent(scene_view(rope)->bounds).y, 1, 0.005);
        assert_near(scene_centre(load).y, 0.5, 0.04);
        gel_world_destroy(rope.world);
    }
}

TEST(a_turned_body_stands_on_its_base_and_has_a_new_top)
{
    scene bar = column(NULL, 1e5f);
    scene_pin(bar, GEL_PINS_TOP);
    gel_body_def def = scene_def(bar);
    def.angles = vec(0, 0, 90);
    def.base.y = 0.3f;
    MUST(gel_body_set_def(bar.world, bar.body, &def, &error));
    const gel_body_view *view = scene_view(bar);
    assert_near(vec_distance(view->bounds.low, vec(-0.5f, 0.3f, -0.125f)), 0, 1e-4);
    assert_near(vec_distance(view->bounds.high, vec(0.5f, 0.55f, 0.125f)), 0, 1e-4);
    assert_int_equal(view->pin_count, 27);

    scene_pin(bar, GEL_PINS_NONE);
    scene_step(bar, 10);
    MUST(gel_body_rebuild(bar.world, bar.body, NULL, &error));
    assert_near(scene_view(bar)->bounds.low.y, 0.3, 1e-4);
    gel_world_destroy(bar.world);
}

TEST(velocity_spin_and_forces_obey_newton)
{
    gel_world_def world = scene_void();
    for (uint32_t i = 0; i < 2; i++) {
        scene body = i ? scene_start(NULL, &world, mesh_sheet(6), NULL) : column(&world, 1e6f);
        scene_pin(body, GEL_PINS_NONE);
        float mass = i ? 0.3f : 62.5f;
        MUST(gel_body_add_velocity(body.world, body.body, vec(0, 0, 1), vec(0, 90, 0), &error));
        for (uint32_t frame = 0; frame < 30; frame++) {
            MUST(gel_body_add_force(body.world, body.body, GEL_NONE, vec(2 * mass, 0, 0), &error));
            scene_step(body, 1);
        }
        gel_vec3 velocity = {0}, spin = {0};
        MUST(gel_body_get_velocity(body.world, body.body, &velocity, &spin));
        assert_near(vec_distance(velocity, vec(1, 0, 1)), 0, 0.02);
        assert_near(vec_distance(spin, vec(0, 90, 0)), 0, 2);

        MUST(gel_body_add_force(body.world, body.body, 3, vec(0, 6 * mass, 0), &error));
        scene_step(body, 5);
        assert_near(scene_velocity(body).y, 0.1, 0.003);
        gel_world_destroy(body.world);
    }
}

TEST(an_orbit_round_an_attractor_keeps_its_radius)
{
    gel_world_def world = scene_void();
    world.attractor = vec(8, 0.5f, 0);
    world.attraction = 18;
    scene moon = column(&world, 1e5f);
    MUST(gel_body_add_velocity(moon.world, moon.body, vec(0, 0, 12), vec_all(0), &error));
    for (uint32_t i = 0; i < 5; i++) {
        scene_step(moon, 50);
        assert_near(vec_distance(scene_centre(moon), world.attractor), 8, 0.05);
    }
    gel_world_destroy(moon.world);
}

TEST(turbulence_has_its_strength_and_follows_the_seed)
{
    enum {
        COUNT = 4000
    };
    gel_particle *particles = calloc(COUNT, sizeof *particles);
    gel_vec3 *found = calloc(COUNT, sizeof *found), other = {0};
    uint32_t seed = 3;
    for (uint32_t i = 0; i < COUNT; i++)
        particles[i].position = vec_scale(vec(scene_random(&seed), scene_random(&seed), scene_random(&seed)), 20);
    gel_fields fields = gel_default_fields();
    fields.turbulence = 5;
    gel_find_fields(&fields, particles, COUNT, found);
    float squares = 0;
    for (uint32_t i = 0; i < COUNT; i++)
        squares += vec_dot(found[i], found[i]) / (float)COUNT;
    assert_near(sqrtf(squares), 5, 0.2);
    fields.seed = 1;
    gel_find_fields(&fields, particles, 1, &other);
    assert_between(vec_distance(other, found[0]), 0.1, 30);
    free(particles);
    free(found);
}

static gel_pins_def below(double y)
{
    gel_pins_def region = gel_default_pins_def(GEL_PINS_BOX);
    for (uint32_t axis = 0; axis < 3; axis++) {
        region.low[axis] = -9;
        region.high[axis] = axis == 1 ? y : 9;
    }
    return region;
}

/* How far a column's tip leans under a sideways load, with a region that is set, and then changed. */
static float lean(const gel_pins_def *region, float factor, float young)
{
    gel_world_def world = damped_void(20);
    world.gravity.x = 0.5f;
    scene bar = column(&world, young);
    uint32_t tip = particle_near(bar, vec(0, 1, 0));
    scene_pin(bar, GEL_PINS_BOTTOM);
    MUST(gel_body_stiffen(bar.world, bar.body, region, 3, NULL, &error));
    MUST(gel_world_reset(bar.world, &error));
    MUST(gel_body_set_region(bar.world, bar.body, 0, factor, &error));
    scene_step(bar, 150);
    float x = scene_view(bar)->positions[tip].x;
    gel_world_destroy(bar.world);
    return x;
}

/* In beam theory, 15/16 of a cantilever's deflection under its own weight comes from the half by the root. */
TEST(a_region_stiffens_a_solid_as_theory_says)
{
    gel_pins_def half = below(0.5), whole = below(9), all = gel_default_pins_def(GEL_PINS_AVERAGE);
    all.step = 1;
    assert_near(lean(&half, 4, 5e5f) / lean(&half, 1, 5e5f), 1 / 16.0 + 15 / 64.0, 0.04);
    float stiffer = lean(&half, 1, 2e6f);
    assert_near(lean(&whole, 4, 5e5f) / stiffer, 1, 0.01);
    assert_between(lean(&all, 4, 5e5f) / stiffer, 1, 1.1); /* it leaves out one corner */
}

/* How far a square of cloth reaches below its clamp. */
static float droop(float factor, float young, bool hanging)
{
    gel_world_def world = damped_void(10);
    world.gravity.y = -9.81f;
    gel_body_def def = gel_default_body_def();
    def.young = young;
    def.bend = hanging ? 0 : 0.2f;
    def.size = 0.25f;
    def.angles.x = hanging ? 90 : 0;
    scene cloth = scene_start(NULL, &world, mesh_sheet(12), &def);
    gel_pins_def clamp = below(9), all = below(9);
    clamp.high[2] = scene_view(cloth)->mesh->low[2] + 0.2;
    MUST(gel_body_set_pins(cloth.world, cloth.body, &clamp, &error));
    MUST(gel_body_stiffen(cloth.world, cloth.body, &all, factor, NULL, &error));
    float start = scene_view(cloth)->bounds.low.y;
    scene_step(cloth, 90);
    float sag = start - scene_view(cloth)->bounds.low.y;
    gel_world_destroy(cloth.world);
    return sag;
}

TEST(a_region_changes_how_cloth_bends_and_stretches)
{
    assert_near(droop(4, GEL_AUTO, false) / droop(1, GEL_AUTO, false), 0.25, 0.04);
    assert_near(droop(0.25f, 3e4f, true) / droop(1, 3e4f, true), 4, 0.4);
}

TEST(a_bad_region_or_pin_set_changes_nothing)
{
    scene bar = column(NULL, 1e5f);
    gel_pins_def half = below(0.5), nothing = below(-5);
    MUST(gel_body_stiffen(bar.world, bar.body, &half, 2, NULL, &error));
    scene_add_pins(bar, GEL_PINS_TOP);
    uint64_t hash = gel_world_hash(bar.world);
    assert_int_equal(gel_body_stiffen(bar.world, bar.body, &nothing, 2, NULL, NULL), GEL_ERROR_ARGUMENT);
    assert_int_equal(gel_body_stiffen(bar.world, bar.body, &half, 0, NULL, NULL), GEL_ERROR_ARGUMENT);
    assert_int_equal(gel_body_set_region(bar.world, bar.body, 1, 2, NULL), GEL_ERROR_ARGUMENT);
    assert_int_equal(gel_body_add_pins(bar.world, bar.body, &nothing, NULL, NULL), GEL_ERROR_ARGUMENT);
    assert_int_equal(gel_body_set_pin_target(bar.world, bar.body, 1, NULL, NULL), GEL_ERROR_ARGUMENT);
    assert_true(gel_world_hash(bar.world) == hash);
    gel_world_destroy(bar.world);
}

TEST(a_solid_model_weighs_and_poses_its_mesh)
{
    const gel_mesh *mesh = mesh_box(2, 8, 2, 1);
    gel_solid_model_def def = gel_default_solid_model_def();
    def.size = 2;
    const gel_solid_model *model = NULL;
    MUST(gel_solid_model_create(NULL, mesh, &def, &model, &error));
    float mass = 0;
    for (uint32_t i = 0; i < model->lattice.node_count; i++)
        mass += 1 / model->nodes[i].inverse_mass;
    assert_near(mass, 500, 5);
    assert_near(model->mass, mass, 0.1);

    gel_vec3 *positions = calloc(mesh->particle_count, sizeof *positions);
    void *scratch = malloc(model->scratch_size);
    gel_solid_model_pose(NULL, model, model->nodes, model->skin_particles, scratch, positions, NULL);
    gel_box bounds = box_empty();
    for (uint32_t i = 0; i < mesh->particle_count; i++)
        bounds = box_with(bounds, positions[i]);
    assert_near(vec_distance(bounds.high, vec(0.25f, 1, 0.25f)), 0, 1e-4);
    free(positions);
    free(scratch);
    gel_solid_model_destroy(model);

    def.detail = 0;
    assert_int_equal(gel_solid_model_create(NULL, mesh, &def, &model, NULL), GEL_ERROR_ARGUMENT);
    gel_mesh_release(mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_pin_sets_twist_a_column),
        cmocka_unit_test(moving_pins_wake_cloth_and_draw_it_along),
        cmocka_unit_test(a_moved_pin_set_survives_scaling_and_a_new_material),
        cmocka_unit_test(attached_bodies_share_their_momentum),
        cmocka_unit_test(a_cape_follows_its_wearer_and_stays_when_that_goes),
        cmocka_unit_test(a_rope_bears_heavy_bodies),
        cmocka_unit_test(a_turned_body_stands_on_its_base_and_has_a_new_top),
        cmocka_unit_test(velocity_spin_and_forces_obey_newton),
        cmocka_unit_test(an_orbit_round_an_attractor_keeps_its_radius),
        cmocka_unit_test(turbulence_has_its_strength_and_follows_the_seed),
        cmocka_unit_test(a_region_stiffens_a_solid_as_theory_says),
        cmocka_unit_test(a_region_changes_how_cloth_bends_and_stretches),
        cmocka_unit_test(a_bad_region_or_pin_set_changes_nothing),
        cmocka_unit_test(a_solid_model_weighs_and_poses_its_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
