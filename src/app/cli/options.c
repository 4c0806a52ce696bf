#include "app/cli/options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/inputs/assets.h"
#include "control/parse.h"
#include "control/text/scan.h"
#include "control/timing.h"
#include "control/usage.h"
#include "record/record.h"
#include "util/files.h"
#include "util/image.h"
#include "util/nearest_word.h"
#include "util/path.h"

#define MAX_THREADS 256

const option_row option_table[OPTION_COUNT] = {
    [OPTION_OUTPUT] =
        {"output", 'o', "PATH",
         "Write .png, .obj (with %04d in the name, every frame), .mp4, .webm, .mov, .gif, .pc2, .npy, .glb, "
         ".csv, .gel or .gelmesh; repeatable"},
    [OPTION_FRAMES] = {"frames", 0, "N", "End after frames 0 to N-1; a frame is 1/60 s"},
    [OPTION_DURATION] = {"duration", 0, "SECONDS", "End after this much simulated time"},
    [OPTION_HEADLESS] = {"headless", 0, NULL, "Use no window or display; implied by an end together with -o"},
    [OPTION_WINDOW] = {"window", 0, NULL, "Open a window even so"},
    [OPTION_LIVE] = {"live", 0, NULL,
                     "Use no window, and answer each line of standard input at once; time passes only on `step`"},
    [OPTION_RESOLUTION] = {"resolution", 0, "WxH",
                           "Size of the window and pictures (1280x720; 640x360 for a GIF alone)"},
    [OPTION_FPS] = {"fps", 0, "N", "Pictures a second in videos, which play in real time"},
    [OPTION_RANGE] = {"range", 0, "A:B", "Write only frames A to B of sequences"},
    [OPTION_TRIM] =
        {"trim", 0, "A:B",
         "Keep only frames A to B in videos, .pc2, .npy and .glb; 1.5s is a time, and either may be left out"},
    [OPTION_LOOP] = {"loop", 0, NULL, "Make the last frame of videos, .pc2, .npy and .glb lead into the first"},
    [OPTION_COMPACT] = {"compact", 0, NULL, "Give a .glb a few shared morph targets, not one a frame"},
    [OPTION_PATHS] = {"paths", 0, "FILE", "Write the paths of the last frame's beams, as CSV"},
    [OPTION_EXEC] = {"exec", 'e', "COMMAND", "Run a command; '@N COMMAND' runs after frame N"},
    [OPTION_SCRIPT] = {"script", 0, "FILE", "Run a .gel script or a demo; - reads commands from standard input"},
    [OPTION_WATCH] = {"watch", 0, NULL, "Reload models, scripts, textures and shaders when they are saved"},
    [OPTION_SHADERS] = {"shaders", 0, "FOLDER", "Use the shaders in this folder in place of the built-in ones"},
    [OPTION_NO_CONFIG] = {"no-config", 0, NULL, "Leave out ~/.config/gelatin/config.gel"},
    [OPTION_INFO] = {"info", 0, NULL, "Describe the model and exit"},
    [OPTION_JSON] = {"json", 0, NULL, "Give --info as one JSON object"},
    [OPTION_THREADS] = {"threads", 0, "N",
                        "Threads to solve and trace on, or 0 for one a processor; never changes a result"},
    [OPTION_SIMD] = {"simd", 0, "auto|scalar|sse2|avx2|neon", "The solver's instruction set; never changes a result"},
    [OPTION_GENERATE] = {"generate", 0, "man|bash|zsh|fish|markdown", "Print the manual, or a shell's completions"},
    [OPTION_HELP] = {"help", 'h', NULL, "Print the help and exit"},
    [OPTION_VERSION] = {"version", 'V', NULL, "Print the version and exit"},
};

const command_origin command_line_origin = {.trust = TRUST_USER};

typedef struct reader {
    options *options;
    char *const *next, *const *end;
    gel_error *error;
} reader;

static script_source *add_script_source(options *options, const char *path)
{
    options->scripts = array_grow(options->scripts, options->script_count, sizeof *options->scripts);
    options->scripts[options->script_count] = (script_source){.path = path};
    options->piped = options->piped || (path && strcmp(path, "-") == 0);
    return &options->scripts[options->script_count++];
}

static bool read_number(const char *text, double low, double high, double *number)
{
    return scan_numbers(&text, number, 1) && !*scan_blanks(text) && *number >= low && *number <= high;
}

static bool read_integer(const char *text, double low, double high, double *number)
{
    return read_number(text, low, high, number) && *number == floor(*number);
}

/* Two integers with one of `separators` between them. */
static bool read_pair(const char *text, const char *separators, double low, double high, double pair[2])
{
    char first[NUMBER_SIZE];
    size_t length = strcspn(text, separators);
    snprintf(first, sizeof first, "%.*s", (int)length, text);
    return text[length] && read_integer(first, low, high, &pair[0]) &&
           read_integer(text + length + 1, low, high, &pair[1]);
}

static bool value_error(const reader *reader, option_id id, const char *text, const char *wanted)
{
    return set_error(reader->error, GEL_ERROR_ARGUMENT, "--%s needs %s, not '%s'", option_table[id].name, wanted, text);
}

static bool read_count(const reader *reader, option_id id, const char *text, const double range[2], double *number)
{
    char wanted[USAGE_SIZE];
    snprintf(wanted, sizeof wanted, "a whole number from %.0f to %.0f", range[0], range[1]);
    return read_integer(text, range[0], range[1], number) || value_error(reader, id, text, wanted);
}

/* The index of `text` among the choices in the option's label. */
static bool read_choice(const reader *reader, option_id id, const char *text, int *index)
{
    char *choices = arena_copy(&reader->options->arena, option_table[id].label, USAGE_SIZE);
    nearest_word nearest = {.typed = text, .length = strlen(text)};
    for (*index = 0; choices; ++*index) {
        const char *choice = strsep(&choices, "|");
        if (strcasecmp(choice, text) == 0)
            return true;
        nearest_word_consider(&nearest, choice);
    }
    value_error(reader, id, text, option_table[id].label);
    if (nearest.best)
        text_append(reader->error->message, sizeof reader->error->message, "; did you mean '%s'?", nearest.best);
    return false;
}

static bool read_simd(const reader *reader, const char *text)
{
    int index = 0;
    if (!read_choice(reader, OPTION_SIMD, text, &index))
        return false;
    reader->options->simd = (gel_simd)index;
    return gel_simd_available(reader->options->simd) ||
           set_error(reader->error, GEL_ERROR_ARGUMENT, "this processor has no %s; --simd auto picks the best it has",
                     text);
}

static bool read_exec(const reader *reader, const char *text)
{
    options *options = reader->options;
    return script_read(&add_script_source(options, NULL)->commands, text, strlen(text), &command_line_origin,
                       &options->arena, reader->error) ||
           set_error(reader->error, GEL_ERROR_ARGUMENT, "-e '%.80s': %s", text, reader->error->message);
}

/* A frame's number, or seconds as in 1.5s. Empty text leaves `frame` as it is. */
static bool read_time(const char *text, int64_t *frame)
{
    return !*text || (scan_time(&text, frame) && !*scan_blanks(text));
}

static bool read_numeric_option(const reader *reader, option_id id, const char *text)
{
    options *options = reader->options;
    double numbers[2] = {0, 0};
    bool good = false;
    if (id == OPTION_FRAMES) {
        good = (*text && read_time(text, &options->frames) && options->frames > 0) ||
               value_error(reader, id, text, "a whole number from 1 to 1000000000, or a time such as 2.5s");
    } else if (id == OPTION_DURATION) {
        good = (read_number(text, 0, (double)MAX_FRAME / GEL_FRAME_RATE, numbers) && numbers[0] > 0) ||
               value_error(reader, id, text, "a number of seconds above 0, such as 2.5");
        options->frames = good ? (int64_t)fmax(1, round(numbers[0] * GEL_FRAME_RATE)) : 0;
    } else if (id == OPTION_FPS) {
        good = read_count(reader, id, text, (double[]){1, RECORD_MAX_FPS}, numbers);
        options->fps = good ? (uint32_t)numbers[0] : 0;
    } else if (id == OPTION_THREADS) {
        good = read_count(reader, id, text, (double[]){0, MAX_THREADS}, numbers);
        options->threads = good ? (uint32_t)numbers[0] : 0;
    } else {
        good = read_pair(text, "xX,", 1, IMAGE_MAX_SIDE, numbers) ||
               value_error(reader, id, text, "a width and a height of up to 16384, such as 1920x1080");
        options->width = good ? (int)numbers[0] : 0;
        options->height = good ? (int)numbers[1] : 0;
    }
    return good;
}

static bool read_range(const reader *reader, option_id id, const char *text, frame_range *range)
{
    char *last = arena_copy(&reader->options->arena, text, strlen(text)), *first = strsep(&last, ":");
    *range = (frame_range){.last = OPEN_END};
    if (!last || !(*first || *last) || !read_time(first, &range->first) || !read_time(last, &range->last))
        return value_error(reader, id, text, "a first and a last frame, such as 100:199 or 1s:2.5s");
    range->last_in_seconds = text_ends_with(last, "s");
    return range->first <= range->last || value_error(reader, id, text, "its first frame no later than its last");
}

static bool read_value(const reader *reader, option_id id, const char *text)
{
    options *options = reader->options;
    int index = 0;
    switch (id) {
    case OPTION_OUTPUT:
        string_list_add(&options->outputs, text);
        return true;
    case OPTION_EXEC:
        return read_exec(reader, text);
    case OPTION_SCRIPT:
        add_script_source(options, text);
        return true;
    case OPTION_PATHS:
        options->paths = text;
        return true;
    case OPTION_SHADERS:
        options->shaders = text;
        return true;
    case OPTION_RANGE:
        return read_range(reader, id, text, &options->range);
    case OPTION_TRIM:
        return read_range(reader, id, text, &options->trim);
    case OPTION_SIMD:
        return read_simd(reader, text);
    case OPTION_GENERATE:
        if (!read_choice(reader, id, text, &index))
            return false;
        options->manual = (manual_format)index;
        return true;
    default:
        return read_numeric_option(reader, id, text);
    }
}

/* `text` is the value that came joined to the option, or NULL. */
static bool read_option(reader *reader, option_id id, const char *text)
{
    const option_row *row = &option_table[id];
    reader->options->given[id] = true;
    if (!row->label)
        return !text || set_error(reader->error, GEL_ERROR_ARGUMENT, "--%s takes no value", row->name);
    if (!text && reader->next == reader->end)
        return set_error(reader->error, GEL_ERROR_ARGUMENT, "--%s needs a value: %s", row->name, row->label);
    return read_value(reader, id, text ? text : *reader->next++);
}

/* Parses the name with `count` values after it. The shell has already unquoted a lone file name or text. */
static bool parse_words(const reader *reader, const char *name, char *const *words, size_t count, command *command)
{
    const argument *arguments = command_table[command_named(name)].arguments;
    argument_type type = arguments[0].type;
    bool text = (argument_names_a_file(type) || type == ARGUMENT_TEXT) && !arguments[1].type;
    char *line = NULL;
    size_t size = 0;
    FILE *out = or_exit(open_memstream(&line, &size));
    fputs(name, out);
    for (size_t i = 0; i < count; i++) {
        fputc(' ', out);
        if (text)
            print_text(out, words[i], !*words[i]);
        else
            fputs(words[i], out);
    }
    fclose(out);
    bool parsed = command_parse_option(or_exit(line), &reader->options->arena, command, reader->error);
    free(line);
    return parsed;
}

static bool is_numeric(const char *word)
{
    double numbers[3];
    return scan_numbers(&word, numbers, 1) || scan_numbers(&word, numbers, 2) || scan_numbers(&word, numbers, 3);
}

static bool is_switch(const char *word)
{
    return scan_word(&word, "on") || scan_word(&word, "off") || scan_word(&word, "toggle");
}

/* How many of the arguments to come might be a command's values. The first may be a file such as -a.obj. */
static size_t words_before_an_option(const reader *reader)
{
    char *const *word = reader->next;
    while (word < reader->end && (**word != '-' || is_numeric(*word) || (word == reader->next && (*word)[1] != '-')))
        word++;
    return (size_t)(word - reader->next);
}

/* Takes the fewest arguments that complete the command, and then any numbers and switches that fit, so that
 * `--collider mesh bowl 0,0,0 2` needs no quotes and a model may follow it. */
static bool read_words(reader *reader, const char *name, command *command)
{
    const command_row *row = &command_table[command_named(name)];
    size_t left = words_before_an_option(reader), min_words = 0;
    while (min_words <= left && !parse_words(reader, name, reader->next, min_words, command))
        min_words++;
    size_t max_words =
        min_words && min_words <= left ? min_words : left && (row->arguments[0].type || strchr(row->name, ' '));
    while (max_words && max_words < left && (is_numeric(reader->next[max_words]) || is_switch(reader->next[max_words])))
        max_words++;
    if (min_words > left) /* parse again, so that the error does not quote a model that follows */
        return parse_words(reader, name, reader->next, max_words, command);
    while (max_words > min_words && !parse_words(reader, name, reader->next, max_words, command))
        max_words--;
    reader->next += max_words;
    return parse_words(reader, name, reader->next - max_words, max_words, command);
}

static bool read_command(reader *reader, const char *name, char *joined)
{
    command command;
    if (!(joined ? parse_words(reader, name, &joined, 1, &command) : read_words(reader, name, &command)))
        return set_error(reader->error, GEL_ERROR_ARGUMENT, "--%s: %s", name, reader->error->message);
    command.all = command_has(&command, TRAIT_BODY);
    script_add(&reader->options->commands, &command, &command_line_origin, 0);
    return true;
}

static bool unknown_option(const reader *reader, const char *argument)
{
    const char *name = argument + strspn(argument, "-");
    nearest_word nearest = {.typed = name, .length = strcspn(name, "=")};
    for (option_id id = 0; id < OPTION_COUNT; id++)
        nearest_word_consider(&nearest, option_table[id].name);
    for (command_id id = COMMAND_NONE + 1; id < COMMAND_COUNT; id++)
        nearest_word_consider(&nearest, command_table[id].name);
    if (nearest.best)
        return set_error(reader->error, GEL_ERROR_ARGUMENT, "there is no option %s; did you mean --%.*s?", argument,
                         (int)strcspn(nearest.best, " "), nearest.best);
    return set_error(reader->error, GEL_ERROR_ARGUMENT, "there is no option %s; gelatin --help lists them", argument);
}

static option_id option_named(const char *name)
{
    option_id id = 0;
    while (id < OPTION_COUNT && strcasecmp(name, option_table[id].name) != 0)
        id++;
    return id;
}

static bool read_long(reader *reader, char *argument)
{
    size_t length = strcspn(argument + 2, "=");
    const char *name = arena_copy(&reader->options->arena, argument + 2, length);
    char *joined = argument[2 + length] ? argument + 2 + length + 1 : NULL;
    if (option_named(name) < OPTION_COUNT)
        return read_option(reader, option_named(name), joined);
    if (command_named(name) != COMMAND_NONE && scan_word_length(name) == length)
        return read_command(reader, name, joined);
    return unknown_option(reader, argument);
}

static bool read_short(reader *reader, const char *argument)
{
    bool is_long_name = option_named(argument + 1) < OPTION_COUNT || command_named(argument + 1) != COMMAND_NONE;
    for (option_id id = 0; id < OPTION_COUNT && !is_long_name; id++)
        if (option_table[id].letter == argument[1])
            return read_option(reader, id, argument[2] ? argument + 2 : NULL);
    return unknown_option(reader, argument);
}

static bool is_demo(const char *name)
{
    return asset_find(name, ".gel") && !path_is_file(name);
}

/* A script may stand where a model does, and so may a demo's name. */
static void read_operand(options *options, const char *argument)
{
    if ((text_ends_with(argument, ".gel") && !model_words(argument)) ||
        (is_demo(argument) && !asset_find(argument, ".obj")))
        add_script_source(options, argument);
    else
        string_list_add(&options->models, argument);
}

/* A bundled model that has a demo of the same name plays it, if it is to be run with no other model or script. */
static void stage_lone_model(options *options)
{
    bool staged = options->models.count == 1 && is_demo(options->models.items[0]) && !options->given[OPTION_INFO];
    for (size_t i = 0; i < options->outputs.count; i++)
        staged = staged && !text_ends_with(options->outputs.items[i], ".gelmesh");
    for (size_t i = 0; i < options->script_count; i++)
        staged = staged && (!options->scripts[i].path || is_standard_input(options->scripts[i].path));
    if (!staged)
        return;
    add_script_source(options, NULL);
    memmove(options->scripts + 1, options->scripts, (options->script_count - 1) * sizeof *options->scripts);
    options->scripts[0] = (script_source){.path = options->models.items[0]};
    options->models.count = 0;
}

static bool check_together(const options *options, gel_error *error)
{
    const bool *given = options->given;
    size_t stdin_readers = options->piped;
    for (size_t i = 0; i < options->models.count; i++)
        stdin_readers += is_standard_input(options->models.items[i]);
    if (stdin_readers > 1)
        return set_error(error, GEL_ERROR_ARGUMENT,
                         "standard input can hold one model or the commands, and - names it twice");
    if ((given[OPTION_HEADLESS] || given[OPTION_LIVE]) && given[OPTION_WINDOW])
        return set_error(error, GEL_ERROR_ARGUMENT, "--%s and --window cannot go together",
                         given[OPTION_LIVE] ? "live" : "headless");
    if (given[OPTION_JSON] && !given[OPTION_INFO])
        return set_error(error, GEL_ERROR_ARGUMENT, "--json goes with --info");
    return true;
}

bool options_parse(options *options, int count, char *const *arguments, gel_error *error)
{
    *options = (struct options){.range.last = OPEN_END, .trim.last = OPEN_END};
    reader reader = {options, arguments + (count > 0), arguments + count, error};
    bool operands_only = false;
    while (reader.next < reader.end) {
        char *argument = *reader.next++;
        if (operands_only || argument[0] != '-' || !argument[1])
            read_operand(options, argument);
        else if (strcmp(argument, "--") == 0)
            operands_only = true;
        else if (!(argument[1] == '-' ? read_long(&reader, argument) : read_short(&reader, argument)))
            return false;
    }
    stage_lone_model(options);
    options->piped = options->piped || options->given[OPTION_LIVE];
    return check_together(options, error);
}

void options_free(options *options)
{
    for (size_t i = 0; i < options->script_count; i++)
        script_free(&options->scripts[i].commands);
    free(options->scripts);
    free(options->models.items);
    free(options->outputs.items);
    script_free(&options->commands);
    arena_free(&options->arena);
}
