/* What the table tells a user about a command: its usage line, and the words that may come next. */
#ifndef GELATIN_CONTROL_USAGE_H
#define GELATIN_CONTROL_USAGE_H

#include "control/table.h"

#define USAGE_SIZE 160

/* As in "wind X,Y,Z|off|toggle". */
const char *command_usage(command_id id, char text[USAGE_SIZE]);

typedef void completion_fn(void *user, const char *word);

/* Calls `add` with each word that may follow `line`, which holds whole words only. Returns the type of argument that
 * comes next, so that the caller can add models or files. */
argument_type command_complete(const char *line, completion_fn *add, void *user);

#endif
