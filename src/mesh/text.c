#include "mesh/text.h"

#include <string.h>

geli_span geli_span_of(const char *text)
{
    return (geli_span){text, text + strlen(text)};
}

geli_span geli_trim(geli_span text)
{
    while (text.at < text.end && geli_is_blank(*text.at))
        text.at++;
    while (text.at < text.end && geli_is_blank(text.end[-1]))
        text.end--;
    return text;
}

geli_span geli_unquote(geli_span text)
{
    if (geli_length(text) >= 2 && (*text.at == '"' || *text.at == '\'') &&
        memchr(text.at + 1, *text.at, geli_length(text) - 1) == text.end - 1)
        return (geli_span){text.at + 1, text.end - 1};
    return text;
}

/* A no-break space, as left by a word processor or a web page, separates words too. */
static size_t gap_length(const char *at, const char *end)
{
    if (geli_is_blank(*at))
        return 1;
    return *at == '\xc2' && end - at >= 2 && at[1] == '\xa0' ? 2 : 0;
}

geli_span geli_take_word(geli_span *text)
{
    while (text->at < text->end && gap_length(text->at, text->end))
        text->at += gap_length(text->at, text->end);
    const char *start = text->at;
    while (text->at < text->end && !gap_length(text->at, text->end))
        text->at++;
    return (geli_span){start, text->at};
}

bool geli_starts_with(geli_span text, const char *lower)
{
    for (; *lower; lower++, text.at++)
        if (text.at == text.end || (*text.at >= 'A' && *text.at <= 'Z' ? *text.at - 'A' + 'a' : *text.at) != *lower)
            return false;
    return true;
}

bool geli_is_word(geli_span text, const char *lower)
{
    return geli_starts_with(text, lower) && geli_length(text) == strlen(lower);
}

static const char *find_hash(const char *at, const char *end)
{
    for (; end - at >= 2; at++)
        if (geli_is_blank(at[0]) && at[1] == '#')
            return at + 1;
    return end;
}

geli_span geli_name_part(geli_span text)
{
    const char *hash = find_hash(text.at, text.end);
    while (text.end - hash >= 3 && (!geli_is_blank(hash[1]) || geli_is_digit(hash[2])))
        hash = find_hash(hash, text.end);
    if (text.end - hash == 2 && !geli_is_blank(hash[1]))
        hash = text.end;
    return geli_trim((geli_span){text.at, hash});
}

geli_span geli_before_hash(geli_span text)
{
    const char *hash = find_hash(text.at, text.end);
    while (text.end - hash >= 2 && (geli_is_digit(hash[1]) || geli_is_blank(hash[1])))
        hash = find_hash(hash, text.end);
    return geli_trim((geli_span){text.at, hash});
}

char *geli_scratch_text(geli_job *job, geli_span text)
{
    char *copy = memcpy(geli_scratch(job, geli_length(text) + 1, 1), text.at, geli_length(text));
    copy[geli_length(text)] = '\0';
    return copy;
}

const char *geli_keep_text(geli_job *job, const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(geli_kept(job, size, 1), text, size);
}

const char *geli_keep_printable(geli_job *job, const char *text)
{
    char clean[GELI_NAME_SIZE];
    geli_printable(clean, sizeof clean, geli_span_of(text));
    return geli_keep_text(job, clean);
}
