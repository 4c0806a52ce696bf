/* Words and names in model files, whatever their encoding and the locale. */
#ifndef GELATIN_MESH_TEXT_TEXT_H
#define GELATIN_MESH_TEXT_TEXT_H

#include "mesh/job.h"

enum {
    GELI_LONGEST_NAME = 4096, /* bytes; the rest of a longer name is ignored */
    GELI_NAME_SIZE = 2 * GELI_LONGEST_NAME + 1
};

typedef struct geli_span {
    const char *at, *end;
} geli_span;

static inline size_t geli_length(geli_span text)
{
    return (size_t)(text.end - text.at);
}

static inline bool geli_is_empty(geli_span text)
{
    return text.at == text.end;
}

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
static inline int geli_shown(geli_span text)
{
    return geli_length(text) < 40 ? (int)geli_length(text) : 40;
}

geli_span geli_span_of(const char *text);
geli_span geli_trim(geli_span text);
geli_span geli_unquote(geli_span text);

/* Takes the next word off the text; it is empty at the end. */
geli_span geli_take_word(geli_span *text);

/* The same, but words in quotes come as one, quotes and all. */
geli_span geli_take_phrase(geli_span *text);

/* These ignore the text's case; `lower` is in lower case. */
bool geli_starts_with(geli_span text, const char *lower);
bool geli_is_word(geli_span text, const char *lower);

/* A name without what is surely a comment after it. The hash in "Paint #1" or "Paint #FF0000" starts none. */
geli_span geli_name_part(geli_span text);

/* Also without what is likely one: all from a hash that starts a word, unless a number follows as in "Paint #1". */
geli_span geli_without_remark(geli_span text);

/* Each writes terminated UTF-8, reading any byte that is not UTF-8 as Windows-1252. geli_printable turns control
 * characters into '?'. geli_fold gives a key that ignores case and accents, and takes a space for an underscore. */
void geli_utf8(char *out, size_t size, geli_span text);
void geli_printable(char *out, size_t size, geli_span text);
void geli_fold(char *out, size_t size, geli_span text);

char *geli_scratch_text(geli_job *job, geli_span text);
const char *geli_keep_text(geli_job *job, const char *text);
const char *geli_keep_printable(geli_job *job, const char *text);

#endif
