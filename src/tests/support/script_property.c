#include "tests/support/script_property.h"

#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "control/script.h"
#include "control/text/pins.h"

static const command_origin untrusted = {"any.gel", NULL, TRUST_SCRIPT};

static char *printed(const script *script)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = or_exit(open_memstream(&text, &size));
    for (size_t i = 0; i < script->count; i++) {
        command_print(out, &script->items[i].command, NULL);
        fputc('\n', out);
    }
    fclose(out);
    return or_exit(text);
}

static const char *check_error(const script *script, const gel_error *error)
{
    gel_error clean = *error;
    geli_make_printable(clean.message);
    if (script->count)
        return "a refused script left commands behind";
    if (strcmp(clean.message, error->message) != 0)
        return "a message holds control characters";
    return error->line && strncmp(error->message, "any.gel:", 8) == 0 ? NULL : "a message lacks its file and line";
}

static const char *check_command(const command *first, const command *again)
{
    if (command_has(first, TRAIT_WRITES))
        return "an untrusted script may write a file";
    if (first->id != again->id || first->frame != again->frame || first->all != again->all ||
        first->duration != again->duration || first->easing != again->easing ||
        memcmp(first->values, again->values, sizeof first->values) != 0 || !first->path != !again->path ||
        (first->path && strcmp(first->path, again->path) != 0))
        return "a command changed on being written and read again";
    argument_type given =
        first->values[0].form == VALUE_GIVEN ? command_table[first->id].arguments[0].type : ARGUMENT_NONE;
    if (given == ARGUMENT_TEXT && strcmp(first->text, again->text) != 0)
        return "a text changed on being written and read again";
    if (given == ARGUMENT_PINS && !pins_equal(first->pins, again->pins))
        return "a pin set changed on being written and read again";
    if (first->id == COMMAND_EXPECT_HASH && first->hash != again->hash)
        return "a hash changed on being written and read again";
    for (size_t i = 0; i < MAX_ARGUMENTS; i++) {
        const argument *argument = &command_table[first->id].arguments[i];
        for (size_t k = 0; first->values[i].form == VALUE_GIVEN && k < argument_width(argument); k++)
            if (!(first->values[i].numbers[k] >= argument->low && first->values[i].numbers[k] <= argument->high))
                return "a number is out of its range";
    }
    return first->id == COMMAND_BIND ? check_command(first->bound, again->bound) : NULL;
}

static const char *check_script(const script *first, arena *arena)
{
    script again = {0};
    gel_error error;
    char *text = arena_own(arena, printed(first));
    const char *broken = NULL;
    if (!script_read(&again, text, strlen(text), &untrusted, arena, &error) || again.count != first->count)
        broken = "a written script cannot be read";
    else if (strcmp(text, arena_own(arena, printed(&again))) != 0)
        broken = "a script is written differently the second time";
    for (size_t i = 0; !broken && i < first->count; i++)
        broken = check_command(&first->items[i].command, &again.items[i].command);
    script_free(&again);
    return broken;
}

const char *script_property_broken(const void *data, size_t size, bool *accepted)
{
    script script = {0};
    arena arena = {0};
    gel_error error;
    *accepted = script_read(&script, data, size, &untrusted, &arena, &error);
    const char *broken = *accepted ? check_script(&script, &arena) : check_error(&script, &error);
    script_free(&script);
    arena_free(&arena);
    return broken;
}
