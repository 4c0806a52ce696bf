/* The solver against closed-form results. Each test prints its error for the table in docs/physics.md, and allows
 * little more than the table says. */
#include "tests/support/testing.h"

#include "base/vector.h"
#include "tests/support/lib_scenes.h"
#include "world/body_frame.h"
#include "world/world_data.h"

#define G 9.81

static void compare(const char *name, double measured, double exact, double tolerance)
{
    print_message("%s: %.6g against %.6g, %+.3f%%\n", name, measured, exact, 100 * (measured / exact - 1));
    assert_between(measured / exact, 1 - tolerance, 1 + tolerance);
}

static gel_world_def falling(float damping)
{
    gel_world_def def = scene_void();
    def.gravity.y = (float)-G;
    def.damping = damping;
    return def;
}

static void pin_box(scene where, double high_x, double high_y)
{
    gel_pins_def pins = gel_default_pins_def(GEL_PINS_BOX);
    pins.low[0] = pins.low[1] = pins.low[2] = -1;
    pins.high[0] = high_x;
    pins.high[1] = high_y;
    pins.high[2] = 9;
    MUST(gel_body_set_pins(where.world, where.body, &pins, &error));
}

/* How far the particles at the far end of an axis have sunk, on average. */
static double sag_of_end(scene where, uint32_t axis)
{
    const gel_body_view *view = scene_view(where);
    const gel_mesh *mesh = view->mesh;
    double sum = 0, count = 0;
    for (uint32_t i = 0; i < mesh->particle_count; i++) {
        if (mesh->origin[axis] + mesh->unit * vec_axis(mesh->positions[i], axis) > mesh->high[axis] - 1e-5) {
            sum += view->offset[1] + view->scale * mesh->positions[i].y - view->positions[i].y;
            count++;
        }
    }
    return sum / count;
}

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

static gel_body_def elastic(float young, float poisson, int32_t detail)
{
    gel_body_def def = scene_material(GEL_MATERIAL_JELLY);
    def.size = GEL_AUTO;
    def.young = young;
    def.poisson = poisson;
    def.detail = detail;
    return def;
}

TEST(a_cantilever_bends_as_timoshenko_says)
{
    const double length = 0.5, side = 0.1, young = 5e6, poisson = 0.3;
    gel_world_def world = falling(40);
    gel_body_def def = elastic((float)young, (float)poisson, 20);
    scene beam = scene_start(NULL, &world, mesh_box(20, 4, 4, 0.025f), &def);
    pin_box(beam, 0, 1);
    scene_step(beam, 30);
    double load = 1000 * G * side * side, shear = young / (2 * (1 + poisson));
    double exact = load * pow(length, 4) / (8 * young * pow(side, 4) / 12) +
                   load * length * length / (2 * 5.0 / 6 * shear * side * side);
    compare("cantilever", sag_of_end(beam, 0), exact, 0.055);
    gel_world_destroy(beam.world);
}

TEST(a_column_shortens_under_its_own_weight)
{
    const double young = 4e5;
    gel_world_def world = falling(30);
    gel_body_def def = elastic((float)young, 0.3f, 16);
    scene column = scene_start(NULL, &world, mesh_box(6, 16, 6, 0.0625f), &def);
    pin_box(column, 9, 0);
    scene_step(column, 60);
    compare("column", sag_of_end(column, 1), 1000 * G / (2 * young), 0.002);
    gel_world_destroy(column.world);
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

typedef struct momenta {
    double linear, angular; /* along x; about y */
} momenta;

static momenta momenta_of(scene where)
{
    const geli_state *body = &where.world->bodies[0]->state;
    momenta sum = {0};
    double mass = 0, x = 0, z = 0, along_z = 0;
    for (uint32_t i = 0; i < body->shape->slot_count; i++) {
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
    compare("angular momentum, corrected", momenta_of(ball).angular, before.angular, 0.0002);
    gel_world_destroy(ball.world);
}

/* The end of a frame puts back the spin that the substeps have lost, so this adds up the loss before it. */
TEST(the_substeps_lose_little_angular_momentum)
{
    scene ball = tumbling(GEL_MATERIAL_JELLY, 1);
    geli_body *body = ball.world->bodies[0];
    geli_step_context step = geli_step_context_of(ball.world);
    double start = momenta_of(ball).angular, uncorrected = start;
    for (uint32_t frame = 0; frame < 180; frame++) {
        double before = momenta_of(ball).angular;
        geli_begin_frame(body, &step);
        assert_true(geli_reserve_frame(body, step.def));
        geli_plan_frame(body, &step, body->params.substeps);
        for (uint32_t substep = 0; substep < body->params.substeps; substep++) {
            geli_begin_substep(body, &step, substep);
            geli_end_substep(body, &step, substep);
        }
        uncorrected *= momenta_of(ball).angular / before;
        geli_end_frame(body, &step);
    }
    compare("angular momentum, the solver's own", uncorrected, start, 0.028);
    gel_world_destroy(ball.world);
}

/* J, in the motion that is not rigid. */
static double wobble_energy(scene where)
{
    gel_snapshot *snapshot = NULL;
    MUST(gel_world_save(where.world, &snapshot, &error));
    const geli_state *body = &where.world->bodies[0]->state;
    double kinetic = gel_world_measure(where.world)->kinetic;
    gel_damp_wobble(body->particles, body->shape->slot_count, 1, 0);
    kinetic -= gel_world_measure(where.world)->kinetic;
    MUST(gel_world_restore(where.world, snapshot, &error));
    gel_snapshot_destroy(snapshot);
    return kinetic;
}

/* Without it 4% of the energy would be left, since the solver loses some by itself. */
TEST(internal_damping_calms_a_wobble)
{
    scene ball = tumbling(GEL_MATERIAL_JELLY, 1);
    double start = wobble_energy(ball), peak = 0;
    scene_step(ball, 20);
    for (uint32_t frame = 0; frame < 20; frame++) {
        scene_step(ball, 1);
        peak = fmax(peak, wobble_energy(ball));
    }
    assert_between(peak / start, 0, 0.02);
    gel_world_destroy(ball.world);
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
        cmocka_unit_test(a_cantilever_bends_as_timoshenko_says),
        cmocka_unit_test(a_column_shortens_under_its_own_weight),
        cmocka_unit_test(a_block_slides_down_a_slope_as_coulomb_says),
        cmocka_unit_test(momentum_outlasts_the_wobble),
        cmocka_unit_test(the_substeps_lose_little_angular_momentum),
        cmocka_unit_test(internal_damping_calms_a_wobble),
        cmocka_unit_test(inflating_adds_no_momentum),
        cmocka_unit_test(energy_never_grows_unforced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
