/* The narrow phase and the solve, on loose particles with no other constraints. */
#include "tests/support/testing.h"

#include <stdlib.h>
#include <string.h>

#include <gelatin/collision.h>
#include <gelatin/physics.h>

#include "base/vector.h"
#include "tests/support/lib_collision.h"

#define DT 0.001f
#define RADIUS 0.002f

typedef struct test_body {
    soup shape; /* its points follow the particles */
    gel_surface *surface;
    gel_particle *particles;
} test_body;

static test_body make_body(soup shape, bool solid, float mass)
{
    gel_surface_def def = gel_default_surface_def();
    def.rest = shape.points;
    def.particle_count = shape.point_count;
    def.triangles = shape.triangles;
    def.triangle_count = shape.triangle_count;
    def.solid = solid;
    test_body body = {shape, gel_surface_build(test_malloc(gel_surface_size(&def)), &def),
                      test_calloc(shape.point_count, sizeof(gel_particle))};
    assert_non_null(body.surface);
    for (uint32_t i = 0; i < shape.point_count; i++)
        body.particles[i] = (gel_particle){shape.points[i], 1 / mass, {0, 0, 0}, 0};
    return body;
}

static void free_body(test_body *body)
{
    soup_free(body->shape);
    test_free(body->surface);
    test_free(body->particles);
}

static soup placed(soup shape, uint32_t axis, float angle, gel_vec3 offset)
{
    soup_place(&shape, axis, angle, offset);
    return shape;
}

static test_body make_point(gel_vec3 at)
{
    soup shape = soup_sheet(1, 1);
    shape.point_count = 1;
    shape.triangle_count = 0;
    shape.points[0] = at;
    return make_body(shape, false, 1);
}

static gel_collider moving(const test_body *body, float friction)
{
    return (gel_collider){
        .surface = body->surface, .particles = body->particles, .radius = RADIUS, .friction = friction};
}

static gel_collider fixed(gel_shape shape, gel_vec3 extent, float friction)
{
    return (gel_collider){
        .bounds = {vec_scale(extent, -0.5f), vec_scale(extent, 0.5f)}, .shape = shape, .friction = friction};
}

static void set_velocity(test_body *body, gel_vec3 velocity)
{
    for (uint32_t i = 0; i < body->shape.point_count; i++)
        body->particles[i].move = vec_scale(velocity, DT);
}

/* Finds with exactly the memory that was asked for, solves once, and returns how many contacts pushed. */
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

static const soup *shape_now(test_body *body)
{
    for (uint32_t i = 0; i < body->shape.point_count; i++)
        body->shape.points[i] = gel_particle_place(&body->particles[i]);
    return &body->shape;
}

static gel_vec3 momentum_of(const test_body *body)
{
    gel_vec3 sum = vec_all(0);
    for (uint32_t i = 0; i < body->shape.point_count; i++)
        sum = vec_add_scaled(sum, body->particles[i].move, 1 / (body->particles[i].inverse_mass * DT));
    return sum;
}

TEST(refuses_bad_surfaces)
{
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

TEST(fit_and_drift_report_movement)
{
    test_body ball = make_body(soup_ball(4, 0.5f), true, 1);
    test_body sheet = make_body(soup_sheet(2, 1), false, 1); /* an odd number of particles */
    for (uint32_t i = 0; i < sheet.shape.point_count; i++) {
        sheet.particles[i].move.y = 0.25f;
        assert_near(gel_surface_drift(sheet.surface, sheet.particles).high.y, 0.25f, 1e-6f);
        sheet.particles[i].move.y = 0;
    }
    free_body(&sheet);
    ball.particles[7].position.x = -3;
    assert_true(gel_surface_fit(ball.surface, ball.particles).low.x < -2);
    assert_near(gel_surface_bounds(ball.surface).low.x, -3, 0);
    assert_near(gel_surface_drift(ball.surface, ball.particles).low.x, 0, 0);
    free_body(&ball);
}

TEST(nothing_passes_a_thin_plate_or_a_sheet)
{
    test_body sheet = make_body(soup_sheet(7, 1), false, 1);
    const gel_collider walls[] = {fixed(GEL_SHAPE_BOX, vec(2000, 0.02f, 2000), 0), {.surface = sheet.surface}};
    for (uint32_t round = 0; round < 4; round++) {
        float side = round % 2 ? -1 : 1;
        test_body point = make_point(vec(0.11f, side * 0.05f, 0.23f));
        set_velocity(&point, vec(0, side * -300, 0));
        assert_int_equal(collide(moving(&point, 0), walls[round / 2], 0.3f), 1);
        assert_near(shape_now(&point)->points[0].y, side * (RADIUS + (round < 2 ? 0.01f : 0)), 1e-6f);
        free_body(&point);
    }
    free_body(&sheet);
}

TEST(a_corner_holds_from_all_sides)
{
    test_body room = make_body(soup_box(3, vec_all(1)), false, 1);
    test_body point = make_point(vec(0.49f, 0.48f, 0.47f));
    set_velocity(&point, vec_all(50));
    assert_int_equal(collide(moving(&point, 0), (gel_collider){.surface = room.surface}, 0.1f), 3);
    assert_true(vec_distance(shape_now(&point)->points[0], vec_all(0.5f - RADIUS)) < 1e-5f);
    free_body(&point);
    free_body(&room);
}

/* Gravity leans by a slope's angle, which is the same as leaning the floor. The two coefficients differ, and
 * their geometric mean is the one in the list. */
TEST(friction_follows_coulomb)
{
    const float frictions[] = {0, 0.2f, 0.45f, 0.55f, 2};
    const gel_motion motion = {DT, {5, -10, 0}, 0, NULL};
    for (uint32_t i = 0; i < 5; i++) {
        test_body point = make_point(vec(0, 0.5f + RADIUS, 0));
        for (uint32_t step = 0; step < 200; step++) {
            gel_integrate(NULL, point.particles, 1, &motion);
            collide(moving(&point, 2 * frictions[i]), fixed(GEL_SHAPE_BOX, vec(9, 1, 9), frictions[i] / 2), 0.01f);
        }
        assert_near(momentum_of(&point).x, 0.2f * max_f(5 - 10 * frictions[i], 0), 2e-3f);
        free_body(&point);
    }
}

/* A shift after each solve stands for the error that a body's own constraints leave. It must not add up. */
TEST(a_sticking_contact_returns_to_its_anchor)
{
    const float shift = 1e-6f;
    test_body point = make_point(vec(0, 0.5f + RADIUS, 0));
    const gel_collider colliders[] = {moving(&point, 1), fixed(GEL_SHAPE_BOX, vec(9, 1, 9), 1)};
    gel_meeting meeting = {.a = 0, .b = 1, .margin = 0.01f, .memory = test_malloc(4096), .room = 4096};
    assert_true(gel_find_contacts(NULL, colliders, &meeting, 1));
    for (uint32_t step = 0; step < 200; step++) {
        gel_integrate(NULL, point.particles, 1, &(gel_motion){DT, {0, -10, 0}, 0, NULL});
        gel_solve_contacts(NULL, colliders, &meeting, 1, DT);
        point.particles[0].position.x += shift;
    }
    assert_between(shape_now(&point)->points[0].x, 0, 2 * shift);
    test_free(meeting.memory);
    free_body(&point);
}

TEST(contact_points_lie_where_the_push_was)
{
    test_body point = make_point(vec(0.3f, 0.51f, -0.2f));
    set_velocity(&point, vec(0, -20, 0));
    const gel_collider colliders[] = {moving(&point, 0), fixed(GEL_SHAPE_BOX, vec(9, 1, 9), 0)};
    gel_meeting meeting = {.a = 0, .b = 1, .margin = 0.03f, .memory = test_malloc(4096), .room = 4096};
    assert_true(gel_find_contacts(NULL, colliders, &meeting, 1));
    gel_solve_contacts(NULL, colliders, &meeting, 1, DT);
    gel_vec3 found[2];
    assert_int_equal(gel_contact_points(colliders, &meeting, found, 2), 1);
    assert_between(vec_distance(found[0], vec(0.3f, 0.5f + RADIUS, -0.2f)), 0, 1e-6);
    test_free(meeting.memory);
    free_body(&point);
}

TEST(impulses_are_equal_and_opposite)
{
    test_body heavy = make_body(soup_ball(8, 0.5f), true, 0.04f);
    test_body light = make_body(placed(soup_sheet(20, 1), 2, 0.3f, vec(0, 0.53f, 0)), false, 0.002f);
    set_velocity(&heavy, vec(3, 20, -4));
    gel_vec3 before = momentum_of(&heavy);
    assert_true(collide(moving(&heavy, 0.6f), moving(&light, 0.6f), 0.03f) > 10);
    assert_true(momentum_of(&light).y > 0.1f);
    assert_true(vec_distance(vec_add(momentum_of(&heavy), momentum_of(&light)), before) < 2e-3f);
    assert_int_equal(soup_crossings(shape_now(&light), shape_now(&heavy)), 0);
    free_body(&heavy);
    free_body(&light);
}

TEST(coarse_edges_meet)
{
    for (uint32_t solid = 0; solid < 2; solid++) {
        const float eighth = 0.785398f;
        test_body under = make_body(placed(soup_box(1, vec_all(1)), 0, eighth, vec_all(0)), solid, 1);
        test_body over = make_body(placed(soup_box(1, vec_all(1)), 2, eighth, vec(0.1f, 1.42f, 0.2f)), solid, 1);
        set_velocity(&over, vec(0, -20, 0));
        assert_true(soup_crossings(shape_now(&over), shape_now(&under)) > 0);
        assert_int_equal(collide(moving(&under, 0), moving(&over, 0), 0.03f), 1);
        assert_int_equal(soup_crossings(shape_now(&over), shape_now(&under)), 0);
        free_body(&under);
        free_body(&over);
    }
}

TEST(small_obstacles_meet_large_faces)
{
    const gel_shape shapes[] = {GEL_SHAPE_SPHERE, GEL_SHAPE_BOX};
    for (uint32_t i = 0; i < 2; i++) {
        test_body sheet = make_body(placed(soup_sheet(1, 2), 0, 0, vec(0.3f, 0.06f, -0.3f)), false, 1);
        soup inside = soup_ball(4, 0.05f);
        set_velocity(&sheet, vec(0, -30, 0));
        assert_true(soup_crossings(&inside, shape_now(&sheet)) > 0);
        assert_true(collide(moving(&sheet, 0), fixed(shapes[i], vec_all(0.1f), 0), 0.04f) > 0);
        assert_int_equal(soup_crossings(&inside, shape_now(&sheet)), 0);
        soup_free(inside);
        free_body(&sheet);
    }
}

TEST(segments_meet)
{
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
    assert_near(gel_particle_place(particles[1]).y - gel_particle_place(particles[0]).y, 2 * RADIUS, 1e-6f);
    test_free((void *)ropes[0].surface);
    test_free((void *)ropes[1].surface);
}

TEST(overlap_is_undone_gently)
{
    test_body ball = make_body(soup_ball(10, 0.5f), true, 1);
    test_body sheet = make_body(placed(soup_sheet(30, 1), 0, 0, vec(0, 0.46f, 0)), false, 1);
    assert_true(collide((gel_collider){.surface = ball.surface}, moving(&sheet, 1), 0.005f) > 50);
    gel_box moves = gel_surface_drift(sheet.surface, sheet.particles);
    assert_true(moves.low.y > -0.1f * DT && moves.high.y > 0.2f * DT && moves.high.y < 1.5f * DT);
    free_body(&ball);
    free_body(&sheet);
}

TEST(overlap_with_a_metre_wide_body_is_undone_at_the_stated_speed)
{
    test_body sheet = make_body(placed(soup_sheet(4, 1), 0, 0, vec(0, 0.49f, 0)), false, 1);
    assert_int_equal(collide(moving(&sheet, 0), fixed(GEL_SHAPE_BOX, vec(9, 1, 9), 0), 0.005f), 25);
    assert_near(momentum_of(&sheet).y / 25, 0.4f, 1e-3f);
    free_body(&sheet);
}

/* The back of a face is not the inside of anything if a hole leads there. */
TEST(an_open_solid_holds_what_falls_in)
{
    soup shape = soup_box(1, vec_all(1));
    memmove(shape.triangles + 24, shape.triangles + 30, 6 * sizeof(uint32_t));
    shape.triangle_count = 10;
    test_body cup = make_body(shape, true, 1);
    test_body point = make_point(vec(0.1f, -0.49f, 0.2f));
    set_velocity(&point, vec(0, -20, 0));
    collide(moving(&point, 0), (gel_collider){.surface = cup.surface}, 0.03f);
    assert_near(shape_now(&point)->points[0].y, -0.5f + RADIUS, 1e-6f);
    free_body(&cup);
    free_body(&point);
}

TEST(parts_that_overlap_at_rest_do_not_fight)
{
    test_body bodies[] = {
        make_body(soup_join(soup_ball(10, 0.5f), placed(soup_ball(6, 0.3f), 1, 0.4f, vec(0.5f, 0.1f, 0))), true, 1),
        make_body(soup_join(soup_sheet(40, 1), placed(soup_sheet(40, 1), 2, 0.5f, vec_all(0.01f))), false, 1),
        make_body(soup_join(soup_sheet(5, 1), placed(soup_sheet(9, 1), 2, 0.5f, vec_all(0.01f))), false, 1)};
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(collide(moving(&bodies[i], 1), moving(&bodies[i], 1), 0.015f), 0);
        free_body(&bodies[i]);
    }
}

/* Two parts of one surface, far apart at rest, are brought together and driven at each other. */
TEST(a_surface_meets_itself)
{
    const soup parts[][2] = {{soup_sheet(40, 1), soup_sheet(40, 1)},
                             {soup_sheet(4, 1), soup_sheet(3, 0.7f)},
                             {soup_box(5, vec(1, 0.02f, 1)), soup_box(4, vec(0.7f, 0.02f, 0.7f))}};
    for (uint32_t i = 0; i < 3; i++) {
        test_body body = make_body(soup_join(parts[i][0], placed(parts[i][1], 1, 0.3f, vec(0, 0.5f, 0))), i == 2, 1);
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
        free_body(&body);
    }
}

TEST(padding_covers_a_finer_model)
{
    test_body skin = make_body(soup_ball(4, 0.5f), true, 1);
    soup model = soup_ball(24, 0.5f);
    for (uint32_t padded = 0; padded < 2; padded++) {
        gel_surface_pad(skin.surface, model.points, padded * model.point_count);
        test_body point = make_point(vec(0.12f, 0.55f, 0.12f));
        set_velocity(&point, vec(-20, -100, -20));
        collide(moving(&point, 0), (gel_collider){.surface = skin.surface}, 0.11f);
        assert_int_equal(vec_length(shape_now(&point)->points[0]) > 0.5f, padded);
        free_body(&point);
    }
    soup_free(model);
    free_body(&skin);
}

TEST(bad_particles_do_not_spread)
{
    test_body broken = make_body(soup_ball(6, 0.5f), true, 1);
    test_body healthy = make_body(placed(soup_ball(6, 0.5f), 0, 0, vec(0, 0.9f, 0)), true, 1);
    for (uint32_t i = 0; i < broken.shape.point_count; i += 5)
        broken.particles[i].position.y = i % 2 ? NAN : INFINITY;
    collide(moving(&broken, 1), moving(&broken, 1), 0.01f);
    collide(moving(&broken, 1), moving(&healthy, 1), 0.01f);
    assert_true(vec_within(momentum_of(&healthy), 1e6f));
    free_body(&broken);
    free_body(&healthy);
}

enum {
    LAYERS = 6
};

static void solve_layers(const gel_context *context, test_body *layers)
{
    gel_collider colliders[LAYERS];
    gel_meeting meetings[LAYERS - 1];
    for (uint32_t i = 0; i < LAYERS; i++) {
        layers[i] = make_body(placed(soup_sheet(24, 1), 1, (float)i, vec(0, 0.005f * (float)i, 0)), false, 1);
        set_velocity(&layers[i], vec((float)(i % 2), -2 * (float)i, 0));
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

TEST(task_order_changes_nothing)
{
    gel_context backward = gel_default_context();
    uint32_t calls = 0;
    backward.schedule = collision_run_backward;
    backward.scheduler = &calls;
    test_body layers[2][LAYERS];
    solve_layers(NULL, layers[0]);
    solve_layers(&backward, layers[1]);
    assert_int_equal(calls, 3); /* the search, and a solve each for the even layers' meetings and the odd ones' */
    for (uint32_t i = 0; i < LAYERS; i++) {
        assert_memory_equal(layers[0][i].particles, layers[1][i].particles,
                            layers[0][i].shape.point_count * sizeof(gel_particle));
        free_body(&layers[0][i]);
        free_body(&layers[1][i]);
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
        cmocka_unit_test(a_sticking_contact_returns_to_its_anchor),
        cmocka_unit_test(contact_points_lie_where_the_push_was),
        cmocka_unit_test(overlap_with_a_metre_wide_body_is_undone_at_the_stated_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
