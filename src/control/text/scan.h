/* A scanner for the words and numbers of a command. Each reader skips blanks, and moves the cursor only if it succeeds.
 */
#ifndef GELATIN_CONTROL_TEXT_SCAN_H
#define GELATIN_CONTROL_TEXT_SCAN_H

#include <stdio.h>

#include "util/arena.h"
#include "util/memory.h"
#include "util/text.h"

#define NUMBER_SIZE 32

const char *scan_blanks(const char *at);

/* At the end of the line, or at a comment. */
bool scan_ended(const char *at);

/* The length of the word that starts exactly here. */
size_t scan_word_length(const char *at);

/* Takes `word`, ignoring case and accepting _ for -. */
bool scan_word(const char **at, const char *word);

/* Takes `count` finite decimal numbers, separated by commas or blanks and perhaps in brackets. */
bool scan_numbers(const char **at, double *numbers, size_t count);

/* Takes text between quotes, in which a doubled quote stands for one. Unquoted text runs up to a comment, or until
 * `stop`, which may be NULL, returns true. NULL if there is no text, or a quote is not closed. */
const char *scan_text(const char **at, arena *arena, bool (*stop)(const char *rest));

/* Takes all the text up to a comment, which may be none. Quotes are part of it, unless they enclose the whole. */
char *scan_rest(const char **at, arena *arena);

/* Writes text as scan_text reads it, in quotes if asked or needed. */
void print_text(FILE *out, const char *text, bool quoted);

/* The shortest text that reads back as the same number. */
const char *number_text(double number, char text[NUMBER_SIZE]);

#endif
