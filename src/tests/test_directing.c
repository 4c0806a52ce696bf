/* Spans, the commands that move colliders and pins, and the check of a script before it runs. */
#include <math.h>
#include <string.h>

#include "app/checks/rehearsal.h"
#include "control/settings.h"
#include "tests/support/player_fixture.h"
#include "tests/support/testing.h"

#define QUICK "all material classic\nsubsteps 2\n"

static player_fixture *start(const char *lines)
{
    player_fixture *fixture = player_fixture_create(HISTORY_BYTES);
    play_lines(fixture, QUICK);
    play_lines(fixture, lines);
    play_frames(fixture, 1);
    return fixture;
}

/* A setting of the view, the world, the active body or the selected collider. */
static value present(player_fixture *fixture, command_id id)
{
    player *player = &fixture->player;
    command asked = command_of(id, (value){0});
    command now = is_view_command(&asked) ? view_read_resolved(&player->view, player->speed, id)
                                          : simulation_read(player->simulation, id);
    return now.values[command_table[id].arguments[1].type != ARGUMENT_NONE];
}

static double number(player_fixture *fixture, command_id id)
{
    return present(fixture, id).numbers[0];
}

static gel_target pin_target(player_fixture *fixture, uint32_t set)
{
    gel_target target = gel_default_target();
    simulation *simulation = fixture->player.simulation;
    assert_int_equal(gel_body_get_pin_target(simulation->world, simulation_active_view(simulation)->body, set, &target),
                     GEL_OK);
    return target;
}

static void every_numeric_setting_eases_from_its_value_to_its_goal(void **state)
{
    (void)state;
    int count = 0;
    for (command_id id = COMMAND_NONE + 1; id < COMMAND_COUNT; id++) {
        const command_row *row = &command_table[id];
        const argument *last = &row->arguments[row->arguments[1].type != ARGUMENT_NONE];
        if (!argument_eases(last) || row->traits & TRAIT_REBUILDS)
            continue;
        player_fixture *fixture = start("add cube\ncollider box 0,-1,0 1,1,1\nstiffen top 1\nbeam 0,1,0 1,0,0");
        value before = present(fixture, id);
        double from = before.form == VALUE_GIVEN ? before.numbers[0] : last->off;
        double to = last->high <= 10 ? (float)(0.75 * last->high) : 2 * floor(fmax(last->low, 0)) + 12;
        char line[COMMAND_TEXT_SIZE];
        snprintf(line, sizeof line, "@0..4:linear %s %s", row->name,
                 id == COMMAND_STIFFEN                         ? "top "
                 : id == COMMAND_ATTRACT || id == COMMAND_BEAM ? "0,1,0 "
                                                               : "");
        for (size_t i = 0; i < argument_width(last); i++)
            text_append(line, sizeof line, "%.17g ", to);
        play_lines(fixture, line);
        play_frames(fixture, 2);
        if (fabs(number(fixture, id) - (from + to) / 2) > 1e-4 * (fabs(from) + to))
            fail_msg("%s: halfway from %g is %g", line, from, number(fixture, id));
        play_frames(fixture, 2);
        assert_near(number(fixture, id), (float)to, id == COMMAND_SCALE ? 1e-5 : 1e-7);
        assert_int_equal(fixture->player.simulation->spans.count, 0);
        player_fixture_destroy(fixture);
        count++;
    }
    assert_true(count >= 40);
}

static void each_easing_has_its_curve(void **state)
{
    (void)state;
    static const struct {
        const char *line;
        double quarter;
    } cases[] = {{"@0..8:linear wind 16,0,0", 4},
                 {"@0..8:in wind 16,0,0", 1},
                 {"@0..8:out wind 16,0,0", 7},
                 {"@0..8 wind 16,0,0", 2.5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        player_fixture *fixture = start("");
        play_lines(fixture, cases[i].line);
        play_frames(fixture, 2);
        assert_near(number(fixture, COMMAND_WIND), cases[i].quarter, 0);
        player_fixture_destroy(fixture);
    }
}

static void a_later_command_takes_over_from_a_span(void **state)
{
    (void)state;
    player_fixture *fixture = start("");
    play_lines(fixture, "@0..8:linear wind 8,0,0\n@0..8:linear camera zoom 9\n@0..8:linear attract 1,2,3 8");
    play_frames(fixture, 4);
    assert_near(simulation_world_def(fixture->player.simulation).attractor.z, 3, 0);
    play_lines(fixture, "@4..6:linear wind off\ncamera frame\nattract off");
    play_frames(fixture, 1);
    assert_near(number(fixture, COMMAND_WIND), 2, 0);
    play_frames(fixture, 9);
    assert_near(number(fixture, COMMAND_WIND), 0, 0);
    assert_near(number(fixture, COMMAND_CAMERA_ZOOM), 1, 0);
    assert_near(number(fixture, COMMAND_ATTRACT), 0, 0);
    player_fixture_destroy(fixture);
}

static void a_span_stays_with_what_was_selected(void **state)
{
    (void)state;
    player_fixture *fixture = start("add cube\nadd cube\npins top\npins add bottom\ncollider sphere 5,0,0 1\n"
                                    "collider cylinder 9,0,0 1 2\ncollider sphere 0,0,9 1\ncollider select 2");
    play_lines(fixture,
               "@0..4 strength 3\n@0..4 pins move 1,0,0\n@0..4 collider move 7,0,0\n"
               "pins select 1\nselect 1\nremove\ncollider select 1\n@0..9 collider friction 3\ncollider remove");
    play_frames(fixture, 4);
    assert_near(number(fixture, COMMAND_STRENGTH), 3, 0);
    assert_near(pin_target(fixture, 0).position.x, 0, 0);
    assert_near(pin_target(fixture, 1).position.x, 1, 0);
    assert_near(number(fixture, COMMAND_COLLIDER_MOVE), 0, 0);
    play_lines(fixture, "collider select 1");
    assert_near(number(fixture, COMMAND_COLLIDER_MOVE), 7, 0);
    assert_int_equal(fixture->player.simulation->spans.count, 0);
    player_fixture_destroy(fixture);
}

static void a_body_that_is_added_joins_a_span_for_all(void **state)
{
    (void)state;
    player_fixture *fixture = start("add cube\nstrength 5");
    play_lines(fixture, "@0..8:linear all strength 9\n@0..8:linear all scale 2");
    play_frames(fixture, 4);
    assert_near(number(fixture, COMMAND_STRENGTH), 7, 0);
    play_lines(fixture, "add cube");
    assert_near(number(fixture, COMMAND_STRENGTH), 5, 0);
    assert_near(number(fixture, COMMAND_SCALE), 1.5, 1e-6);
    play_frames(fixture, 4);
    for (int added = 0; added < 2; added++) {
        assert_near(number(fixture, COMMAND_STRENGTH), 9, 0);
        assert_near(number(fixture, COMMAND_SCALE), 2, 1e-6);
        play_lines(fixture, "add cube");
    }
    player_fixture_destroy(fixture);
}

static void a_rewind_undoes_what_spans_did_to_the_scene_and_the_view(void **state)
{
    (void)state;
    player_fixture *fixture = start("add cube\ncollider box 0,-1,0 1,1,1");
    play_frames(fixture, 3);
    play_lines(fixture, "@3..43 collider move 0,0.4,0\n@3..43 inflate 2\n@3..43 camera zoom 3\n@3..43 background red");
    play_frames(fixture, 30);
    uint64_t hash = player_hash(fixture);
    double zoom = number(fixture, COMMAND_CAMERA_ZOOM);
    play_lines(fixture, "camera zoom 7\n@33..36 camera zoom 9\ninflate 1");
    play_frames(fixture, 20);
    play_lines(fixture, "rewind 31");
    play_frames(fixture, 11);
    assert_int_equal(player_hash(fixture), hash);
    assert_near(number(fixture, COMMAND_CAMERA_ZOOM), zoom, 0);
    play_frames(fixture, 10);
    assert_near(number(fixture, COMMAND_CAMERA_ZOOM), 3, 0);
    play_lines(fixture, "rewind 41");
    play_frames(fixture, 5);
    assert_near(number(fixture, COMMAND_CAMERA_ZOOM), 1, 0);
    assert_near(number(fixture, COMMAND_INFLATE), 1, 0);
    assert_int_equal(fixture->player.view.backdrop, BACKDROP_STUDIO);
    player_fixture_destroy(fixture);
}

static void restarting_a_body_ends_the_spans_of_its_pins_alone(void **state)
{
    (void)state;
    static const char *const restarts[] = {"reset", "reload cube", "rotate 0,90,0"};
    for (size_t i = 0; i < COUNT_OF(restarts); i++) {
        player_fixture *fixture = start("add cube\nadd cube\npins top\npins add bottom\nstiffen top 2\nattach 1");
        play_lines(fixture, "pins select 1\n@0..4 pins move 1,0,0\n@0..4 strength 3\n@0..4 stiffen top 4");
        play_frames(fixture, 2);
        play_lines(fixture, restarts[i]);
        play_frames(fixture, 2);
        assert_int_equal(simulation_active_view(fixture->player.simulation)->pin_set_count, 2);
        assert_int_equal(simulation_active_view(fixture->player.simulation)->region_count, 1);
        assert_near(pin_target(fixture, 0).position.x, 0, 0);
        assert_near(number(fixture, COMMAND_STRENGTH), 3, 0);
        assert_near(number(fixture, COMMAND_STIFFEN), 4, 0);
        play_lines(fixture, "@4..9 wind 5,0,0\n@4..9 blur 1\nclear");
        play_frames(fixture, 2);
        assert_near(number(fixture, COMMAND_WIND) + number(fixture, COMMAND_BLUR), 0, 0);
        player_fixture_destroy(fixture);
    }
}

/* `cause` is NULL for a script that is right. */
static void assert_rehearses(const char *text, const char *cause)
{
    static const command_origin file = {"a.gel", NULL, TRUST_SCRIPT};
    player_fixture *fixture = player_fixture_create(0);
    file_resolver resolver = model_cache_resolver(&fixture->cache);
    script plan = {0};
    play_lines(fixture, QUICK "all detail 2\nadd cube");
    uint64_t hash = player_hash(fixture);
    assert_true(script_read(&plan, text, strlen(text), &file, &fixture->arena, &fixture->error));
    assert_true(script_resolve_files(&plan, &resolver, &fixture->error));
    player_schedule(&fixture->player, &plan, false);
    bool good = rehearse(&fixture->player, &fixture->error);
    assert_int_equal(player_hash(fixture), hash);
    if (cause ? good || !strstr(fixture->error.message, cause) : !good)
        fail_msg("%s: %s", text, good ? "accepted" : fixture->error.message);
    script_free(&plan);
    player_fixture_destroy(fixture);
}

static void a_bad_selection_is_found_before_the_run(void **state)
{
    (void)state;
    assert_rehearses("@9 select 2\n@5 add cube\n@9..20 pins move 1,0,0\n@30 attach 1", NULL);
    assert_rehearses("@9 select 2\n@10 add cube", "a.gel:1: there is no body 2");
    assert_rehearses("@5 collider sphere 0,0,0 1\n@9 load cube\n@9..20 collider move 1,0,0",
                     "a.gel:3: there is no coll");
    assert_rehearses("@5 pins add bottom\n@9 pins select 3", "a.gel:2: there is no pin set 3; the body has 2");
    assert_rehearses("@5 pins none\n@9 pins spin 0,9,0", "a.gel:2: the selected pin set of body 1 is empty");
    assert_rehearses("@5 attach 1", "a.gel:1: body 1 is the active one");
    assert_rehearses("@5..9 stiffen box:7,7,7,8,8,8 2", "a.gel:1: ");
    assert_rehearses("@5..9 scale 100\n@20 scale 100", "a.gel:2: ");
    assert_rehearses("@5 material jelly\n@9 pins move 1,0,0", NULL);
    assert_rehearses("@5 add cube\n@9 remove\n@12 rewind 5\n@20 select 2", NULL);
    assert_rehearses("@5 add cube\n@12 rewind 7\n@20 select 2", "a.gel:3: there is no body 2");
    assert_rehearses("@5 quit\n@9 select 2", NULL);
}

static void beams_add_up_and_a_span_moves_the_last(void **state)
{
    (void)state;
    player_fixture *fixture = start("beam 1,0,0 0,1,0\nbeam 2,0,0 0,1,0 0.5");
    const view_settings *view = &fixture->player.view;
    assert_int_equal(fixture->player.journal.count, 4);
    play_frames(fixture, 1);
    play_lines(fixture, "@0..4:linear beam 6,0,0 0,1,0 0.5");
    play_frames(fixture, 2);
    assert_int_equal(view->beam_count, 2);
    assert_near(view->beams[0].origin.x, 4, 0);
    assert_near(view->beams[1].origin.x, 1, 0);
    play_lines(fixture, "rewind 3");
    assert_int_equal(view->beam_count, 2);
    assert_near(view->beams[0].origin.x, 2, 0);
    assert_near(view->beams[0].width, 0.5, 0);

    while (view->beam_count < MAX_BEAMS)
        play_lines(fixture, "beam 0,0,0 1,0,0");
    assert_false(try_lines(fixture, "beam 0,0,0 1,0,0"));
    assert_false(try_lines(fixture, "@0..4 beam none"));
    play_lines(fixture, "beam none\n@0..4 beam 3,0,0 1,0,0");
    assert_false(try_lines(fixture, "beam 1,1,1 0,0,0"));
    play_frames(fixture, 1);
    assert_int_equal(view->beam_count, 1);
    assert_near(view->beams[0].origin.x, 3, 0);
    player_fixture_destroy(fixture);
}

static void tracing_is_switched_off_to_the_quality_before_it(void **state)
{
    (void)state;
    player_fixture *fixture = start("quality medium\ntrace toggle");
    assert_last_command(fixture, "quality traced");
    play_lines(fixture, "trace on\ntrace toggle");
    assert_last_command(fixture, "quality medium");
    play_lines(fixture, "quality next\nquality next");
    assert_last_command(fixture, "quality auto");
    player_fixture_destroy(fixture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_numeric_setting_eases_from_its_value_to_its_goal),
        cmocka_unit_test(each_easing_has_its_curve),
        cmocka_unit_test(a_later_command_takes_over_from_a_span),
        cmocka_unit_test(a_span_stays_with_what_was_selected),
        cmocka_unit_test(a_body_that_is_added_joins_a_span_for_all),
        cmocka_unit_test(a_rewind_undoes_what_spans_did_to_the_scene_and_the_view),
        cmocka_unit_test(restarting_a_body_ends_the_spans_of_its_pins_alone),
        cmocka_unit_test(beams_add_up_and_a_span_moves_the_last),
        cmocka_unit_test(tracing_is_switched_off_to_the_quality_before_it),
        cmocka_unit_test(a_bad_selection_is_found_before_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
