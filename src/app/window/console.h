/* The line editor behind `:`, with history and completion. */
#ifndef GELATIN_APP_WINDOW_CONSOLE_H
#define GELATIN_APP_WINDOW_CONSOLE_H

#include "app/run/run.h"

#define CONSOLE_LINE_SIZE 1024

/* A zeroed one is ready. */
typedef struct console {
    char line[CONSOLE_LINE_SIZE];
    size_t cursor;                 /* in bytes */
    char draft[CONSOLE_LINE_SIZE]; /* the new line, while an old one is shown */
    string_list history;
    size_t history_index; /* how many lines ago the one shown was typed */
    string_list completions;
    arena arena; /* owns the completions */
} console;

void console_free(console *console);

/* Inserts UTF-8 at the cursor. */
void console_type(console *console, const char *text);

/* Any other key, as in keys.h. Enter runs the line. */
void console_key(console *console, run *run, int key);

#endif
