/* Running commands: scenes, relative commands, rewind and replay; and what a run draws, and when. */
#include <stdlib.h>
#include <string.h>

#include "app/run/camera_lookahead.h"
#include "app/run/status.h"
#include "app/run/viewport.h"
#include "app/window/pacing.h"
#include "base/vector.h"
#include "control/model/first_pin_step.h"
#include "tests/support/player_fixture.h"
#include "tests/support/testing.h"

#define QUICK "all material classic\nsubsteps 2\n"

static gel_material material_of(player_fixture *fixture, uint32_t index)
{
    const simulation *simulation = fixture->player.simulation;
    return gel_body_look(simulation->world, simulation->bodies.entries[index].body, 0)->material;
}

static void settings_go_to_the_active_body_or_to_all(void **state)
{
    (void)state;
    player_fixture *fixture = player_fixture_create(0);
    play_lines(fixture,
               "all material classic\nall detail 3\nall pins none\nadd cube\nadd torus\nmaterial clay\nadd sphere");
    assert_int_equal(material_of(fixture, 0), GEL_MATERIAL_CLASSIC);
    assert_int_equal(material_of(fixture, 1), GEL_MATERIAL_CLAY);
    assert_int_equal(material_of(fixture, 2), GEL_MATERIAL_CLASSIC);
    assert_int_equal(simulation_active_view(fixture->player.simulation)->pin_count, 0);
    play_lines(fixture, "select 1\nremove\nall material cloth\nselect next");
    assert_int_equal(fixture->player.simulation->bodies.count, 2);
    assert_int_equal(material_of(fixture, 0), GEL_MATERIAL_CLOTH);
    assert_string_equal(
        fixture->player.simulation->bodies.entries[fixture->player.simulation->bodies.active].model->name, "sphere");

    play_lines(fixture, "add cube 3,2,1");
    gel_box box = simulation_active_view(fixture->player.simulation)->bounds;
    assert_near(box.low.y, 2, 1e-5);
    assert_near(box.low.x + box.high.x, 6, 1e-5);
    play_lines(fixture, "collider sphere 0,0,0 1\nload sheet");
    assert_int_equal(fixture->player.simulation->bodies.count, 1);
    assert_int_equal(gel_world_look(fixture->player.simulation->world)->obstacle_count, 0);
    player_fixture_destroy(fixture);
}

static void assert_damping_and_glue(player_fixture *fixture, float viscosity, float cling, int32_t glue)
{
    const simulation *simulation = fixture->player.simulation;
    gel_body_def def = gel_default_body_def();
    gel_body_get_def(simulation->world, simulation->bodies.entries[simulation->bodies.active].body, false, &def);
    assert_near(def.viscosity, viscosity, 0);
    assert_near(def.cling, cling, 0);
    assert_int_equal(def.glue, glue);
}

static void viscosity_cling_and_glue_are_settings_of_a_body(void **state)
{
    (void)state;
    char answer[ANSWER_SIZE];
    player_fixture *fixture = player_fixture_create(HISTORY_BYTES);
    play_lines(fixture, "all detail 3\nall viscosity 0\nall cling 2.5\nall glue off\nadd cube\nadd cube");
    assert_damping_and_glue(fixture, 0, 2.5f, 0);
    play_frames(fixture, 9);
    float height = simulation_active_view(fixture->player.simulation)->bounds.low.y;
    play_lines(fixture, "viscosity 7\ncling auto");
    assert_near(simulation_active_view(fixture->player.simulation)->bounds.low.y, height, 0);
    play_lines(fixture, "glue on");
    assert_damping_and_glue(fixture, 7, GEL_AUTO, 1);
    assert_near(simulation_active_view(fixture->player.simulation)->bounds.low.y, 0.5, 1e-5);
    play_frames(fixture, 2);
    play_lines(fixture, "rewind 3");
    assert_damping_and_glue(fixture, 0, 2.5f, 0);
    status_report(&fixture->player, false, answer);
    assert_non_null(strstr(answer, " viscosity=0 cling=2.5 glue=off "));
    player_fixture_destroy(fixture);
}

static void a_command_that_fails_changes_nothing(void **state)
{
    (void)state;
    static const char *const wrong[] = {"load cube", "add cube", "select 2", "grab 1 999999", "pins group:none-such"};
    player_fixture *fixture = player_fixture_create(0);
    play_lines(fixture, QUICK "all pins group:pole\nadd flag");
    play_frames(fixture, 5);
    uint64_t hash = player_hash(fixture);
    size_t kept = fixture->player.journal.count;
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_false(try_lines(fixture, wrong[i]));
        assert_int_equal(player_hash(fixture), hash);
    }
    assert_int_equal(fixture->player.journal.count, kept);
    assert_string_equal(fixture->player.simulation->bodies.entries[0].model->name, "flag");
    player_fixture_destroy(fixture);
}

/* The cube is added, and only then turns out to be too small for the span that it must join. */
static void an_add_that_fails_late_is_undone(void **state)
{
    (void)state;
    player_fixture *fixtures[] = {player_fixture_create(0), player_fixture_create(0)};
    for (size_t i = 0; i < COUNT_OF(fixtures); i++) {
        play_lines(fixtures[i], QUICK "all size 0.002\nadd cube\nsize 1\nadd cube\nsize 1\nselect 1");
        play_lines(fixtures[i], "@0..10 all strength 2\n@0..10 all scale 0.1");
        play_frames(fixtures[i], 9);
    }
    assert_false(try_lines(fixtures[0], "add cube"));
    const simulation *tried = fixtures[0]->player.simulation, *untouched = fixtures[1]->player.simulation;
    assert_int_equal(gel_world_body_count(tried->world), 2);
    assert_int_equal(tried->bodies.count, 2);
    assert_int_equal(tried->bodies.active, 0);
    assert_int_equal(tried->spans.count, untouched->spans.count);
    for (size_t i = 0; i < COUNT_OF(fixtures); i++)
        play_frames(fixtures[i], 5);
    assert_int_equal(player_hash(fixtures[0]), player_hash(fixtures[1]));
    for (size_t i = 0; i < COUNT_OF(fixtures); i++)
        player_fixture_destroy(fixtures[i]);
}

static void added_bodies_of_any_size_start_clear_of_each_other(void **state)
{
    (void)state;
    static const char *const moves[] = {"add cube",          "add rope",
                                        "add sheet",         "add cube\nsize 0.3",
                                        "add sheet\nsize 3", "add cube\nadd cube\nselect 1\nremove"};
    player_fixture *fixture = player_fixture_create(0);
    play_lines(fixture, QUICK "collider box 2,0,2 3,2,3");
    uint64_t seed = 1;
    for (int i = 0; i < 80; i++)
        play_lines(fixture, moves[random_index(&seed, COUNT_OF(moves))]);
    gel_world *world = fixture->player.simulation->world;
    assert_int_equal(gel_world_body_count(world), 80);
    for (uint32_t i = 0; i < 80; i++)
        for (uint32_t k = 0; k < i; k++)
            assert_false(box_overlaps(gel_body_look(world, gel_world_body(world, i), 0)->bounds,
                                      gel_body_look(world, gel_world_body(world, k), 0)->bounds));
    player_fixture_destroy(fixture);
}

static void assert_unit_cube_at_its_start(player_fixture *fixture)
{
    gel_box box = simulation_active_view(fixture->player.simulation)->bounds;
    assert_near(box.low.y, 0.5, 1e-5);
    assert_near(box.high.y, 1.5, 1e-5);
}

static void a_body_is_rebuilt_even_by_the_value_that_it_has(void **state)
{
    (void)state;
    static const char *const lines[] = {"size 1",      "drop 0.5",  "up y",        "subdivide 0",
                                        "detail auto", "glue auto", "rotate 0,0,0"};
    player_fixture *fixture = player_fixture_create(0);
    play_lines(fixture, QUICK "all pins none\nload cube");
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        play_lines(fixture, "scale 2");
        play_frames(fixture, 9);
        play_lines(fixture, lines[i]);
        assert_unit_cube_at_its_start(fixture);
    }
    play_lines(fixture, "reload cube");
    assert_unit_cube_at_its_start(fixture);
    player_fixture_destroy(fixture);
}

static void relative_commands_are_kept_as_what_they_meant(void **state)
{
    (void)state;
    static const char *const steps[][2] = {
        {"jiggle toggle", "jiggle on"},
        {"jiggle toggle", "jiggle off"},
        {"inflate toggle", "inflate 2"},
        {"inflate toggle", "inflate 1"},
        {"detail 2\nmaterial next", "material jelly"},
        {"material cloth\nmaterial next", "material classic"},
        {"pins next", "pins average:5"},
        {"pins next", "pins average:6"},
        {"pins double", "pins average:12"},
        {"pins half", "pins average:6"},
        {"pins average:865\npins next", "pins average:866"},
        {"pins next", "pins average:1"},
        {"pins half", "pins average:1"},
        {"pin 2 toggle", "pin 2 off"},
        {"gravity 0,-4,0\ngravity toggle", "gravity off"},
        {"gravity toggle", "gravity 0,-4,0"},
        {"camera orbit 0,0\ntilt 90,0", "gravity 4,0,0"},
        {"gravity 0,-4,0\ntilt 0,90", "gravity 0,0,-4"},
        {"gravity 0,-4,0\ncamera orbit 90,0\ntilt 90,0", "gravity 0,0,-4"},
        {"speed slower", "speed 0.5"},
        {"speed 8\nspeed faster", "speed 8"},
        {"draw points\ndraw next", "draw quads"},
        {"camera turntable", "camera turntable 30"},
        {"grid toggle", "grid off"},
        {"finish cotton\nfinish next", "finish auto"},
        {"collider sphere 0,0,0 1\ncollider visible toggle", "collider visible off"},
        {"attract 1,2,3 4\nattract off", "attract 1,2,3 off"},
    };
    player_fixture *fixture = player_fixture_create(0);
    play_lines(fixture, QUICK "load cube");
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        play_lines(fixture, steps[i][0]);
        assert_last_command(fixture, steps[i][1]);
    }
    player_fixture_destroy(fixture);
}

/* A hairpin whose two legs are numbered in turn, as a mirrored model's halves are. */
static void the_first_average_pins_hold_both_halves_of_a_mirrored_model(void **state)
{
    (void)state;
    enum {
        RUNGS = 330,
        COUNT = 2 * RUNGS
    };
    gel_vec3 vertices[COUNT];
    uint32_t corners[2 * COUNT], sizes[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        vertices[i] = (gel_vec3){i % 2 ? 1.0f : -1.0f, 0.01f * (float)(i - i % 2), 0};
        corners[2 * i] = (uint32_t)i;
        corners[2 * i + 1] = (uint32_t)(i + 2 < COUNT ? i + 2 : i ^ 1);
        sizes[i] = 2;
    }
    const gel_mesh *mesh = NULL;
    gel_polygons polygons = {vertices, COUNT, corners, sizes, COUNT - 1};
    assert_int_equal(gel_mesh_create(NULL, &polygons, &mesh, NULL), GEL_OK);
    uint32_t step = first_pin_step(mesh);
    assert_int_equal(step % 2, 1);
    assert_in_range(COUNT / step, 100, 200);
    gel_mesh_release(mesh);
}

static void rewind_brings_back_the_scene_its_settings_and_its_clock(void **state)
{
    (void)state;
    uint64_t hashes[50];
    player_fixture *fixture = player_fixture_create(HISTORY_BYTES);
    play_lines(fixture, QUICK "load cube\njiggle on");
    for (int frame = 0; frame < 50; frame++) {
        play_frames(fixture, 1);
        hashes[frame] = player_hash(fixture);
        play_lines(fixture, frame == 15 ? "kick 1,0,0" : frame == 20 ? "add torus" : frame == 33 ? "load sheet" : "");
    }
    for (int frame = 48; frame >= 10; frame--) {
        play_lines(fixture, "rewind 1");
        assert_int_equal(player_hash(fixture), hashes[frame]);
    }
    assert_int_equal(fixture->player.frame, 49);
    assert_string_equal(fixture->player.simulation->bodies.entries[0].model->name, "cube");

    play_frames(fixture, 5);
    assert_int_equal(player_hash(fixture), hashes[15]);
    play_frames(fixture, 1);
    assert_int_not_equal(player_hash(fixture), hashes[16]); /* the kick went with the future that it was in */
    play_lines(fixture, "rewind 999");
    assert_last_command(fixture, "rewind 16");
    assert_int_equal(player_hash(fixture), hashes[0]);
    player_fixture_destroy(fixture);
}

static void rewind_reaches_30_seconds_within_its_budget(void **state)
{
    (void)state;
    const size_t budget = 400000;
    player_fixture *fixture = player_fixture_create(budget);
    play_lines(fixture, "all material classic\nsubsteps 1\nload stairs\njiggle on");
    play_frames(fixture, 38);
    uint64_t hash = player_hash(fixture);
    for (int second = 0; second < 30; second++) {
        play_lines(fixture, "kick 0,0.1,0");
        play_frames(fixture, GEL_FRAME_RATE);
        assert_true(history_bytes(fixture->player.history) <= budget);
    }
    assert_true(history_bytes(fixture->player.history) > budget / 2);
    play_lines(fixture, "rewind 1800");
    assert_int_equal(player_hash(fixture), hash);
    player_fixture_destroy(fixture);
}

static void a_keyframe_is_charged_for_its_whole_snapshot(void **state)
{
    (void)state;
    player_fixture *fixture = player_fixture_create(HISTORY_BYTES);
    play_lines(fixture, QUICK "load cube");
    play_frames(fixture, 1);
    gel_snapshot *snapshot = NULL;
    assert_int_equal(gel_world_save(fixture->player.simulation->world, &snapshot, NULL), GEL_OK);
    size_t size = gel_snapshot_size(snapshot);
    assert_in_range(history_bytes(fixture->player.history), size, size + 2048);
    gel_snapshot_destroy(snapshot);
    player_fixture_destroy(fixture);
}

static void history_reaches_back_ten_minutes(void **state)
{
    (void)state;
    const uint64_t ten_minutes = 36000; /* frames */
    player_fixture *fixture = player_fixture_create(HISTORY_BYTES);
    play_frames(fixture, 1);
    for (uint64_t frame = 0; frame < ten_minutes + 1000; frame += 100) {
        command seed = command_of(COMMAND_SEED, value_of((double)frame, 0, 0));
        assert_true(player_run(&fixture->player, &seed, &fixture->error));
        play_frames(fixture, 100);
    }
    play_lines(fixture, "rewind 1000000");
    assert_int_equal(gel_world_look(fixture->player.simulation->world)->clock, 1000);
    assert_int_equal(simulation_world_def(fixture->player.simulation).seed, 900);
    player_fixture_destroy(fixture);
}

/* Plays a saved script as a run does, and checks its closing hash. */
static void assert_replays(const char *text)
{
    static const command_origin file = {"run.gel", NULL, TRUST_SCRIPT};
    player_fixture *fixture = player_fixture_create(1); /* so that it keeps other keyframes than the performance did */
    file_resolver resolver = model_cache_resolver(&fixture->cache);
    script script = {0};
    if (!script_read(&script, text, strlen(text), &file, &fixture->arena, &fixture->error) ||
        !script_resolve_files(&script, &resolver, &fixture->error))
        fail_msg("%s", fixture->error.message);
    player_schedule(&fixture->player, &script, false);
    for (timed_command due = {0}; due.command.id != COMMAND_EXPECT_HASH;) {
        if (!player_take_due(&fixture->player, &due))
            play_frames(fixture, 1);
        else if (command_table[due.command.id].kind != KIND_APP)
            assert_true(player_run(&fixture->player, &due.command, &fixture->error));
        else if (due.command.id == COMMAND_EXPECT_HASH && due.command.hash != player_hash(fixture))
            fail_msg("this does not replay:\n%s", text);
    }
    script_free(&script);
    player_fixture_destroy(fixture);
}

static void assert_random_performances_replay(const char *setup, const char *const *moves, uint32_t count)
{
    for (uint64_t round = 1; round <= 6; round++) {
        uint64_t seed = round;
        player_fixture *fixture = player_fixture_create(HISTORY_BYTES);
        play_lines(fixture, "all detail 3\nall size 0.5\nsubsteps 4\nall young 20000");
        play_lines(fixture, setup);
        play_frames(fixture, 1);
        for (int move = 0; move < 50; move++) {
            try_lines(fixture, moves[random_index(&seed, count)]);
            play_frames(fixture, (int)random_index(&seed, 4));
        }
        assert_replays(arena_own(&fixture->arena, player_replay(&fixture->player, "/run.gel")));
        player_fixture_destroy(fixture);
    }
}

static void random_performances_replay_exactly(void **state)
{
    (void)state;
    static const char *const moves[] = {
        "jiggle toggle", "puff toggle",   "inflate toggle", "material next", "pins next",    "pins none",
        "scale 1.1",     "squash 0.4",    "kick 0,2,0.3",   "reset",         "tilt 10,-10",  "wind toggle",
        "grab 1 40",     "drag 0.3,1,.1", "release",        "pin 9 toggle",  "rewind 1",     "rewind 7",
        "rewind 25",     "add stairs",    "load stairs",    "remove",        "select next",  "select 9",
        "speed slower",  "reload stairs", "tear 0.05",      "drop 0.1",      "floor toggle", "collider sphere 0,0,0 .3",
        "viscosity 9",   "cling 0",       "glue off"};
    assert_random_performances_replay("add stairs", moves, COUNT_OF(moves));
}

static void random_cutting_replays_exactly(void **state)
{
    (void)state;
    static const char *const moves[] = {"cut 0,0.3,0 1,0.2,0",
                                        "cut 0,0.3,0 0,0.3,1",
                                        "cut 0.2,0.2,0 1,1,1",
                                        "split",
                                        "select next",
                                        "select 1",
                                        "remove",
                                        "reset",
                                        "rewind 3",
                                        "rewind 9",
                                        "remesh 6",
                                        "remesh off",
                                        "size 0.8",
                                        "material balloon",
                                        "material clay",
                                        "all material rubber",
                                        "all size 0.9",
                                        "pins bottom",
                                        "color 1,0,0",
                                        "add src/tests/data/mesh/version-3.gelmesh",
                                        "play Bend",
                                        "play off",
                                        "follow 1",
                                        "@0..6 follow 0.2"};
    assert_random_performances_replay("all drop 0.05\nadd stairs", moves, COUNT_OF(moves));
}

static void random_directing_replays_exactly(void **state)
{
    (void)state;
    static const char *const moves[] = {"@0..9 collider move 0.2,0.3,0",
                                        "@0..20:in collider rotate 0,40,20",
                                        "collider move 0,0,0",
                                        "collider spin 0,90,0",
                                        "@0..5 collider friction 2",
                                        "collider cylinder 0,0,0 .2 1",
                                        "collider select 1",
                                        "collider remove",
                                        "pins add top",
                                        "pins bottom",
                                        "pins select 1",
                                        "@0..12 pins move 0.2,0.1,0",
                                        "@0..30:out all pins rotate 0,60,0",
                                        "pins spin 0,0,45",
                                        "attach 1",
                                        "attach off",
                                        "stiffen top 3",
                                        "@0..15 all stiffen top 0.5",
                                        "stiffen none",
                                        "rotate 0,30,90",
                                        "velocity 0,1,0",
                                        "spin 0,200,0",
                                        "@0..10 attract 0,1,0 9",
                                        "attract off",
                                        "@0..6 turbulence 4",
                                        "@0..25 all young 9000",
                                        "@0..8 scale 1.2",
                                        "@0..14 gravity toggle",
                                        "@0..7 damping 2",
                                        "material next",
                                        "select next",
                                        "add stairs",
                                        "remove",
                                        "reset",
                                        "reload stairs",
                                        "rewind 1",
                                        "rewind 7",
                                        "rewind 25"};
    assert_random_performances_replay("collider box 0,0,0 1,.2,1\nall drop 0.15\nadd stairs\nadd stairs\npins top",
                                      moves, COUNT_OF(moves));
}

static void poses_are_interpolated_between_frames(void **state)
{
    (void)state;
    player_fixture *fixture = player_fixture_create(0);
    viewport viewport = {.player = &fixture->player};
    simulation *simulation = fixture->player.simulation;
    play_lines(fixture, QUICK "gravity off\ndamping 0\nall pins none\nload cube\nkick 6,0,0");
    play_frames(fixture, 1);
    float start = simulation_active_view(simulation)->positions[7].x;
    assert_true(viewport_begin_step(&viewport, true, &fixture->error));
    play_frames(fixture, 1);
    for (int quarter = 0; quarter <= 4; quarter++) {
        composed_picture composed;
        assert_true(viewport_compose(&viewport, (float)quarter / 4, &composed, &fixture->error));
        assert_near(composed.picture.scene->bodies[0].view.positions[7].x, start + 0.025f * (float)quarter, 1e-5);
    }
    viewport_free(&viewport);
    player_fixture_destroy(fixture);
}

static void the_lookahead_predicts_the_bounds_up_to_the_next_scene(void **state)
{
    (void)state;
    static const char text[] = QUICK "all pins none\nload stairs\n@20 kick 2,5,0\n@150 load cube";
    static const command_origin file = {"a.gel", NULL, TRUST_SCRIPT};
    player_fixture *fixture = player_fixture_create(0);
    file_resolver resolver = model_cache_resolver(&fixture->cache);
    script plan = {0};
    assert_true(script_read(&plan, text, strlen(text), &file, &fixture->arena, &fixture->error));
    assert_true(script_resolve_files(&plan, &resolver, &fixture->error));
    camera_lookahead *lookahead = camera_lookahead_create(&fixture->player.def, &plan, 160, &fixture->error);
    uint32_t count = 0;
    const gel_box *ahead = camera_lookahead_predict(lookahead, 0, &count);
    assert_int_equal(count, CAMERA_LOOK_AHEAD);

    play_lines(fixture, QUICK "all pins none\nload stairs");
    play_frames(fixture, 21);
    play_lines(fixture, "kick 2,5,0");
    play_frames(fixture, 30);
    assert_memory_equal(&ahead[49], &simulation_active_view(fixture->player.simulation)->bounds, sizeof(gel_box));
    camera_lookahead_predict(lookahead, 100, &count);
    assert_int_equal(count, 50);
    camera_lookahead_predict(lookahead, 155, &count);
    assert_int_equal(count, 5);
    camera_lookahead_destroy(lookahead);
    script_free(&plan);
    player_fixture_destroy(fixture);
}

static int steps_in(pacing *pacing, double seconds, int pictures, double speed, int max_per_picture)
{
    int steps = 0;
    double start = pacing->time;
    for (int picture = 1; picture <= pictures; picture++) {
        pacing_tick(pacing, start + seconds * picture / pictures + 1e-9, speed);
        for (int taken = 0; taken < max_per_picture && pacing_take_step(pacing); taken++)
            steps++;
        pacing_drop_backlog(pacing);
    }
    return steps;
}

static void time_runs_at_one_rate_and_catching_up_is_capped(void **state)
{
    (void)state;
    for (int rate = 3; rate < 400; rate *= 3) {
        pacing pacing = pacing_start(0);
        assert_int_equal(steps_in(&pacing, 4, 4 * rate, 1, 1000), 240);
        assert_int_equal(steps_in(&pacing, 4, 4 * rate, 0.25, 1000), 60);
        assert_true(pacing.real_time_factor > 0.99);
    }
    pacing pacing = pacing_start(0);
    assert_int_equal(steps_in(&pacing, 100, 1, 1, 1000), (int)(MAX_CATCH_UP_SECONDS * GEL_FRAME_RATE));
    assert_int_equal(steps_in(&pacing, 4, 120, 1, 1), 120);
    assert_near(pacing.real_time_factor, 0.5, 0.05);
    assert_true(steps_in(&pacing, 1, 60, 1, 1000) < 65);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settings_go_to_the_active_body_or_to_all),
        cmocka_unit_test(viscosity_cling_and_glue_are_settings_of_a_body),
        cmocka_unit_test(a_command_that_fails_changes_nothing),
        cmocka_unit_test(an_add_that_fails_late_is_undone),
        cmocka_unit_test(added_bodies_of_any_size_start_clear_of_each_other),
        cmocka_unit_test(a_body_is_rebuilt_even_by_the_value_that_it_has),
        cmocka_unit_test(relative_commands_are_kept_as_what_they_meant),
        cmocka_unit_test(the_first_average_pins_hold_both_halves_of_a_mirrored_model),
        cmocka_unit_test(rewind_brings_back_the_scene_its_settings_and_its_clock),
        cmocka_unit_test(rewind_reaches_30_seconds_within_its_budget),
        cmocka_unit_test(a_keyframe_is_charged_for_its_whole_snapshot),
        cmocka_unit_test(history_reaches_back_ten_minutes),
        cmocka_unit_test(random_performances_replay_exactly),
        cmocka_unit_test(random_cutting_replays_exactly),
        cmocka_unit_test(random_directing_replays_exactly),
        cmocka_unit_test(poses_are_interpolated_between_frames),
        cmocka_unit_test(the_lookahead_predicts_the_bounds_up_to_the_next_scene),
        cmocka_unit_test(time_runs_at_one_rate_and_catching_up_is_capped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
