#include "mesh/text/words.h"

#include <string.h>

geli_span geli_trim(geli_span text)
{
    while (text.at < text.end && geli_is_blank(*text.at))
        text.at++;
    while (text.at < text.end && geli_is_blank(text.end[-1]))
        text.end--;
    return text;
}

/* The quote that closes one at `at`, or NULL. */
static const char *closing_quote(const char *at, const char *end)
{
    return at < end && (*at == '"' || *at == '\'') ? memchr(at + 1, *at, (size_t)(end - at - 1)) : NULL;
}

geli_span geli_unquote(geli_span text)
{
    const char *quote = closing_quote(text.at, text.end);
    return quote && quote + 1 == text.end ? (geli_span){text.at + 1, quote} : text;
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

geli_span geli_take_phrase(geli_span *text)
{
    geli_span word = geli_take_word(text);
    const char *quote = closing_quote(word.at, text->end);
    if (quote && quote >= word.end)
        text->at = word.end = quote + 1;
    return word;
}

/* The next hash that follows a blank outside quotes, or else the end. */
static const char *find_hash(const char *start, const char *end)
{
    for (const char *at = start; at < end; at++) {
        if (at > start && !geli_is_blank(at[-1]))
            continue;
        if (at > start && *at == '#')
            return at;
        const char *quote = closing_quote(at, end);
        at = quote ? quote : at;
    }
    return end;
}

geli_span geli_strip_comment(geli_span text)
{
    const char *hash = find_hash(text.at, text.end);
    geli_span before = geli_trim((geli_span){text.at, hash});
    if (geli_unquote(before).at != before.at)
        return before;
    while (text.end - hash >= 3 && (!geli_is_blank(hash[1]) || geli_is_digit(hash[2])))
        hash = find_hash(hash, text.end);
    if (text.end - hash == 2 && !geli_is_blank(hash[1]))
        hash = text.end;
    return geli_trim((geli_span){text.at, hash});
}

/* As in "Box #1 left" and "Box # 1", but not in "Box # 8 vertices". */
static bool is_number_sign(const char *hash, const char *end)
{
    geli_span rest = {hash + 1, end}, word = geli_take_word(&rest);
    return !geli_is_empty(word) && geli_is_digit(*word.at) &&
           (word.at == hash + 1 || geli_is_empty(geli_take_word(&rest)));
}

geli_span geli_strip_likely_comment(geli_span text)
{
    const char *hash = find_hash(text.at, text.end);
    while (hash < text.end && is_number_sign(hash, text.end))
        hash = find_hash(hash, text.end);
    return geli_trim((geli_span){text.at, hash});
}
