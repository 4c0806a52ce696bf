/* The table, the parser, keys and completion. */
#include <stdlib.h>
#include <string.h>

#include "app/cli/manual.h"
#include "control/bindings.h"
#include "control/parse.h"
#include "control/usage.h"
#include "tests/support/player_fixture.h"
#include "util/files.h"

static void assert_reads_as(const char *typed, const char *canonical)
{
    arena arena = {0};
    command command;
    gel_error error;
    char text[COMMAND_TEXT_SIZE];
    if (!command_parse(typed, &arena, &command, &error))
        fail_msg("%s: %s", typed, error.message);
    assert_string_equal(command_text(&command, text), canonical);
    arena_free(&arena);
}

static void assert_refused(const char *typed, const char *part)
{
    arena arena = {0};
    command command;
    gel_error error;
    if (command_parse(typed, &arena, &command, &error))
        fail_msg("%s is accepted", typed);
    if (!strstr(error.message, part))
        fail_msg("%s gives \"%s\", with no \"%s\"", typed, error.message, part);
    arena_free(&arena);
}

static void every_row_has_help_and_a_unique_name(void **state)
{
    (void)state;
    for (command_id id = COMMAND_NONE + 1; id < COMMAND_COUNT; id++) {
        const command_row *row = &command_table[id];
        assert_true(row->name && row->help && row->help[0]);
        for (command_id earlier = COMMAND_NONE; earlier < id; earlier++)
            assert_string_not_equal(command_table[earlier].name, row->name);
        for (option_id option = 0; option < OPTION_COUNT && id != COMMAND_HELP; option++)
            assert_string_not_equal(option_table[option].name, row->name);
    }
    for (gel_material material = 0; material < GEL_MATERIAL_COUNT; material++)
        assert_string_equal(command_table[COMMAND_MATERIAL].arguments[0].words[material], gel_material_name(material));
}

/* Or a value that passed the check of a script would fail in the middle of its run. */
static void the_library_takes_both_ends_of_every_setting(void **state)
{
    (void)state;
    player_fixture *fixture = player_fixture_create(0);

    /* The finest remesh of a cube would have a million vertices. */
    play_lines(fixture, "material classic\nload src/tests/data/mesh/stick.obj\ncollider sphere 0,0,0 1");
    for (command_id id = COMMAND_NONE + 1; id < COMMAND_COUNT; id++) {
        const command_row *row = &command_table[id];
        const argument *first = &row->arguments[0];
        if (row->kind != KIND_SIMULATION || !argument_width(first) || row->arguments[1].type || id == COMMAND_SCALE ||
            id == COMMAND_SUBDIVIDE || id == COMMAND_SELECT || id == COMMAND_ATTACH || id == COMMAND_PINS_SELECT ||
            id == COMMAND_COLLIDER_SELECT)
            continue;
        for (int end = 0; end < 2; end++) {
            double number = end ? first->high : first->low;
            command command = command_of(id, value_of(number, number, number));
            if (!player_run(&fixture->player, &command, &fixture->error))
                fail_msg("%s %g: %s", row->name, number, fixture->error.message);
        }
    }
    player_fixture_destroy(fixture);
}

static void values_may_be_typed_in_many_ways(void **state)
{
    (void)state;
    assert_reads_as("  JIGGLE\tOn  # shake", "jiggle on");
    assert_reads_as("jiggle true", "jiggle on");
    assert_reads_as("floor 0", "floor off");
    assert_reads_as("self_collision yes#now", "self-collision on");
    assert_reads_as("gravity 0, -9.81 , +.5", "gravity 0,-9.81,0.5");
    assert_reads_as("gravity (0 \xe2\x88\x92"
                    "1e1 0)",
                    "gravity 0,-10,0");
    assert_reads_as("wind\xc2\xa0none", "wind off");
    assert_reads_as("@ 30 all young 4E5", "@30 all young 400000");
    assert_reads_as("color #FF0080", "color 1,0,0.502");
    assert_reads_as("background #f80 # orange", "background 1,0.533,0");
    assert_reads_as("background White", "background 1,1,1");
    assert_reads_as("inflate 0.30000000000000004", "inflate 0.30000000000000004");
    assert_reads_as("pins LIST: 1, 5,9", "pins list:1,5,9");
    assert_reads_as("pins box:1,1,1,-1,0,2", "pins box:-1,0,1,1,1,2");
    assert_reads_as("pins group:Left Arm # comment", "pins group:\"Left Arm\"");
    assert_reads_as("camera   turntable", "camera turntable");
    assert_reads_as("bind CTRL+f5 all Material next", "bind Ctrl+F5 all material next");
    assert_reads_as("expect-hash FF", "expect-hash 00000000000000ff");
    assert_reads_as("# nothing", "");
}

static void times_and_spans_are_kept_in_frames(void **state)
{
    (void)state;
    assert_reads_as("@1.5s reset", "@90 reset");
    assert_reads_as("@0..60:Smooth wind off", "@0..60 wind off");
    assert_reads_as("@.5S .. 1.s : linear all young 5e3", "@30..60:linear all young 5000");
    assert_reads_as("@1...5 blur 1", "@1..5 blur 1");
    assert_reads_as("@1\xe2\x80\xa6"
                    "5:in blur 1",
                    "@1..5:in blur 1");
    assert_reads_as("length 2.5s", "length 150");
    assert_refused("@9..3 blur 1", "from frame 9 to frame 3");
    assert_refused("@9.. blur 1", "at its end");
    assert_refused("@1..2..3 blur 1", "at its end");
    assert_refused("@10-20 blur 1", "@30..90");
    assert_refused("@10:20 blur 1", "@30..90");
    assert_refused("@1..9:linaer blur 1", "'linear'");
    assert_refused("@1..9 size 2", "rebuilds");
    assert_refused("@1..9 material clay", "cannot ease");
    assert_refused("@1..9 kick 0,1,0", "cannot ease");
    assert_refused("@1..9 young auto", "'auto'");
    assert_refused("@1..9 stiffen none", "'none'");
}

static void a_region_ends_before_its_factor(void **state)
{
    (void)state;
    assert_reads_as("stiffen list:1, 5 9 2", "stiffen list:1,5,9 2");
    assert_reads_as("stiffen group:arm 2 0.5 # soft", "stiffen group:\"arm 2\" 0.5");
    assert_reads_as("stiffen none", "stiffen none");
    assert_refused("stiffen list:1,5, 9", "missing");
    assert_refused("stiffen none 2", "left over");
    assert_refused("attract 0,1,0", "X,Y,Z ACCELERATION|off");
}

static void a_caption_is_the_rest_of_its_line(void **state)
{
    (void)state;
    assert_reads_as("caption No 100%s \"cotton\" # note", "caption \"No 100%s \"\"cotton\"\"\"");
    assert_reads_as("caption 'Tis silk", "caption \"'Tis silk\"");
    assert_reads_as("caption 'Take #2'", "caption \"Take #2\"");
    assert_reads_as("caption \"off\"", "caption \"off\"");
    assert_reads_as("caption none", "caption off");
    assert_reads_as("caption \"\"", "caption off");
}

static void names_of_files_keep_their_spaces_and_case(void **state)
{
    (void)state;
    assert_reads_as("load My Model#2.obj # comment", "load \"My Model#2.obj\"");
    assert_reads_as("add my 2nd model.obj 0, 1, 0", "add \"my 2nd model.obj\" 0,1,0");
    assert_reads_as("add 'it''s # 1,2,3' 4,5,6", "add \"it's # 1,2,3\" 4,5,6");
    assert_reads_as("collider mesh bowl 0,0,0 2", "collider mesh bowl 0,0,0 2");
    assert_reads_as("texture \"none\"", "texture \"none\"");
}

static const char *warning_of(const char *typed, arena *arena)
{
    command command;
    gel_error error;
    assert_true(command_parse(typed, arena, &command, &error));
    return command.warning;
}

static void a_comment_that_looks_like_a_value_is_pointed_out(void **state)
{
    (void)state;
    static const char *const doubtful[] = {"pins group:Paint #1",          "load part #2 of 3.obj",
                                           "bind b caption Take #two",     "add a #b.obj",
                                           "collider sphere 0,0,0 1 #f80", "color red #ff0000 # or that"};
    static const char *const plain[] = {
        "pins group:Paint # 1", "load cow.obj #the big one", "load \"cow\" #1", "add cube 0,0,0 #1", "reset #1", "#fff",
        "color #f80 #orange",   "reset #add more here",      "caption off #1"};
    arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(doubtful); i++)
        assert_non_null(warning_of(doubtful[i], &arena));
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        assert_null(warning_of(plain[i], &arena));
    assert_refused("color #ff00", "'#ff00' is taken as a comment");
    assert_refused("stiffen group:Paint #1 3", "'#1 3' is taken as a comment");
    arena_free(&arena);
}

static void an_option_holds_no_comment(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"pins group:Paint #1", "pins group:\"Paint #1\""},
                                           {"pins add group:#1", "pins add group:\"#1\""},
                                           {"stiffen group:Arm 2 #1 3", "stiffen group:\"Arm 2 #1\" 3"},
                                           {"add #2 #3.obj 0,1,0", "add \"#2 #3.obj\" 0,1,0"},
                                           {"bind b caption Take #2", "bind b caption \"Take #2\""}};
    arena arena = {0};
    command command;
    gel_error error;
    char text[COMMAND_TEXT_SIZE];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(command_parse_option(cases[i][0], &arena, &command, &error));
        assert_string_equal(command_text(&command, text), cases[i][1]);
    }
    assert_false(command_parse_option("inflate 2 #3", &arena, &command, &error));
    assert_false(command_parse_option("pins list:1 #2", &arena, &command, &error));
    arena_free(&arena);
}

static void every_byte_of_a_name_is_written_on_one_line_and_read_back(void **state)
{
    (void)state;
    arena arena = {0};
    gel_error error;
    char text[COMMAND_TEXT_SIZE];
    for (int byte = 1; byte < 256; byte++) {
        command load = command_of(COMMAND_LOAD, (value){.form = VALUE_GIVEN}), again;
        load.path = (char[]){(char)byte, '"', (char)byte, (char)byte, '\\', 'x', '4', '1', '"', (char)byte, 0};
        assert_true(command_parse(command_text(&load, text), &arena, &again, &error));
        assert_string_equal(again.path, load.path);
    }
    assert_reads_as("load \"a\\x0a\"", "load \"a\\x0a\"");
    assert_refused("load \"a\"\\x00\"b\"", "left over");
    arena_free(&arena);
}

static void mistakes_get_the_nearest_right_word(void **state)
{
    (void)state;
    assert_refused("inflaet 2", "'inflate'");
    assert_refused("colour 1,0,0", "'color'");
    assert_refused("material rubbr", "'rubber'");
    assert_refused("material steel", "classic|jelly|rubber");
    assert_refused("pins cornres", "'corners'");
    assert_refused("collider spher 0,0,0 1", "'sphere'");
    assert_refused("pins mvoe 1,0,0", "'move'");
    assert_refused("camera", "orbit, zoom");
    assert_refused("bind spcae pause", "'Space'");
    assert_refused("bind j jigle on", "'jiggle'");
}

static void wrong_values_are_refused(void **state)
{
    (void)state;
    assert_refused("gravity 0,nan,0", "three numbers");
    assert_refused("gravity 0,-9,81,0", "three numbers");
    assert_refused("inflate 1,5", "decimal point");
    assert_refused("inflate 9", "0.2 to 8");
    assert_refused("inflate 1e999", "a number");
    assert_refused("inflate 0x2", "a number");
    assert_refused("substeps 2.5", "whole number");
    assert_refused("jiggle", "missing");
    assert_refused("reset now", "left over");
    assert_refused("pins average:0", "1 or more");
    assert_refused("pins list:1,,2", "vertex numbers");
    assert_refused("pins top:3", "left over");
    assert_refused("@-1 reset", "frame number");
    assert_refused("@1.5 reset", "frame number");
    assert_refused("@5", "missing");
    assert_refused("all reset", "body command");
    assert_refused("load \"open", "quote");
    assert_refused("format 2", "newer");
    assert_refused("bind a bind b quit", "bind");
    assert_refused("\x1b[2Jx", "'?[2Jx'");
}

static const binding *bound_to(const bindings *bindings, int key)
{
    return bindings_find(bindings, (keystroke){key, key});
}

static void every_key_in_the_help_is_bound(void **state)
{
    (void)state;
    arena arena = {0};
    bindings bindings = bindings_defaults(&arena);
    size_t count = 0;
    for (const key_row *row = key_table; row < key_table + key_table_count; row++)
        for (const char *at = row->keys; row->commands[0] && at; at = strchr(at + 1, ' '))
            count++;
    assert_int_equal(bindings.count, count);
    for (size_t i = 0; i < bindings.count; i++)
        assert_ptr_equal(bound_to(&bindings, bindings.items[i].key), &bindings.items[i]);

    assert_int_equal(bound_to(&bindings, 'j' | KEY_SHIFT)->command.id, COMMAND_JIGGLE);
    assert_int_equal(bound_to(&bindings, 'a' | KEY_SHIFT)->command.values[0].form, VALUE_WORD);
    assert_null(bound_to(&bindings, 'q' | KEY_CTRL));
    command reset = command_of(COMMAND_RESET, (value){0});
    bindings_set(&bindings, 'j', &reset);
    bindings_set(&bindings, 'q', NULL);
    assert_int_equal(bound_to(&bindings, 'j')->command.id, COMMAND_RESET);
    assert_null(bound_to(&bindings, 'q'));
    bindings_free(&bindings);
    arena_free(&arena);
}

static void gather(void *list, const char *word)
{
    text_append(list, LOG_LINE_SIZE, "%s ", word);
}

static void assert_completes(const char *line, const char *words, argument_type type)
{
    char list[LOG_LINE_SIZE] = "";
    assert_int_equal(command_complete(line, gather, list), type);
    assert_string_equal(list, words);
}

static void completion_follows_the_table(void **state)
{
    (void)state;
    assert_completes("@9 all draw ", "quads lines points next ", ARGUMENT_WORD);
    assert_completes("collider ",
                     "sphere box cylinder mesh none select remove move rotate spin play friction color visible ",
                     ARGUMENT_NONE);
    assert_completes("bind k pin 3 ", "on off toggle ", ARGUMENT_WORD);
    assert_completes("collider mesh ", "", ARGUMENT_MODEL);
    assert_completes("@1s..2s pins spin ", "off ", ARGUMENT_TRIPLE);
    assert_completes(
        "pins ",
        "add select move rotate spin none starter average: top bottom corners rim group: list: box: double half next ",
        ARGUMENT_PINS);
    assert_completes("reset ", "", ARGUMENT_NONE);
}

static void the_reference_page_ends_with_the_table(void **state)
{
    (void)state;
    char *tables = NULL;
    size_t size = 0, page_size = 0;
    gel_error error;
    FILE *out = or_exit(open_memstream(&tables, &size));
    manual_generate(out, MANUAL_MARKDOWN);
    fclose(out);
    char *page = file_read("docs/commands.md", SCRIPT_MAX_BYTES, &page_size, &error);
    if (!page || page_size < size || memcmp(page + page_size - size, tables, size) != 0)
        fail_msg("docs/commands.md is out of date: run make commands-page");
    free(page);
    free(tables);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_has_help_and_a_unique_name),
        cmocka_unit_test(the_library_takes_both_ends_of_every_setting),
        cmocka_unit_test(values_may_be_typed_in_many_ways),
        cmocka_unit_test(times_and_spans_are_kept_in_frames),
        cmocka_unit_test(a_region_ends_before_its_factor),
        cmocka_unit_test(a_caption_is_the_rest_of_its_line),
        cmocka_unit_test(names_of_files_keep_their_spaces_and_case),
        cmocka_unit_test(a_comment_that_looks_like_a_value_is_pointed_out),
        cmocka_unit_test(an_option_holds_no_comment),
        cmocka_unit_test(every_byte_of_a_name_is_written_on_one_line_and_read_back),
        cmocka_unit_test(mistakes_get_the_nearest_right_word),
        cmocka_unit_test(wrong_values_are_refused),
        cmocka_unit_test(every_key_in_the_help_is_bound),
        cmocka_unit_test(completion_follows_the_table),
        cmocka_unit_test(the_reference_page_ends_with_the_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
