/* Splits a line into words, quoted phrases, names and comments, whatever the locale. */
#ifndef GELATIN_MESH_TEXT_WORDS_H
#define GELATIN_MESH_TEXT_WORDS_H

#include "mesh/core/span.h"

/* NUL and Ctrl-Z count, since old tools pad with them. */
static inline bool geli_is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\v' || c == '\f' || c == '\0' || c == '\x1a';
}

static inline bool geli_is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static inline bool geli_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* How much of a word a message shows, for "%.*s". */
static inline int geli_shown_length(geli_span text)
{
    return geli_length(text) < 40 ? (int)geli_length(text) : 40;
}

geli_span geli_trim(geli_span text);
geli_span geli_unquote(geli_span text);

/* Takes the next word off the text; it is empty at the end. */
geli_span geli_take_word(geli_span *text);

/* The same, but words in quotes come as one, quotes and all. */
geli_span geli_take_phrase(geli_span *text);

/* These ignore the text's case; `lower` is in lower case. */
bool geli_starts_with(geli_span text, const char *lower);
bool geli_is_word(geli_span text, const char *lower);

/* Strips what is certainly a comment after a name. The hash in "Paint #1" or "Paint #FF0000" starts none. */
geli_span geli_strip_comment(geli_span text);

/* Strips what is probably a comment: everything from a hash that starts a word, unless a number follows as in "Paint
 * #1". */
geli_span geli_strip_likely_comment(geli_span text);

#endif
