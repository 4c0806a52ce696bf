/* Key bindings: the command that each key runs. */
#ifndef GELATIN_CONTROL_BINDINGS_H
#define GELATIN_CONTROL_BINDINGS_H

#include "control/command.h"
#include "control/text/keys.h"

/* A line of the help: keys that belong together, and the command of each. */
typedef struct key_row {
    const char *keys; /* separated by spaces; NULL makes the text a heading */
    const char *text;
    const char *commands[4]; /* the last one serves any further keys; the mouse has none */
} key_row;

extern const key_row key_table[];
extern const size_t key_table_count;

typedef struct binding {
    int key;
    command command;
    const key_row *row; /* NULL if the user bound it */
} binding;

typedef struct bindings {
    binding *items;
    size_t count;
} bindings;

bindings bindings_defaults(arena *arena);
void bindings_free(bindings *bindings);

/* A NULL command unbinds. */
void bindings_set(bindings *bindings, int key, const command *command);

/* Shift is ignored unless the shifted key has a binding of its own. NULL if the key does nothing. */
const binding *bindings_find(const bindings *bindings, keystroke stroke);

#endif
