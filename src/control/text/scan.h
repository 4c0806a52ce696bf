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

/* What may end a value that has no quotes, before the end of the line does. */
typedef enum value_end {
    END_AT_COMMENT = 1,
    END_AT_POINT = 2,
    END_AT_LAST_NUMBER = 4
} value_end;

/* At the end of the line, or at one of `ends`. */
bool scan_ended(const char *at, unsigned ends);

/* The length of the word that starts exactly here. */
size_t scan_word_length(const char *at);

/* Takes `word`, ignoring case and accepting _ for -. */
bool scan_word(const char **at, const char *word);

/* Takes `count` finite decimal numbers, separated by commas or blanks and perhaps in brackets. */
bool scan_numbers(const char **at, double *numbers, size_t count);

/* Takes text between quotes, in which a doubled quote stands for one, and "\x0a" for that byte. Unquoted text has at
 * least a word, and runs up to one of `ends`. NULL if there is no text, or a quote is not closed. */
const char *scan_text(const char **at, arena *arena, unsigned ends);

/* The same, but there may be no text, and quotes are part of it unless they enclose the whole. */
char *scan_rest(const char **at, arena *arena, unsigned ends);

/* Whether the text that was read up to here ended with a quote. */
bool scan_is_after_quote(const char *start, const char *at);

/* Writes any bytes as printable text that scan_text reads back, in quotes if asked or needed. */
void print_text(FILE *out, const char *text, bool quoted);

/* The shortest text that reads back as the same number. */
const char *number_text(double number, char text[NUMBER_SIZE]);

#endif
