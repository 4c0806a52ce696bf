#include "control/usage.h"

#include <stdio.h>
#include <string.h>

#include "control/text/pins.h"
#include "control/text/scan.h"

const char *command_usage(command_id id, char text[USAGE_SIZE])
{
    const command_row *row = &command_table[id];
    const char *const *alone = row->arguments[1].type ? row->arguments[0].words : NULL; /* stands for every value */
    snprintf(text, USAGE_SIZE, "%s", row->name);
    for (const argument *each = row->arguments; each < row->arguments + MAX_ARGUMENTS && each->type; each++) {
        text_append(text, USAGE_SIZE, " %s%s", each->optional ? "[" : "", each->label ? each->label : "");
        for (size_t i = 0; !alone && each->words && each->words[i]; i++)
            text_append(text, USAGE_SIZE, "%s%s", i || each->label ? "|" : "", each->words[i]);
        if (each->cycle)
            text_append(text, USAGE_SIZE, "|%s", each->cycle);
        text_append(text, USAGE_SIZE, "%s", each->optional ? "]" : "");
    }
    if (alone)
        text_append(text, USAGE_SIZE, "|%s", alone[0]);
    return text;
}

/* Adds the first word of each name once, or the second words that follow the one word in `line`. */
static void complete_names(const char *line, completion_fn *add, void *user)
{
    char last[USAGE_SIZE] = "";
    for (command_id id = COMMAND_NONE + 1; id < COMMAND_COUNT; id++) {
        const char *name = command_table[id].name, *space = strchr(name, ' '), *at = line;
        char first[USAGE_SIZE];
        snprintf(first, sizeof first, "%.*s", (int)strcspn(name, " "), name);
        if (scan_ended(line, END_AT_COMMENT) && strcmp(first, last) != 0)
            add(user, first);
        else if (space && scan_word(&at, first) && scan_ended(at, END_AT_COMMENT))
            add(user, space + 1);
        memcpy(last, first, sizeof last);
    }
}

static void complete_values(const argument *next, completion_fn *add, void *user)
{
    bool pins = next->type == ARGUMENT_PINS;
    for (size_t i = 0; pins && pin_set_names[i]; i++)
        add(user, pin_set_names[i]);
    for (size_t i = 0; next->words && next->words[i]; i++)
        if (!pins || strcmp(next->words[i], "none") != 0) /* which is a set too */
            add(user, next->words[i]);
    if (next->cycle)
        add(user, next->cycle);
}

argument_type command_complete(const char *line, completion_fn *add, void *user)
{
    line = scan_blanks(line);
    if (*line == '@')
        line += scan_word_length(line);
    scan_word(&line, "all");
    complete_names(line, add, user);
    command_id id = scan_command_name(&line);
    for (size_t i = 0; i < MAX_ARGUMENTS; i++) {
        const argument *next = &command_table[id].arguments[i];
        if (next->type == ARGUMENT_COMMAND)
            return command_complete(line, add, user);
        if (scan_ended(line, END_AT_COMMENT)) {
            complete_values(next, add, user);
            return next->type;
        }
        line = scan_blanks(line);
        line += scan_word_length(line);
    }
    return ARGUMENT_NONE;
}
