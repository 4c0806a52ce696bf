/* The program never calls setlocale, so strtod and printf always use a decimal point. */
#include "control/text/scan.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

#define MINUS_SIGN "\xe2\x88\x92"
#define EN_DASH "\xe2\x80\x93"

static bool take(const char **at, const char *text)
{
    size_t length = strlen(text);
    bool matches = strncmp(*at, text, length) == 0;
    *at += matches ? length : 0;
    return matches;
}

/* Text pasted from a web page brings no-break and zero-width spaces, and joined files bring byte order marks. */
const char *scan_blanks(const char *at)
{
    for (;;)
        if (isspace((unsigned char)*at))
            at++;
        else if ((unsigned char)*at < 0x80 || !(take(&at, "\xc2\xa0") || take(&at, "\xe2\x80\xaf") ||
                                                take(&at, "\xe2\x80\x8b") || take(&at, "\xef\xbb\xbf")))
            return at;
}

bool scan_ended(const char *at, unsigned ends)
{
    double numbers[3];
    at = scan_blanks(at);
    if (*at == 0 || (*at == '#' && (ends & END_AT_COMMENT)))
        return true;
    if (ends & END_AT_POINT)
        return scan_numbers(&at, numbers, 3);
    return (ends & END_AT_LAST_NUMBER) && scan_numbers(&at, numbers, 1) && scan_ended(at, ends & END_AT_COMMENT);
}

static bool word_ends(const char *at)
{
    return *at == 0 || *at == '#' || scan_blanks(at) != at;
}

size_t scan_word_length(const char *at)
{
    size_t length = 0;
    while (!word_ends(at + length))
        length++;
    return length;
}

bool scan_word(const char **at, const char *word)
{
    const char *next = scan_blanks(*at);
    for (; *word && *word != ' '; word++, next++)
        if (tolower((unsigned char)*next) != *word && !(*next == '_' && *word == '-'))
            return false;
    if (!word_ends(next) || (*word && !scan_word(&next, word + 1)))
        return false;
    *at = next;
    return true;
}

static bool scan_number(const char **at, double *number)
{
    const char *start = scan_blanks(*at);
    bool negative = take(&start, "-") || take(&start, MINUS_SIGN) || take(&start, EN_DASH);
    if (!negative)
        take(&start, "+");
    if (!isdigit((unsigned char)*start) && *start != '.')
        return false;
    char *end = NULL;
    double magnitude = strtod(start, &end);
    if (end == start || !isfinite(magnitude) || tolower((unsigned char)start[1]) == 'x')
        return false;
    *number = negative ? 0 - magnitude : magnitude;
    *at = end;
    return true;
}

bool scan_numbers(const char **at, double *numbers, size_t count)
{
    const char *next = scan_blanks(*at);
    const char *close = take(&next, "(") ? ")" : take(&next, "[") ? "]" : "";
    for (size_t i = 0; i < count; i++) {
        const char *after = scan_blanks(next);
        if (i > 0 && !take(&after, ",") && after == next)
            return false;
        next = after;
        if (!scan_number(&next, &numbers[i]))
            return false;
    }
    if (*close)
        next = scan_blanks(next);
    if (!take(&next, close) || !word_ends(next))
        return false;
    *at = next;
    return true;
}

/* Takes \xHH and the quote that opens the text again. It lies outside the quotes, since a path may hold backslashes. */
static bool take_byte(const char **at, char *byte)
{
    const char *next = *at;
    if (!take(&next, "\\x") || !isxdigit((unsigned char)next[0]) || !isxdigit((unsigned char)next[1]) || next[2] != '"')
        return false;
    *byte = (char)strtol(next, NULL, 16);
    *at = *byte ? next + 3 : *at;
    return *byte != 0;
}

/* NULL if the quote is not closed. */
static char *scan_quoted(const char **at, const char *next, const char *close, arena *arena)
{
    char *text = arena_copy(arena, next, strlen(next)), *out = text;
    while (*next) {
        if (!take(&next, close)) {
            *out++ = *next++;
        } else if (take(&next, close)) {
            out = mempcpy(out, close, strlen(close));
        } else if (*close == '"' && take_byte(&next, out)) {
            out++;
        } else {
            *out = 0;
            *at = next;
            return text;
        }
    }
    return NULL;
}

static const char *const quotes[][2] = {{"\"", "\""}, {"'", "'"}, {"\xe2\x80\x9c", "\xe2\x80\x9d"}};

/* Takes an opening quote, and gives the one that closes it, or NULL. */
static const char *take_quote(const char **at)
{
    for (size_t i = 0; i < COUNT_OF(quotes); i++)
        if (take(at, quotes[i][0]))
            return quotes[i][1];
    return NULL;
}

bool scan_is_after_quote(const char *start, const char *at)
{
    for (size_t i = 0; i < COUNT_OF(quotes); i++) {
        size_t length = strlen(quotes[i][1]);
        if ((size_t)(at - start) >= length && memcmp(at - length, quotes[i][1], length) == 0)
            return true;
    }
    return false;
}

static char *scan_unquoted(const char **at, arena *arena, unsigned ends)
{
    const char *start = scan_blanks(*at), *end = start;
    while (!scan_ended(end, end > start ? ends : ends & END_AT_COMMENT))
        for (end = scan_blanks(end); *end && scan_blanks(end) == end;)
            end++;
    *at = end;
    return arena_copy(arena, start, (size_t)(end - start));
}

const char *scan_text(const char **at, arena *arena, unsigned ends)
{
    const char *next = scan_blanks(*at), *close = take_quote(&next);
    const char *text = close ? scan_quoted(at, next, close, arena) : scan_unquoted(at, arena, ends);
    return text && *text ? text : NULL;
}

char *scan_rest(const char **at, arena *arena, unsigned ends)
{
    const char *next = scan_blanks(*at), *close = take_quote(&next);
    char *quoted = close ? scan_quoted(&next, next, close, arena) : NULL;
    if (!quoted || !scan_ended(next, ends))
        return scan_unquoted(at, arena, ends);
    *at = next;
    return quoted;
}

void print_text(FILE *out, const char *text, bool quoted)
{
    for (const char *at = text; *at; at++)
        quoted = quoted || !(isalnum((unsigned char)*at) || strchr("._-/+", *at));
    fputs(quoted ? "\"" : "", out);
    while (*text) {
        uint32_t code = 0;
        size_t length = geli_utf8_decode(text, SIZE_MAX, &code);
        if (length == 0 || !geli_is_printable(code)) {
            fprintf(out, "\"\\x%02x\"", (unsigned char)*text++);
            continue;
        }
        fprintf(out, "%.*s%s", (int)length, text, code == '"' ? "\"" : "");
        text += length;
    }
    fputs(quoted ? "\"" : "", out);
}

const char *number_text(double number, char text[NUMBER_SIZE])
{
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, NUMBER_SIZE, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    return text;
}
