#include "mesh/text/source_lines.h"

#include "mesh/text/words.h"

#include <string.h>

enum {
    MAX_LINE_LENGTH = 256 << 20
};

static void check_line_length(const geli_source *source, size_t length)
{
    if (length >= MAX_LINE_LENGTH)
        geli_job_fail(source->job, GEL_ERROR_LIMIT, (geli_location){source->location.file, source->location.line + 1},
                      "the line is longer than the limit of %d MB", MAX_LINE_LENGTH >> 20);
}

static bool take_physical_line(geli_source *source, geli_span *line)
{
    while (source->at >= source->lines_end && geli_source_refill(source))
        if (source->at == source->lines_end)
            check_line_length(source, (size_t)(source->end - source->at));
    const char *at = source->at;
    while (at < source->end && !geli_is_line_end(*at))
        at++;
    *line = (geli_span){source->at, at};
    source->line_ended = at < source->end;
    if (!source->line_ended && at == source->at)
        return false;
    source->at = at + source->line_ended + (at[0] == '\r' && at[1] == '\n');
    source->location.line += source->location.line < UINT32_MAX;
    /* Files that were joined together have byte-order marks further down too. */
    while (geli_starts_with(*line, "\xef\xbb\xbf"))
        line->at += 3;
    return true;
}

/* Removes the backslash that continues a line, and any comment after it. A backslash within a comment, or directly
 * before a hash, is part of a Windows path and continues nothing. */
static bool is_continued(geli_span *line)
{
    const char *hash = memchr(line->at, '#', geli_length(*line));
    geli_span text = geli_trim((geli_span){line->at, hash ? hash : line->end});
    if (geli_is_empty(text) || text.end[-1] != '\\' || text.end == hash)
        return false;
    line->end = text.end - 1;
    return true;
}

static void join(geli_source *source, geli_span line)
{
    check_line_length(source, source->joined.count + geli_length(line));
    GELI_RESERVE(source->job, source->joined, geli_length(line) + 1);
    memcpy(source->joined.items + source->joined.count, line.at, geli_length(line));
    source->joined.count += (uint32_t)geli_length(line);
    source->joined.items[source->joined.count++] = ' ';
}

static bool starts_statement(geli_span line)
{
    static const char *const keywords[] = {"v",      "vt",     "vn", "f",  "l",  "p",  "o", "g",  "s",     "usemtl",
                                           "mtllib", "newmtl", "kd", "ka", "ks", "ns", "d", "tr", "map_kd"};
    geli_span word = geli_take_word(&line);
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        if (geli_is_word(word, keywords[i]))
            return true;
    return false;
}

/* Replaces `line`, whose backslash has been removed, with the next line. A backslash that touches a word may be part of
 * it, as in a Windows folder or a Shift JIS name; then a next line that starts a statement is put back. */
static bool take_continuation(geli_source *source, geli_span *line)
{
    bool may_be_name = !geli_is_empty(*line) && !geli_is_blank(line->end[-1]), ends_in_cr = source->at[-1] == '\r';
    if (!take_physical_line(source, line))
        return false;
    /* A CRLF that has been converted once too often is CR CR LF. */
    if (ends_in_cr && line->at[0] == '\r' && line->at[1] == '\n' && !take_physical_line(source, line))
        return false;
    if (!may_be_name || !starts_statement(*line))
        return true;
    source->at = line->at;
    source->location.line--;
    source->line_ended = true;
    return false;
}

bool geli_take_line(geli_source *source, geli_span *line, geli_location *location)
{
    if (!take_physical_line(source, line))
        return false;
    *location = source->location;
    if (!is_continued(line))
        return true;
    source->joined.count = 0;
    join(source, *line);
    for (bool more = true; more && take_continuation(source, line);) {
        more = is_continued(line);
        join(source, *line);
    }
    *line = (geli_span){source->joined.items, source->joined.items + source->joined.count - 1};
    return true;
}
