/* Motion against closed-form results and the conservation laws. */
#include "tests/support/theory.h"

#include "base/vector.h"
#include "world/world_data.h"

TEST(free_fall_is_exact_high_up_and_in_small_steps)
{
    gel_world_def world = falling(0);
    world.substeps = 80;
    gel_body_def def = scene_material(GEL_MATERIAL_JELLY);
    def.base.y = 10;
    def.detail = 4;
    scene ball = scene_start(NULL, &world, mesh_ball(4, 0), &def);
    double start = scene_centre(ball).y;
    scene_step(ball, 60);
    compare("free fall", start - scene_centre(ball).y, G / 2, 0.0003);
    gel_world_destroy(ball.world);
}

TEST(a_pendulum_let_go_level_has_the_exact_period)
{
    gel_world_def world = falling(0);
    scene rod = scene_start(NULL, &world, mesh_rope(1), NULL);
    pin_box(rod, 0, 1);
    double passes[2] = {0}, before = 1;
    for (uint32_t frame = 1, found = 0; found < 2 && frame < 400; frame++) {
        scene_step(rod, 1);
        double x = scene_view(rod)->positions[1].x - scene_view(rod)->positions[0].x;
        if (before > 0 && x <= 0)
            passes[found++] = (frame + x / (before - x)) / GEL_FRAME_RATE;
        before = x;
    }
    compare("pendulum", passes[1] - passes[0], 1.18034 * 2 * M_PI / sqrt(G), 0.009);
    gel_world_destroy(rod.world);
}

/* A V of rope 1 m long, held at two points 0.6 m apart, relaxes into y = a cosh(x / a), where 2a sinh(0.3 / a) = 1. */
TEST(a_rope_hangs_in_a_catenary)
{
    mesh_builder parts = {0};
    gel_vec3 before = {-0.3f, 0, 0};
    for (int i = -19; i <= 20; i++) {
        gel_vec3 next = {0.015f * (float)i, 0.02f * (fabsf((float)i) - 20), 0};
        mesh_builder_face(&parts, (gel_vec3[]){before, next}, 2);
        before = next;
    }
    gel_world_def world = falling(4);
    gel_body_def def = gel_default_body_def();
    def.size = GEL_AUTO;
    scene rope = scene_start(NULL, &world, mesh_builder_finish(&parts), &def);
    scene_pin(rope, GEL_PINS_CORNERS);
    scene_step(rope, 300);
    double a = 0.1;
    while (2 * a * sinh(0.3 / a) > 1)
        a += 1e-6;
    gel_box bounds = scene_view(rope)->bounds;
    compare("catenary", bounds.high.y - bounds.low.y, a * (cosh(0.3 / a) - 1), 0.005);
    gel_world_destroy(rope.world);
}

TEST(a_block_slides_down_a_slope_as_coulomb_says)
{
    gel_world_def world = falling(0);
    world.floor = true;
    gel_body_def def = elastic(4e5f, 0.3f, 6);
    def.base.y = 0;
    def.friction = 0.3f;
    scene block = scene_start(NULL, &world, mesh_box(4, 1, 4, 0.25f), &def);
    world.gravity.x = 0.2f * (float)G;
    MUST(gel_world_set_def(block.world, &world, &error));
    scene_step(block, 90);
    double start = scene_centre(block).x;
    scene_step(block, 60);
    assert_between(scene_centre(block).x - start, -1e-4, 1e-4);
    world.gravity.x = 0.6f * (float)G;
    MUST(gel_world_set_def(block.world, &world, &error));
    scene_step(block, 60);
    compare("sliding", scene_centre(block).x - start, (0.6 - 0.3) * G / 2, 0.004);
    gel_world_destroy(block.world);
}

static double rolling_acceleration(gel_material material)
{
    gel_world_def world = falling(0);
    world.floor = true;
    world.gravity.x = 1.7f;
    gel_body_def def = elastic(2.5e6f, 0.42f, GEL_AUTO);
    def.material = material;
    def.size = 0.3f;
    def.base.y = 0;
    def.viscosity = def.cling = 0;
    scene ball = scene_start(NULL, &world, mesh_ball(12, 0), &def);
    double x[3];
    for (uint32_t i = 0; i < 3; i++) {
        scene_step(ball, i ? 30 : 10);
        x[i] = scene_centre(ball).x;
    }
    gel_world_destroy(ball.world);
    return (x[0] - 2 * x[1] + x[2]) / 0.25;
}

TEST(a_ball_rolls_down_a_slope_with_no_hidden_loss)
{
    compare("rolling jelly", rolling_acceleration(GEL_MATERIAL_JELLY), 5.0 / 7 * 1.7, 0.05);
    compare("rolling rubber", rolling_acceleration(GEL_MATERIAL_RUBBER), 5.0 / 7 * 1.7, 0.05);
}

typedef struct momenta {
    double linear, angular; /* along x; about y */
} momenta;

static momenta momenta_of(scene where)
{
    const geli_state *body = &where.world->bodies[0]->state;
    momenta sum = {0};
    double mass = 0, x = 0, z = 0, along_z = 0;
    for (uint32_t i = geli_first_inertial_slot(body->shape); i < body->shape->slot_count; i++) {
        const gel_particle *p = &body->particles[i];
        double own = 1.0 / p->inverse_mass;
        mass += own;
        x += own * p->position.x;
        z += own * p->position.z;
        sum.linear += own * p->move.x / body->dt;
        along_z += own * p->move.z / body->dt;
        sum.angular += own * (p->position.z * p->move.x - p->position.x * p->move.z) / body->dt;
    }
    sum.angular -= (z * sum.linear - x * along_z) / mass;
    return sum;
}

/* Drifts at 0.5 m/s, spins at 2 radians a second, and wobbles. */
static scene tumbling(gel_material material, float inflate)
{
    gel_world_def world = scene_void();
    gel_body_def def = scene_material(material);
    def.detail = 8;
    def.inflate = inflate;
    def.self_collision = 0;
    scene ball = scene_start(NULL, &world, mesh_ball(6, 0.9f), &def);
    scene_pin(ball, GEL_PINS_NONE);
    geli_state *body = &ball.world->bodies[0]->state;
    for (uint32_t i = 0; i < body->shape->slot_count; i++) {
        gel_vec3 at = body->shape->rest[i];
        body->particles[i].move = vec_scale(vec(0.5f + 2 * at.z + at.x, -at.y, -2 * at.x), body->dt);
    }
    return ball;
}

TEST(momentum_outlasts_the_wobble)
{
    scene ball = tumbling(GEL_MATERIAL_JELLY, 1);
    momenta before = momenta_of(ball);
    scene_step(ball, 180);
    compare("linear momentum", momenta_of(ball).linear, before.linear, 1e-5);
    compare("angular momentum", momenta_of(ball).angular, before.angular, 0.0001);
    gel_world_destroy(ball.world);
}

/* The fraction of its energy that is left in a bar's lowest lengthwise mode. */
static double wobble_after_a_second(float viscosity)
{
    gel_world_def world = scene_void();
    gel_body_def def = elastic(1e5f, 0.3f, 16);
    def.viscosity = viscosity;
    scene bar = scene_start(NULL, &world, mesh_box(16, 2, 2, 0.0625f), &def);
    geli_state *body = &bar.world->bodies[0]->state;
    for (uint32_t i = 0; i < body->shape->slot_count; i++)
        body->particles[i].move.x = 0.05f * sinf((float)M_PI * body->shape->rest[i].x) * body->dt;
    double start = gel_world_measure(bar.world)->kinetic;
    scene_step(bar, 60);
    const gel_measures *now = gel_world_measure(bar.world);
    double left = (now->kinetic + now->potential) / start;
    gel_world_destroy(bar.world);
    return left;
}

TEST(viscosity_alone_calms_a_wobble_at_its_rate)
{
    double undamped = wobble_after_a_second(0);
    double damping_ratio = -log(undamped) / (2 * M_PI * sqrt(1e5 / 1000));
    print_message("the solver's own damping: %.2f%% of critical\n", 100 * damping_ratio);
    assert_between(damping_ratio, 0, 0.01);
    compare("wobble's decay rate", log(undamped / wobble_after_a_second(2)), 2, 0.05);
}

TEST(inflating_adds_no_momentum)
{
    for (gel_material material = GEL_MATERIAL_CLASSIC; material < GEL_MATERIAL_COUNT; material++) {
        scene ball = tumbling(material, 3);
        momenta before = momenta_of(ball);
        scene_step(ball, 90);
        assert_between(momenta_of(ball).linear / before.linear, 0.999, 1.001);
        assert_between(momenta_of(ball).angular / before.angular, 0.98, 1.02);
        gel_world_destroy(ball.world);
    }
}

TEST(energy_never_grows_unforced)
{
    double worst = 0;
    for (gel_material material = GEL_MATERIAL_CLASSIC; material < GEL_MATERIAL_COUNT; material++) {
        scene ball = tumbling(material, 1);
        double start = gel_world_measure(ball.world)->kinetic, lowest = start;
        for (uint32_t frame = 0; frame < 180; frame++) {
            scene_step(ball, 1);
            const gel_measures *now = gel_world_measure(ball.world);
            double total = now->kinetic + now->potential;
            worst = fmax(worst, (total - lowest) / start);
            lowest = fmin(lowest, total);
        }
        gel_world_destroy(ball.world);
    }
    print_message("energy: rises at most %.3f%% of the start above its least so far\n", 100 * worst);
    assert_between(worst, 0, 0.005);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(free_fall_is_exact_high_up_and_in_small_steps),
        cmocka_unit_test(a_pendulum_let_go_level_has_the_exact_period),
        cmocka_unit_test(a_rope_hangs_in_a_catenary),
        cmocka_unit_test(a_block_slides_down_a_slope_as_coulomb_says),
        cmocka_unit_test(a_ball_rolls_down_a_slope_with_no_hidden_loss),
        cmocka_unit_test(momentum_outlasts_the_wobble),
        cmocka_unit_test(viscosity_alone_calms_a_wobble_at_its_rate),
        cmocka_unit_test(inflating_adds_no_momentum),
        cmocka_unit_test(energy_never_grows_unforced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
