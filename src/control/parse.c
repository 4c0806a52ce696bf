#include "control/parse.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "base/vector.h"
#include "control/text/keys.h"
#include "control/text/pins.h"
#include "control/text/scan.h"
#include "control/timing.h"
#include "control/usage.h"
#include "util/nearest_word.h"

#define MAX_QUOTED_LENGTH 40
#define HEX_DIGITS "0123456789abcdefABCDEF"

typedef struct parser {
    const char *at;
    arena *arena;
    command *command;
    gel_error *error;
    unsigned ends;  /* END_AT_COMMENT, or 0 where a # is text */
    bool open_name; /* the last value was a name or a text, with no quotes */
} parser;

static bool parse_action(parser *parser);

static int quoted_length(size_t length)
{
    return length < MAX_QUOTED_LENGTH ? (int)length : MAX_QUOTED_LENGTH;
}

static nearest_word word_at(const char *at)
{
    at = scan_blanks(at);
    return (nearest_word){.typed = at, .length = scan_word_length(at)};
}

static bool usage_error(const parser *parser, const char *cause)
{
    char usage[USAGE_SIZE];
    return set_error(parser->error, GEL_ERROR_ARGUMENT, "%s; the form is: %s", cause,
                     command_usage(parser->command->id, usage));
}

static bool value_error(const parser *parser, const argument *argument)
{
    const char *name = command_table[parser->command->id].name;
    nearest_word nearest = word_at(parser->at);
    for (size_t i = 0; argument->words && argument->words[i]; i++)
        nearest_word_consider(&nearest, argument->words[i]);
    if (nearest.best)
        return set_error(parser->error, GEL_ERROR_ARGUMENT, "%s cannot be '%.*s'; did you mean '%s'?", name,
                         quoted_length(nearest.length), nearest.typed, nearest.best);
    static const char *const wanted[] = {"one of the choices", "a number", "two numbers", "three numbers"};
    size_t width = argument_width(argument);
    const char *advice = "";
    if (width == 1 && memchr(nearest.typed, ',', nearest.length))
        advice = " (write a decimal point, and no commas)";
    else if (width == 1 && isdigit((unsigned char)*nearest.typed))
        advice = " (write it in SI units, with no unit after it)";
    char cause[USAGE_SIZE];
    snprintf(cause, sizeof cause, "'%.*s' is not %s%s",
             quoted_length(width > 1 ? strlen(nearest.typed) : nearest.length), nearest.typed, wanted[width], advice);
    return usage_error(parser, cause);
}

static bool missing_error(const parser *parser)
{
    char cause[USAGE_SIZE] = "a value is missing";
    const char *comment = scan_blanks(parser->at);
    if (*comment && scan_word_length(comment + 1))
        text_append(cause, sizeof cause, ", since '%.*s' is taken as a comment", MAX_QUOTED_LENGTH, comment);
    return usage_error(parser, cause);
}

/* Other ways in which people write a switch, or turn something off. */
static bool scan_synonym(const char **at, const char *word, bool digits)
{
    if (strcmp(word, "on") == 0)
        return scan_word(at, "true") || scan_word(at, "yes") || (digits && scan_word(at, "1"));
    if (strcmp(word, "off") == 0)
        return scan_word(at, "false") || scan_word(at, "no") || scan_word(at, "none") || (digits && scan_word(at, "0"));
    return false;
}

static bool parse_word(parser *parser, const argument *argument, value *value)
{
    if (argument->cycle && scan_word(&parser->at, argument->cycle)) {
        value->form = VALUE_CYCLE;
        return true;
    }
    for (int i = 0; argument->words && argument->words[i]; i++)
        if (scan_word(&parser->at, argument->words[i]) ||
            scan_synonym(&parser->at, argument->words[i], argument->type == ARGUMENT_WORD)) {
            *value = value_word(i);
            return true;
        }
    return false;
}

/* Takes #rrggbb, #rgb or a common name. */
static bool scan_color(const char **at, value *value)
{
    static const char *const named[][2] = {{"white", "#fff"},     {"black", "#000"},    {"grey", "#808080"},
                                           {"gray", "#808080"},   {"red", "#e02020"},   {"orange", "#ff8c1a"},
                                           {"yellow", "#ffd91a"}, {"green", "#33b333"}, {"blue", "#2666e6"},
                                           {"purple", "#8c40d9"}, {"pink", "#ff80b3"}};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (scan_word(at, named[i][0]))
            return scan_color(&(const char *){named[i][1]}, value);
    const char *hex = scan_blanks(*at);
    size_t length = *hex == '#' ? scan_word_length(hex + 1) : 0;
    if ((length != 3 && length != 6) || strspn(hex + 1, HEX_DIGITS) != length)
        return false;
    unsigned long bits = strtoul(hex + 1, NULL, 16), width = length / 3 * 4, max = (1UL << width) - 1;
    *value = value_of(0, 0, 0);
    for (unsigned i = 0; i < 3; i++)
        value->numbers[i] = round((double)(bits >> width * (2 - i) & max) / (double)max * 1000) / 1000;
    *at = hex + 1 + length;
    return true;
}

static bool parse_numbers(parser *parser, const argument *argument, value *value)
{
    size_t width = argument_width(argument);
    if (width == 0 || !(scan_numbers(&parser->at, value->numbers, width) ||
                        (argument->frames && scan_frames(&parser->at, value->numbers))))
        return value_error(parser, argument);
    bool integer = argument->type == ARGUMENT_INTEGER;
    for (size_t i = 0; i < width; i++) {
        double number = value->numbers[i];
        if (number < argument->low || number > argument->high || (integer && number != floor(number)))
            return set_error(parser->error, GEL_ERROR_ARGUMENT, "%s %s must be %sfrom %.10g to %.10g, not %.10g",
                             command_table[parser->command->id].name, argument->label, integer ? "a whole number " : "",
                             argument->low, argument->high, number);
    }
    return true;
}

static bool same_family(command_id a, command_id b)
{
    const char *name = command_table[a].name;
    size_t length = strcspn(name, " ");
    return b < COMMAND_COUNT && length == strcspn(command_table[b].name, " ") &&
           strncmp(name, command_table[b].name, length) == 0;
}

/* After `pins`, a word that is no set may be nearer to one of its subcommands. */
static bool parse_pins(parser *parser, bool before_number)
{
    command *command = parser->command;
    nearest_word nearest = word_at(parser->at);
    command->pins =
        pins_parse(&parser->at, parser->ends | (before_number ? END_AT_LAST_NUMBER : 0), parser->arena, parser->error);
    if (command->pins || command->id != COMMAND_PINS)
        return command->pins != NULL;
    for (size_t i = 0; pin_set_names[i]; i++)
        nearest_word_consider(&nearest, pin_set_names[i]);
    const char *set = nearest.best;
    for (command_id id = COMMAND_PINS + 1; same_family(COMMAND_PINS, id); id++)
        nearest_word_consider(&nearest, strchr(command_table[id].name, ' ') + 1);
    if (nearest.best != set)
        set_error(parser->error, GEL_ERROR_ARGUMENT, "there is no 'pins %.*s'; did you mean '%s'?",
                  quoted_length(nearest.length), nearest.typed, nearest.best);
    return false;
}

static bool parse_path(parser *parser, bool before_point)
{
    parser->command->path = scan_text(&parser->at, parser->arena, parser->ends | (before_point ? END_AT_POINT : 0));
    return parser->command->path || usage_error(parser, "the name is empty, or its quote is not closed");
}

/* The rest of the line. One of the argument's words counts only if it is all there is, and empty quotes stand for the
 * first of them. */
static bool parse_text(parser *parser, const argument *argument, value *value)
{
    const char *start = parser->at;
    if (parse_word(parser, argument, value) && scan_ended(parser->at, parser->ends))
        return true;
    parser->at = start;
    char *text = scan_rest(&parser->at, parser->arena, parser->ends);
    geli_make_printable(text);
    parser->command->text = *text ? text : NULL;
    *value = *text ? (struct value){.form = VALUE_GIVEN} : value_word(0);
    return true;
}

static bool parse_hash(parser *parser)
{
    const char *at = scan_blanks(parser->at);
    size_t length = scan_word_length(at);
    if (length > 16 || strspn(at, HEX_DIGITS) != length)
        return usage_error(parser, "a hash is up to 16 hexadecimal digits");
    parser->command->hash = strtoull(at, NULL, 16);
    parser->at = at + length;
    return true;
}

static bool parse_key(parser *parser, value *value)
{
    nearest_word word = word_at(parser->at);
    value->word = key_parse(word.typed, word.length, parser->error);
    parser->at = word.typed + word.length;
    return value->word != 0;
}

static bool parse_bound(parser *outer)
{
    command *bound = arena_own(outer->arena, malloc(sizeof *bound));
    *bound = command_of(COMMAND_NONE, (value){0});
    const char *at = outer->at;
    if (scan_word(&at, command_table[COMMAND_BIND].name))
        return set_error(outer->error, GEL_ERROR_ARGUMENT, "a key cannot be bound to bind");
    parser inner = *outer;
    inner.command = bound;
    outer->command->bound = bound;
    bool parsed = parse_action(&inner);
    outer->at = inner.at;
    outer->open_name = inner.open_name;
    return parsed;
}

static bool parse_argument(parser *parser, size_t index)
{
    const command_row *row = &command_table[parser->command->id];
    const argument *argument = &row->arguments[index];
    value *value = &parser->command->values[index];
    if (argument->type == ARGUMENT_COLOR && scan_color(&parser->at, value))
        return true;
    if (scan_ended(parser->at, parser->ends))
        return argument->optional || missing_error(parser);
    if (argument->type == ARGUMENT_TEXT)
        return parse_text(parser, argument, value);
    if (parse_word(parser, argument, value))
        return true;
    value->form = VALUE_GIVEN;
    switch (argument->type) {
    case ARGUMENT_MODEL:
    case ARGUMENT_IMAGE:
    case ARGUMENT_FONT:
        return parse_path(parser, row->arguments[1].type != ARGUMENT_NONE);
    case ARGUMENT_PINS:
        return parse_pins(parser, row->arguments[1].type != ARGUMENT_NONE);
    case ARGUMENT_HASH:
        return parse_hash(parser);
    case ARGUMENT_KEY:
        return parse_key(parser, value);
    case ARGUMENT_COMMAND:
        return parse_bound(parser);
    default:
        return parse_numbers(parser, argument, value);
    }
}

command_id command_named(const char *word)
{
    for (command_id id = COMMAND_NONE + 1; id < COMMAND_COUNT; id++) {
        char first[USAGE_SIZE];
        const char *at = word, *name = command_table[id].name;
        snprintf(first, sizeof first, "%.*s", (int)strcspn(name, " "), name);
        if (scan_word(&at, first))
            return id;
    }
    return COMMAND_NONE;
}

/* The first word is `camera` or `collider`, and the second is not one of its subcommands. */
static bool subcommand_error(const parser *parser, command_id first)
{
    nearest_word family = word_at(parser->at), nearest = word_at(family.typed + family.length);
    char choices[USAGE_SIZE] = "";
    for (command_id id = first; same_family(first, id); id++) {
        const char *second = command_table[id].name + family.length + 1;
        nearest_word_consider(&nearest, second);
        text_append(choices, sizeof choices, "%s%s", id == first ? "" : ", ", second);
    }
    if (nearest.best)
        return set_error(parser->error, GEL_ERROR_ARGUMENT, "there is no '%.*s %.*s'; did you mean '%s'?",
                         quoted_length(family.length), family.typed, quoted_length(nearest.length), nearest.typed,
                         nearest.best);
    return set_error(parser->error, GEL_ERROR_ARGUMENT, "%.*s needs one of: %s", quoted_length(family.length),
                     family.typed, choices);
}

static bool name_error(const parser *parser)
{
    command_id family = command_named(parser->at);
    if (family != COMMAND_NONE)
        return subcommand_error(parser, family);
    nearest_word nearest = word_at(parser->at);
    if (nearest.length == 0)
        return set_error(parser->error, GEL_ERROR_ARGUMENT, "a command is missing");
    for (command_id id = COMMAND_NONE + 1; id < COMMAND_COUNT; id++)
        nearest_word_consider(&nearest, command_table[id].name);
    if (nearest.best)
        return set_error(parser->error, GEL_ERROR_ARGUMENT, "there is no command '%.*s'; did you mean '%.*s'?",
                         quoted_length(nearest.length), nearest.typed, (int)strcspn(nearest.best, " "), nearest.best);
    return set_error(parser->error, GEL_ERROR_ARGUMENT, "there is no command '%.*s'; gelatin --help lists them",
                     quoted_length(nearest.length), nearest.typed);
}

static bool holds_a_name(const command *command, size_t index)
{
    argument_type type = command_table[command->id].arguments[index].type;
    return command->values[index].form == VALUE_GIVEN &&
           (argument_names_a_file(type) || type == ARGUMENT_TEXT ||
            (type == ARGUMENT_PINS && command->pins->set == GEL_PINS_GROUP));
}

static bool parse_arguments(parser *parser)
{
    const command *command = parser->command;
    const argument *arguments = command_table[command->id].arguments;

    /* A word in place of the first value stands for them all. */
    for (size_t i = 0; i < MAX_ARGUMENTS && arguments[i].type && command->values[0].form != VALUE_WORD; i++) {
        const char *start = parser->at;
        if (!parse_argument(parser, i))
            return false;
        if (parser->at != start && arguments[i].type != ARGUMENT_COMMAND)
            parser->open_name = holds_a_name(command, i) && !scan_is_after_quote(start, parser->at);
    }
    return true;
}

static bool parse_action(parser *parser)
{
    command *command = parser->command;
    command->all = scan_word(&parser->at, "all");
    command->id = scan_command_name(&parser->at);
    if (!command->id)
        return name_error(parser);
    const command_row *row = &command_table[command->id];
    if (command->all && !command_has(command, TRAIT_BODY))
        return set_error(parser->error, GEL_ERROR_ARGUMENT, "'all' goes with a body command, and %s is not one",
                         row->name);
    if (!parse_arguments(parser))
        return false;
    if (!scan_ended(parser->at, parser->ends)) {
        char cause[USAGE_SIZE];
        snprintf(cause, sizeof cause, "'%.*s' is left over", MAX_QUOTED_LENGTH, scan_blanks(parser->at));
        return usage_error(parser, cause);
    }
    if (command->id == COMMAND_BEAM && command->values[1].form == VALUE_GIVEN &&
        vec_is_zero(value_vector(&command->values[1])))
        return usage_error(parser, "a beam needs a direction, and 0,0,0 is none");
    if (command->id == COMMAND_CUT && vec_is_zero(value_vector(&command->values[1])))
        return usage_error(parser, "a cut needs a normal, and 0,0,0 is none");
    if (command->id == COMMAND_FORMAT && command->values[0].numbers[0] > SCRIPT_FORMAT)
        return set_error(parser->error, GEL_ERROR_ARGUMENT,
                         "format %.0f needs a newer Gelatin; this one reads format %d", command->values[0].numbers[0],
                         SCRIPT_FORMAT);
    return true;
}

static bool parse_line(parser *parser)
{
    command *command = parser->command;
    *command = command_of(COMMAND_NONE, (value){0});
    parser->at = scan_blanks(parser->at);
    if (scan_ended(parser->at, parser->ends))
        return true;
    if (*parser->at == '@') {
        parser->at++;
        if (!timing_parse(&parser->at, command, parser->error))
            return false;
    }
    return parse_action(parser) && (!command->duration || timing_check_span(command, parser->error));
}

/* A warning, if the line ends in a comment that may have been meant as a value. One in words has a space in it, and
 * does not start with a number. */
static const char *doubt_comment(const parser *parser)
{
    const char *comment = scan_blanks(parser->at), *after_color = comment;
    size_t length = *comment ? scan_word_length(comment + 1) : 0;
    if (length == 0 || parser->command->id == COMMAND_NONE)
        return NULL;
    bool is_word = scan_ended(comment + 1 + length, END_AT_COMMENT);
    bool is_name = parser->open_name && (is_word || isdigit((unsigned char)comment[1]));
    if (!is_name && !(is_word && scan_color(&after_color, &(value){0})))
        return NULL;
    char doubt[USAGE_SIZE];
    snprintf(doubt, sizeof doubt, "'%.*s' is taken as a comment%s", MAX_QUOTED_LENGTH, comment,
             is_name ? "; if it is part of the name or text, put the whole in quotes" : ", since no colour goes there");
    return arena_copy(parser->arena, doubt, sizeof doubt);
}

bool command_parse(const char *line, arena *arena, command *command, gel_error *error)
{
    parser parser = {line, arena, command, error, END_AT_COMMENT, false};
    if (!parse_line(&parser))
        return false;
    command->warning = doubt_comment(&parser);
    return true;
}

bool command_parse_option(const char *words, arena *arena, command *command, gel_error *error)
{
    return parse_line(&(parser){words, arena, command, error, 0, false});
}
