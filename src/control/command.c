/* Writes commands as text, and finds the files that they name. */
#include "control/command.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "control/text/keys.h"
#include "control/text/pins.h"
#include "control/text/scan.h"
#include "util/path.h"

const char *const easing_names[] = {"smooth", "linear", "in", "out", NULL};

/* Adding zero turns -0 into 0, which is how it would be read back. */
value value_rounded(double x, double y, double z)
{
    return value_of(round(x * 1e5) / 1e5 + 0.0, round(y * 1e5) / 1e5 + 0.0, round(z * 1e5) / 1e5 + 0.0);
}

bool value_index(const value *number, uint32_t count, const char *thing, const char *owner, uint32_t *index,
                 gel_error *error)
{
    if (number->numbers[0] > count)
        return set_error(error, GEL_ERROR_ARGUMENT, "there is no %s %.0f; %s has %u", thing, number->numbers[0], owner,
                         count);
    *index = (uint32_t)number->numbers[0] - 1;
    return true;
}

/* A file with the name of one of the argument's words must be quoted. */
static bool reads_as_word(const argument *argument, const char *path)
{
    for (size_t i = 0; argument->words && argument->words[i]; i++)
        if (strcasecmp(path, argument->words[i]) == 0)
            return true;
    return false;
}

static void print_path(FILE *out, const command *command, const char *script)
{
    const char *path = command->model ? command->model->path : command->path;
    if (!script || !path || path[0] != '/') {
        path = command->path;
        print_text(out, path, reads_as_word(&command_table[command->id].arguments[0], path));
        return;
    }
    char *relative = path_between(script, path);
    char plain[FILE_PATH_SIZE + 2]; /* which cannot be read as words, or as the home folder */
    snprintf(plain, sizeof plain, "%s%s", model_words(relative) || relative[0] == '~' ? "./" : "", relative);
    print_text(out, plain, !strchr(plain, '.'));
    free(relative);
}

static void print_value(FILE *out, const command *command, size_t index, const char *script)
{
    const argument *argument = &command_table[command->id].arguments[index];
    const value *value = &command->values[index];
    char text[NUMBER_SIZE + KEY_NAME_SIZE];
    if (value->form != VALUE_GIVEN) {
        fputs(value->form == VALUE_WORD ? argument->words[value->word] : argument->cycle, out);
    } else if (argument_names_a_file(argument->type)) {
        print_path(out, command, script);
    } else if (argument->type == ARGUMENT_TEXT) {
        print_text(out, command->text, true);
    } else if (argument->type == ARGUMENT_PINS) {
        char *pins = pins_text(command->pins);
        fputs(pins, out);
        free(pins);
    } else if (argument->type == ARGUMENT_HASH) {
        fprintf(out, "%016" PRIx64, command->hash);
    } else if (argument->type == ARGUMENT_KEY) {
        fputs(key_name(value->word, text), out);
    } else if (argument->type == ARGUMENT_COMMAND) {
        command_print(out, command->bound, script);
    } else {
        for (size_t i = 0; i < argument_width(argument); i++)
            fprintf(out, "%s%s", i ? "," : "", number_text(value->numbers[i], text));
    }
}

static void print_timing(FILE *out, const command *command)
{
    fprintf(out, "@%" PRId64, command->frame);
    if (command->duration)
        fprintf(out, "..%" PRId64, command->frame + command->duration);
    if (command->easing != EASING_SMOOTH)
        fprintf(out, ":%s", easing_names[command->easing]);
    fputc(' ', out);
}

void command_print(FILE *out, const command *command, const char *script)
{
    if (command->frame != UNTIMED)
        print_timing(out, command);
    fprintf(out, "%s%s", command->all ? "all " : "", command_table[command->id].name);
    for (size_t i = 0; i < MAX_ARGUMENTS && command->values[i].form != VALUE_ABSENT; i++) {
        fputc(' ', out);
        print_value(out, command, i, script);
    }
}

const char *command_text(const command *command, char text[COMMAND_TEXT_SIZE])
{
    memset(text, 0, COMMAND_TEXT_SIZE);
    FILE *out = or_exit(fmemopen(text, COMMAND_TEXT_SIZE - 1, "w"));
    command_print(out, command, NULL);
    fclose(out);
    geli_make_printable(text);
    return text;
}

bool command_resolve_files(command *command, const file_resolver *resolver, const char *folder, gel_error *error)
{
    if (command->id == COMMAND_BIND)
        return command_resolve_files(command->bound, resolver, folder, error);
    if (!command->path || command->resolved)
        return true;
    const char *found = NULL;
    if (command->id == COMMAND_TEXTURE)
        found = resolver->image(resolver->user, command->path, folder, error);
    else if (command->id == COMMAND_ENVIRONMENT)
        found = resolver->panorama(resolver->user, command->path, folder, error);
    else if (command->id == COMMAND_FONT)
        found = resolver->font(resolver->user, command->path, folder, error);
    else
        command->model = resolver->model(resolver->user, command->path, folder, error);
    command->path = found ? found : command->path;
    command->resolved = found || command->model;
    return command->resolved;
}
