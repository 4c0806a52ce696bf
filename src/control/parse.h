/* Parses a line into a command, by the table's description of its arguments. */
#ifndef GELATIN_CONTROL_PARSE_H
#define GELATIN_CONTROL_PARSE_H

#include "control/command.h"

/* Reads "[@TIME] [all] NAME [VALUE ...] [# comment]". A line with no command gives COMMAND_NONE. */
bool command_parse(const char *line, arena *arena, command *command, gel_error *error);

/* The same for an option's name and values, in which a # is text like any other. */
bool command_parse_option(const char *words, arena *arena, command *command, gel_error *error);

/* The first command whose name starts with this word, or COMMAND_NONE. */
command_id command_named(const char *word);

#endif
