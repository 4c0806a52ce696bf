/* The marks of `view verlet`, against the real solver. */
#include "app/run/viewport.h"
#include "base/vector.h"
#include "control/parse.h"
#include "tests/support/player_fixture.h"

#define STEP_SECONDS (4.0f / GEL_FRAME_RATE)

typedef struct lesson {
    player_fixture *fixture;
    viewport viewport;
} lesson;

static void advance(lesson *lesson, int frames)
{
    for (int i = 0; i < frames; i++) {
        play_frames(lesson->fixture, 1);
        viewport_update_charts(&lesson->viewport);
    }
}

static void run_line(lesson *lesson, const char *line)
{
    command command;
    play_lines(lesson->fixture, line);
    assert_true(command_parse(line, &lesson->fixture->arena, &command, &lesson->fixture->error));
    viewport_on_command(&lesson->viewport, &command);
}

static void start(lesson *lesson, const char *lines)
{
    *lesson = (struct lesson){.fixture = player_fixture_create(HISTORY_BYTES)};
    lesson->viewport.player = &lesson->fixture->player;
    play_lines(lesson->fixture, "material classic\ndamping 0\nsubsteps 4");
    play_lines(lesson->fixture, lines);
    advance(lesson, 1);
}

static void finish(lesson *lesson)
{
    viewport_free(&lesson->viewport);
    player_fixture_destroy(lesson->fixture);
}

static const scene_body *shown(lesson *lesson)
{
    picture picture;
    run_line(lesson, "view verlet");
    assert_true(viewport_picture(&lesson->viewport, &picture, &lesson->fixture->error));
    return picture.scene->bodies;
}

static void assert_vector(gel_vec3 got, gel_vec3 wanted)
{
    assert_float_equal(vec_distance(got, wanted), 0, 2e-5);
}

static void flight_needs_no_correction_and_rest_undoes_gravity(void **state)
{
    (void)state;
    lesson lesson;
    start(&lesson, "load particle\npins none\nvelocity 1,3,0");
    advance(&lesson, 16);
    gel_vec3 was = shown(&lesson)->view.positions[0];
    advance(&lesson, 4);
    const scene_body *body = shown(&lesson);
    assert_vector(vec_add(body->view.positions[0], body->marks[0].was), was);
    assert_vector(body->marks[0].inertia, vec_all(0));

    advance(&lesson, 330);
    body = shown(&lesson);
    assert_vector(body->marks[0].was, vec_all(0));
    assert_vector(body->marks[0].inertia, vec(0, -9.81f * STEP_SECONDS * STEP_SECONDS, 0));
    finish(&lesson);
}

static void marks_rewind_with_the_scene_and_forget_a_jump(void **state)
{
    (void)state;
    lesson lesson;
    start(&lesson, "drop 2\nload rope");
    advance(&lesson, 20);
    assert_int_equal(shown(&lesson)->mark_count, 41);
    verlet_mark before = shown(&lesson)->marks[1];
    assert_int_equal(before.particle, 40);
    assert_true(before.was.y > 0.1f);
    advance(&lesson, 15);
    run_line(&lesson, "rewind 15");
    assert_memory_equal(&shown(&lesson)->marks[1], &before, sizeof before);
    run_line(&lesson, "reset");
    assert_vector(shown(&lesson)->marks[1].was, vec_all(0));
    advance(&lesson, 3);
    assert_vector(shown(&lesson)->marks[1].inertia, vec_all(0));
    run_line(&lesson, "rewind 10");
    assert_vector(shown(&lesson)->marks[1].was, vec_all(0));
    finish(&lesson);
}

static void a_dense_body_gets_evenly_spread_marks(void **state)
{
    (void)state;
    lesson lesson;
    start(&lesson, "load sheet");
    const scene_body *body = shown(&lesson);
    assert_int_equal(body->mark_count, 120);
    for (uint32_t i = 0; i < body->mark_count; i++)
        for (uint32_t k = 0; k < i; k++)
            assert_true(vec_distance(body->view.positions[body->marks[i].particle],
                                     body->view.positions[body->marks[k].particle]) > 0.06f);
    finish(&lesson);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flight_needs_no_correction_and_rest_undoes_gravity),
        cmocka_unit_test(marks_rewind_with_the_scene_and_forget_a_jump),
        cmocka_unit_test(a_dense_body_gets_evenly_spread_marks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
