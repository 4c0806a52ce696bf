/* Reading .gel files. */
#include <stdlib.h>
#include <string.h>

#include "app/inputs/assets.h"
#include "tests/support/player_fixture.h"
#include "tests/support/script_property.h"

#define ROUNDS 4000
#define SCRIPT_SIZE 1024

static gel_error error;

/* The commands in the order they would run, separated by semicolons; or NULL if the script is refused. */
static const char *read_as(trust_level trust, const void *data, size_t size)
{
    static char list[8 * SCRIPT_SIZE];
    char text[COMMAND_TEXT_SIZE];
    script script = {0};
    arena arena = {0};
    command_origin origin = {"a.gel", NULL, trust};
    bool read = script_read(&script, data, size, &origin, &arena, &error);
    script_sort(&script, 0);
    list[0] = 0;
    for (size_t i = 0; i < script.count; i++)
        text_append(list, sizeof list, "%s;", command_text(&script.items[i].command, text));
    script_free(&script);
    arena_free(&arena);
    return read ? list : NULL;
}

#define READ(literal) read_as(TRUST_SCRIPT, literal, sizeof(literal) - 1)

static void any_editor_may_save_a_script(void **state)
{
    (void)state;
    static const char expected[] = "reset;@5 quit;";
    assert_string_equal(READ("reset\n@5 quit\n"), expected);
    assert_string_equal(READ("\xef\xbb\xbfRESET\r\n\r\n# caf\xe9\r\n@5\tQuit"), expected);
    assert_string_equal(READ("reset\r@5 quit\r\x1a"), expected);
    assert_string_equal(READ("reset\n@5 quit\n\0\0\0"), expected);
    assert_string_equal(READ("\xff\xfer\0e\0s\0e\0t\0\r\0\n\0"), "reset;");
    assert_string_equal(READ("\xfe\xff\0r\0e\0s\0e\0t"), "reset;");
    assert_string_equal(READ(""), "");
}

static void commands_run_by_frame_and_then_as_written(void **state)
{
    (void)state;
    assert_string_equal(READ("@9 quit\n@0 reset\n@9 release\nremove\n@0 clear"),
                        "remove;@0 reset;@0 clear;@9 quit;@9 release;");
}

static void an_error_names_its_line(void **state)
{
    (void)state;
    assert_null(READ("reset\r\n\r\n# comment\r@5 inflaet 2\nnonsense\n"));
    assert_string_equal(error.message, "a.gel:4: there is no command 'inflaet'; did you mean 'inflate'?");
    assert_int_equal(error.status, GEL_ERROR_FORMAT);
    assert_null(READ("\x89PNG\r\n\x1a\n\0\0\0\rIHDR"));
    assert_non_null(strstr(error.message, "binary"));
}

static void only_the_user_may_write_files(void **state)
{
    (void)state;
    static const char *const writers[] = {"record on", "screenshot", "save"};
    for (size_t i = 0; i < COUNT_OF(writers); i++)
        for (trust_level trust = TRUST_SCRIPT; trust <= TRUST_USER; trust++) {
            char line[COMMAND_TEXT_SIZE];
            size_t length = (size_t)snprintf(line, sizeof line, "@3 %s", writers[i]);
            assert_int_equal(read_as(trust, line, length) != NULL, trust == TRUST_USER);
            length = (size_t)snprintf(line, sizeof line, "bind j %s", writers[i]);
            assert_int_equal(read_as(trust, line, length) != NULL, trust != TRUST_SCRIPT);
        }
}

static void a_line_may_be_up_to_a_megabyte(void **state)
{
    (void)state;
    const size_t megabyte = 1 << 20;
    char *text = memset(or_exit(malloc(megabyte + 1)), '#', megabyte + 1);
    assert_non_null(read_as(TRUST_SCRIPT, text, megabyte));
    assert_null(read_as(TRUST_SCRIPT, text, megabyte + 1));
    assert_int_equal(error.status, GEL_ERROR_LIMIT);
    free(text);
}

static void the_demos_are_scripts_with_a_length(void **state)
{
    (void)state;
    char stem[ASSET_NAME_SIZE];
    int count = 0;
    for (const asset *each = assets; each->name; each++)
        if (asset_stem(each, ".gel", stem)) {
            const char *commands = read_as(TRUST_SCRIPT, each->data, each->size);
            assert_true(commands && strstr(commands, "length "));
            count++;
        }
    assert_int_equal(count, 24);
}

static const char *pick(uint64_t *seed, const char *const *words)
{
    uint32_t count = 1;
    while (words[count])
        count++;
    return words[random_index(seed, count)];
}

static void append_command(char *text, uint64_t *seed, bool bound);

static void append_argument(char *text, const argument *argument, uint64_t *seed)
{
    static const char *const paths[] = {"a.obj",  "\"x \"\"y\"\" #.png\"", "two words",
                                        "'none'", "d\xc3\xa9j\xc3\xa0",    NULL};
    static const char *const pins[] = {"top", "average:12", "list:3,1", "group:a b", "box:0,0,-0.123456789,1e-3,2,3",
                                       NULL};
    static const char *const keys[] = {"a", "Hash", "alt+F4", "\"", "Ctrl++", NULL};
    text_append(text, SCRIPT_SIZE, " ");
    if (argument->words && (argument->type == ARGUMENT_WORD || random_index(seed, 4) == 0))
        text_append(text, SCRIPT_SIZE, "%s", pick(seed, argument->words));
    else if (argument->type == ARGUMENT_COMMAND)
        append_command(text, seed, true);
    else if (argument->type == ARGUMENT_HASH)
        text_append(text, SCRIPT_SIZE, "%x", random_index(seed, UINT32_MAX));
    else if (!argument_width(argument))
        text_append(text, SCRIPT_SIZE, "%s",
                    pick(seed, argument->type == ARGUMENT_PINS  ? pins
                               : argument->type == ARGUMENT_KEY ? keys
                                                                : paths));
    else
        for (size_t i = 0; i < argument_width(argument); i++)
            text_append(text, SCRIPT_SIZE, argument->type == ARGUMENT_INTEGER ? "%s%.0f" : "%s%.17g", i ? "," : "",
                        argument->low + (argument->high - argument->low) * random_index(seed, 1000) / 1000);
}

static void append_command(char *text, uint64_t *seed, bool bound)
{
    static const char *const ends[] = {"60", "1.5s", "99:linear", "2s:in", "61:out", "1e3:smooth", NULL};
    command_id id = COMMAND_NONE;
    while (!id || id == COMMAND_FORMAT || (bound && id == COMMAND_BIND) || (command_table[id].traits & TRAIT_WRITES))
        id = (command_id)random_index(seed, COMMAND_COUNT);
    const argument *arguments = command_table[id].arguments;
    bool eases = (argument_eases(&arguments[0]) || argument_eases(&arguments[1])) &&
                 !(command_table[id].traits & TRAIT_REBUILDS);
    bool timed = !bound && random_index(seed, 2), span = timed && eases && random_index(seed, 2);
    if (span)
        text_append(text, SCRIPT_SIZE, "@%u..%s ", random_index(seed, 60), pick(seed, ends));
    else if (timed)
        text_append(text, SCRIPT_SIZE, random_index(seed, 2) ? "@%u " : "@%u.5s ", random_index(seed, 1000));
    text_append(text, SCRIPT_SIZE, "%s", command_table[id].name);
    for (size_t i = 0; i < MAX_ARGUMENTS && arguments[i].type; i++) {
        argument numeric = arguments[i];
        numeric.words = span || (i == 0 && arguments[1].type) ? NULL : numeric.words;
        append_argument(text, &numeric, seed);
    }
}

static void random_scripts_read_back_and_damaged_ones_fail_cleanly(void **state)
{
    (void)state;
    uint64_t seed = 1;
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
        char text[SCRIPT_SIZE] = "";
        for (uint32_t lines = 1 + random_index(&seed, 3); lines; lines--) {
            append_command(text, &seed, false);
            text_append(text, sizeof text, "%s", pick(&seed, (const char *const[]){"\n", "\r\n", " # no\r", NULL}));
        }
        size_t size = strlen(text);
        for (int damage = 0; damage < 3; damage++) {
            bool accepted = false;
            const char *broken = script_property_broken(text, size, &accepted);
            if (broken || (!accepted && damage == 0))
                fail_msg("%s: %s", broken ? broken : "a good script is refused", text);
            refused += !accepted;
            text[random_index(&seed, (uint32_t)size)] = (char)random_index(&seed, 256);
        }
    }
    assert_true(refused > ROUNDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_editor_may_save_a_script),
        cmocka_unit_test(commands_run_by_frame_and_then_as_written),
        cmocka_unit_test(an_error_names_its_line),
        cmocka_unit_test(only_the_user_may_write_files),
        cmocka_unit_test(a_line_may_be_up_to_a_megabyte),
        cmocka_unit_test(the_demos_are_scripts_with_a_length),
        cmocka_unit_test(random_scripts_read_back_and_damaged_ones_fail_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
