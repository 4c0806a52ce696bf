/* The narrow phase and the solve, on loose particles with no other constraints. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include <gelatin/collision.h>
#include <gelatin/physics.h>

#include "base/vector.h"
#include "tests/support/lib_collision.h"

#define DT 0.001f
#define RADIUS 0.002f

typedef struct thing {
    soup shape; /* its points follow the particles */
    gel_surface *surface;
    gel_particle *particles;
} thing;

static thing make_thing(soup shape, bool solid, float mass)
{
    gel_surface_def def = gel_default_surface_def();
    def.rest = shape.points;
    def.particle_count = shape.point_count;
    def.triangles = shape.triangles;
    def.triangle_count = shape.triangle_count;
    def.solid = solid;
    thing made = {shape, gel_surface_build(test_malloc(gel_surface_size(&def)), &def),
                  test_calloc(shape.point_count, sizeof(gel_particle))};
    assert_non_null(made.surface);
    for (uint32_t i = 0; i < shape.point_count; i++)
        made.particles[i] = (gel_particle){shape.points[i], 1 / mass, {0, 0, 0}, 0};
    return made;
}

static void free_thing(thing *made)
{
    soup_free(made->shape);
    test_free(made->surface);
    test_free(made->particles);
}

static soup placed(soup shape, uint32_t axis, float angle, gel_vec3 offset)
{
    soup_place(&shape, axis, angle, offset);
    return shape;
}

static thing make_point(gel_vec3 at)
{
    soup shape = soup_sheet(1, 1);
    shape.point_count = 1;
    shape.triangle_count = 0;
    shape.points[0] = at;
    return make_thing(shape, false, 1);
}

static gel_collider moving(const thing *body, float friction)
{
    return (gel_collider){
        .surface = body->surface, .particles = body->particles, .radius = RADIUS, .friction = friction};
}

static gel_collider fixed(gel_shape shape, gel_vec3 extent, float friction)
{
    return (gel_collider){
        .bounds = {vec_scale(extent, -0.5f), vec_scale(extent, 0.5f)}, .shape = shape, .friction = friction};
}

static void push_all(thing *body, gel_vec3 velocity)
{
    for (uint32_t i = 0; i < body->shape.point_count; i++)
        body->particles[i].move = vec_scale(velocity, DT);
}

/* Finds with exactly the room that was asked for, solves once, and returns how many contacts pushed. */
static uint32_t collide(gel_collider a, gel_collider b, float margin)
{
    const gel_collider colliders[] = {a, b};
    gel_meeting meeting = {.a = 0, .b = a.surface == b.surface ? 0 : 1, .margin = margin};
    for (uint32_t side = 0; side < 2; side++)
        if (colliders[side].particles)
            gel_surface_fit((gel_surface *)colliders[side].surface, colliders[side].particles);
    for (uint32_t tries = 0; !gel_find_contacts(NULL, colliders, &meeting, 1); tries++) {
        assert_true(tries < 2 && meeting.needed > meeting.room && meeting.contact_count == 0);
        meeting.memory = test_realloc(meeting.memory, meeting.needed);
        meeting.room = meeting.needed;
    }
    gel_solve_contacts(NULL, colliders, &meeting, 1, DT);
    assert_int_equal(gel_contact_points(colliders, &meeting, NULL, 0) > 0, meeting.touching_count > 0);
    test_free(meeting.memory);
    return meeting.touching_count;
}

static const soup *shape_now(thing *body)
{
    for (uint32_t i = 0; i < body->shape.point_count; i++)
        body->shape.points[i] = gel_particle_place(&body->particles[i]);
    return &body->shape;
}

static gel_vec3 momentum_of(const thing *body)
{
    gel_vec3 sum = vec_all(0);
    for (uint32_t i = 0; i < body->shape.point_count; i++)
        sum = vec_add_scaled(sum, body->particles[i].move, 1 / (body->particles[i].inverse_mass * DT));
    return sum;
}

static void refuses_bad_surfaces(void **state)
{
    (void)state;
    gel_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    uint32_t corners[] = {0, 1, 3};
    gel_surface_def def = gel_default_surface_def();
    assert_int_equal(gel_surface_size(&def), 0);
    def = (gel_surface_def){sizeof def, 3, points, corners, 1, 0, NULL, false, false};
    void *memory = test_malloc(gel_surface_size(&def));
    assert_null(gel_surface_build(memory, &def));
    corners[2] = 2;
    assert_non_null(gel_surface_build(memory, &def));
    points[1].y = NAN;
    assert_null(gel_surface_build(memory, &def));
    def.triangle_count = UINT32_MAX;
    assert_int_equal(gel_surface_size(&def), 0);
    test_free(memory);
}

static void fit_and_drift_report_movement(void **state)
{
    (void)state;
    thing ball = make_thing(soup_ball(4, 0.5f), true, 1);
    ball.particles[40].move.y = 0.25f;
    assert_float_equal(gel_surface_drift(ball.surface, ball.particles).high.y, 0.25f, 1e-6f);
    ball.particles[7].position.x = -3;
    assert_true(gel_surface_fit(ball.surface, ball.particles).low.x < -2);
    assert_float_equal(gel_surface_bounds(ball.surface).low.x, -3, 0);
    assert_float_equal(gel_surface_drift(ball.surface, ball.particles).low.x, 0, 0);
    free_thing(&ball);
}

static void nothing_passes_a_thin_plate_or_a_sheet(void **state)
{
    (void)state;
    thing sheet = make_thing(soup_sheet(7, 1), false, 1);
    const gel_collider walls[] = {fixed(GEL_SHAPE_BOX, vec(2000, 0.02f, 2000), 0), {.surface = sheet.surface}};
    for (uint32_t round = 0; round < 4; round++) {
        float side = round % 2 ? -1 : 1;
        thing point = make_point(vec(0.11f, side * 0.05f, 0.23f));
        push_all(&point, vec(0, side * -300, 0));
        assert_int_equal(collide(moving(&point, 0), walls[round / 2], 0.3f), 1);
        assert_float_equal(shape_now(&point)->points[0].y, side * (RADIUS + (round < 2 ? 0.01f : 0)), 1e-6f);
        free_thing(&point);
    }
    free_thing(&sheet);
}

static void a_corner_holds_from_all_sides(void **state)
{
    (void)state;
    thing room = make_thing(soup_box(3, vec_all(1)), false, 1);
    thing point = make_point(vec(0.49f, 0.48f, 0.47f));
    push_all(&point, vec_all(50));
    assert_int_equal(collide(moving(&point, 0), (gel_collider){.surface = room.surface}, 0.1f), 3);
    assert_true(vec_distance(shape_now(&point)->points[0], vec_all(0.5f - RADIUS)) < 1e-5f);
    free_thing(&point);
    free_thing(&room);
}

/* Gravity leans by a slope's angle, which is the same as leaning the floor. */
static void friction_follows_coulomb(void **state)
{
    (void)state;
    const float frictions[] = {0, 0.2f, 0.45f, 0.55f, 2};
    const gel_motion motion = {DT, {5, -10, 0}, 0, NULL};
    for (uint32_t i = 0; i < 5; i++) {
        thing point = make_point(vec(0, 0.5f + RADIUS, 0));
        for (uint32_t step = 0; step < 200; step++) {
            gel_integrate(NULL, point.particles, 1, &motion);
            collide(moving(&point, frictions[i]), fixed(GEL_SHAPE_BOX, vec(9, 1, 9), frictions[i]), 0.01f);
        }
        assert_float_equal(momentum_of(&point).x, 0.2f * max_f(5 - 10 * frictions[i], 0), 2e-3f);
        free_thing(&point);
    }
}

static void impulses_are_equal_and_opposite(void **state)
{
    (void)state;
    thing heavy = make_thing(soup_ball(8, 0.5f), true, 0.04f);
    thing light = make_thing(placed(soup_sheet(20, 1), 2, 0.3f, vec(0, 0.53f, 0)), false, 0.002f);
    push_all(&heavy, vec(3, 20, -4));
    gel_vec3 before = momentum_of(&heavy);
    assert_true(collide(moving(&heavy, 0.6f), moving(&light, 0.6f), 0.03f) > 10);
    assert_true(momentum_of(&light).y > 0.1f);
    assert_true(vec_distance(vec_add(momentum_of(&heavy), momentum_of(&light)), before) < 2e-3f);
    assert_int_equal(soup_crossings(shape_now(&light), shape_now(&heavy)), 0);
    free_thing(&heavy);
    free_thing(&light);
}

static void coarse_edges_meet(void **state)
{
    (void)state;
    for (uint32_t solid = 0; solid < 2; solid++) {
        const float eighth = 0.785398f;
        thing under = make_thing(placed(soup_box(1, vec_all(1)), 0, eighth, vec_all(0)), solid, 1);
        thing over = make_thing(placed(soup_box(1, vec_all(1)), 2, eighth, vec(0.1f, 1.42f, 0.2f)), solid, 1);
        push_all(&over, vec(0, -20, 0));
        assert_true(soup_crossings(shape_now(&over), shape_now(&under)) > 0);
        assert_int_equal(collide(moving(&under, 0), moving(&over, 0), 0.03f), 1);
        assert_int_equal(soup_crossings(shape_now(&over), shape_now(&under)), 0);
        free_thing(&under);
        free_thing(&over);
    }
}

static void small_obstacles_meet_large_faces(void **state)
{
    (void)state;
    const gel_shape shapes[] = {GEL_SHAPE_SPHERE, GEL_SHAPE_BOX};
    for (uint32_t i = 0; i < 2; i++) {
        thing sheet = make_thing(placed(soup_sheet(1, 2), 0, 0, vec(0.3f, 0.06f, -0.3f)), false, 1);
        soup inside = soup_ball(4, 0.05f);
        push_all(&sheet, vec(0, -30, 0));
        assert_true(soup_crossings(&inside, shape_now(&sheet)) > 0);
        assert_true(collide(moving(&sheet, 0), fixed(shapes[i], vec_all(0.1f), 0), 0.04f) > 0);
        assert_int_equal(soup_crossings(&inside, shape_now(&sheet)), 0);
        soup_free(inside);
        free_thing(&sheet);
    }
}

static void segments_meet(void **state)
{
    (void)state;
    const gel_vec3 ends[2][2] = {{{-1, 0, 0}, {1, 0, 0}}, {{0, 0.01f, -1}, {0, 0.01f, 1}}};
    gel_particle particles[2][2];
    gel_collider ropes[2];
    for (uint32_t i = 0; i < 2; i++) {
        gel_surface_def def = {sizeof def, 2, ends[i], NULL, 0, 1, (const uint32_t[]){0, 1}, false, false};
        for (uint32_t k = 0; k < 2; k++)
            particles[i][k] = (gel_particle){ends[i][k], 1, {0, i ? -0.02f : 0, 0}, 0};
        ropes[i] = (gel_collider){.surface = gel_surface_build(test_malloc(gel_surface_size(&def)), &def),
                                  .particles = particles[i],
                                  .radius = RADIUS};
    }
    assert_int_equal(collide(ropes[0], ropes[1], 0.03f), 1);
    assert_float_equal(gel_particle_place(particles[1]).y - gel_particle_place(particles[0]).y, 2 * RADIUS, 1e-6f);
    test_free((void *)ropes[0].surface);
    test_free((void *)ropes[1].surface);
}

static void overlap_is_undone_gently(void **state)
{
    (void)state;
    thing ball = make_thing(soup_ball(10, 0.5f), true, 1);
    thing sheet = make_thing(placed(soup_sheet(30, 1), 0, 0, vec(0, 0.46f, 0)), false, 1);
    assert_true(collide((gel_collider){.surface = ball.surface}, moving(&sheet, 1), 0.005f) > 50);
    gel_box moves = gel_surface_drift(sheet.surface, sheet.particles);
    assert_true(moves.low.y > -0.1f * DT && moves.high.y > 0.2f * DT && moves.high.y < 1.5f * DT);
    free_thing(&ball);
    free_thing(&sheet);
}

/* The back of a face is not the inside of anything if a hole leads there. */
static void an_open_solid_holds_what_falls_in(void **state)
{
    (void)state;
    soup shape = soup_box(1, vec_all(1));
    memmove(shape.triangles + 24, shape.triangles + 30, 6 * sizeof(uint32_t));
    shape.triangle_count = 10;
    thing cup = make_thing(shape, true, 1);
    thing point = make_point(vec(0.1f, -0.49f, 0.2f));
    push_all(&point, vec(0, -20, 0));
    collide(moving(&point, 0), (gel_collider){.surface = cup.surface}, 0.03f);
    assert_float_equal(shape_now(&point)->points[0].y, -0.5f + RADIUS, 1e-6f);
    free_thing(&cup);
    free_thing(&point);
}

static void parts_that_overlap_at_rest_do_not_fight(void **state)
{
    (void)state;
    thing things[] = {
        make_thing(soup_join(soup_ball(10, 0.5f), placed(soup_ball(6, 0.3f), 1, 0.4f, vec(0.5f, 0.1f, 0))), true, 1),
        make_thing(soup_join(soup_sheet(40, 1), placed(soup_sheet(40, 1), 2, 0.5f, vec_all(0.01f))), false, 1),
        make_thing(soup_join(soup_sheet(5, 1), placed(soup_sheet(9, 1), 2, 0.5f, vec_all(0.01f))), false, 1)};
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(collide(moving(&things[i], 1), moving(&things[i], 1), 0.015f), 0);
        free_thing(&things[i]);
    }
}

/* Two parts of one surface, far apart at rest, are brought together and driven at each other. */
static void a_surface_meets_itself(void **state)
{
    (void)state;
    const soup parts[][2] = {{soup_sheet(40, 1), soup_sheet(40, 1)},
                             {soup_sheet(4, 1), soup_sheet(3, 0.7f)},
                             {soup_box(5, vec(1, 0.02f, 1)), soup_box(4, vec(0.7f, 0.02f, 0.7f))}};
    for (uint32_t i = 0; i < 3; i++) {
        thing body = make_thing(soup_join(parts[i][0], placed(parts[i][1], 1, 0.3f, vec(0, 0.5f, 0))), i == 2, 1);
        for (uint32_t k = parts[i][0].point_count; k < body.shape.point_count; k++) {
            body.particles[k].position.y -= 0.47f;
            body.particles[k].move = vec(0, -0.03f - 0.02f * body.particles[k].position.x, 0);
        }
        soup lower = *shape_now(&body);
        soup upper = lower;
        lower.triangle_count = parts[i][0].triangle_count;
        upper.triangles += 3 * lower.triangle_count;
        upper.triangle_count -= lower.triangle_count;
        assert_true(soup_crossings(&upper, &lower) > 0);
        assert_true(collide(moving(&body, 0.3f), moving(&body, 0.3f), 0.05f) > 0);
        shape_now(&body);
        assert_int_equal(soup_crossings(&upper, &lower), 0);
        free_thing(&body);
    }
}

static void padding_covers_a_finer_model(void **state)
{
    (void)state;
    thing skin = make_thing(soup_ball(4, 0.5f), true, 1);
    soup model = soup_ball(24, 0.5f);
    for (uint32_t padded = 0; padded < 2; padded++) {
        gel_surface_pad(skin.surface, model.points, padded * model.point_count);
        thing point = make_point(vec(0.12f, 0.55f, 0.12f));
        push_all(&point, vec(-20, -100, -20));
        collide(moving(&point, 0), (gel_collider){.surface = skin.surface}, 0.11f);
        assert_int_equal(vec_length(shape_now(&point)->points[0]) > 0.5f, padded);
        free_thing(&point);
    }
    soup_free(model);
    free_thing(&skin);
}

static void bad_particles_do_not_spread(void **state)
{
    (void)state;
    thing sick = make_thing(soup_ball(6, 0.5f), true, 1);
    thing well = make_thing(placed(soup_ball(6, 0.5f), 0, 0, vec(0, 0.9f, 0)), true, 1);
    for (uint32_t i = 0; i < sick.shape.point_count; i += 5)
        sick.particles[i].position.y = i % 2 ? NAN : INFINITY;
    collide(moving(&sick, 1), moving(&sick, 1), 0.01f);
    collide(moving(&sick, 1), moving(&well, 1), 0.01f);
    assert_true(vec_within(momentum_of(&well), 1e6f));
    free_thing(&sick);
    free_thing(&well);
}

enum {
    LAYERS = 6
};

static void solve_layers(const gel_context *context, thing *layers)
{
    gel_collider colliders[LAYERS];
    gel_meeting meetings[LAYERS - 1];
    for (uint32_t i = 0; i < LAYERS; i++) {
        layers[i] = make_thing(placed(soup_sheet(24, 1), 1, (float)i, vec(0, 0.005f * (float)i, 0)), false, 1);
        push_all(&layers[i], vec((float)(i % 2), -2 * (float)i, 0));
        colliders[i] = moving(&layers[i], 0.5f);
    }
    const uint32_t lower[] = {0, 2, 4, 1, 3};
    for (uint32_t i = 0; i < LAYERS - 1; i++)
        meetings[i] = (gel_meeting){
            .a = lower[i], .b = lower[i] + 1, .margin = 0.004f, .memory = test_malloc(1 << 20), .room = 1 << 20};
    assert_true(gel_find_contacts(context, colliders, meetings, LAYERS - 1));
    gel_solve_contacts(context, colliders, meetings, LAYERS - 1, DT);
    for (uint32_t i = 0; i < LAYERS - 1; i++) {
        assert_true(meetings[i].contact_count > 1000 && meetings[i].touching_count > 0);
        test_free(meetings[i].memory);
    }
}

static void task_order_changes_nothing(void **state)
{
    (void)state;
    gel_context backward = gel_default_context();
    backward.schedule = collision_run_backward;
    thing layers[2][LAYERS];
    solve_layers(NULL, layers[0]);
    solve_layers(&backward, layers[1]);
    for (uint32_t i = 0; i < LAYERS; i++) {
        assert_memory_equal(layers[0][i].particles, layers[1][i].particles,
                            layers[0][i].shape.point_count * sizeof(gel_particle));
        free_thing(&layers[0][i]);
        free_thing(&layers[1][i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refuses_bad_surfaces),
        cmocka_unit_test(fit_and_drift_report_movement),
        cmocka_unit_test(nothing_passes_a_thin_plate_or_a_sheet),
        cmocka_unit_test(a_corner_holds_from_all_sides),
        cmocka_unit_test(friction_follows_coulomb),
        cmocka_unit_test(impulses_are_equal_and_opposite),
        cmocka_unit_test(coarse_edges_meet),
        cmocka_unit_test(small_obstacles_meet_large_faces),
        cmocka_unit_test(segments_meet),
        cmocka_unit_test(overlap_is_undone_gently),
        cmocka_unit_test(an_open_solid_holds_what_falls_in),
        cmocka_unit_test(parts_that_overlap_at_rest_do_not_fight),
        cmocka_unit_test(a_surface_meets_itself),
        cmocka_unit_test(padding_covers_a_finer_model),
        cmocka_unit_test(bad_particles_do_not_spread),
        cmocka_unit_test(task_order_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
