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

static uint32_t take_character(geli_span *text)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint32_t lead = (unsigned char)*text->at++;
    size_t more = (size_t)(lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
    if (more == 0 || lead >= 0xf8 || geli_length(*text) < more)
        return lead;
    uint32_t code = lead & (0x3fu >> more);
    for (size_t i = 0; i < more; i++) {
        uint32_t byte = (unsigned char)text->at[i];
        if ((byte & 0xc0) != 0x80)
            return lead;
        code = code << 6 | (byte & 0x3f);
    }
    if (code < least[more] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
        return lead;
    text->at += more;
    return code;
}

char *geli_put_character(char *out, uint32_t code)
{
    static const uint32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    uint32_t more = (uint32_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[more] | code >> 6 * more);
    while (more--)
        *out++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    return out;
}

static uint32_t unchanged(uint32_t code)
{
    return code;
}

static uint32_t printable(uint32_t code)
{
    bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code < ' ' || (code >= 0x7f && code < 0xa0) || reorders ? '?' : code;
}

static uint32_t folded(uint32_t code)
{
    /* The plain letters of U+00E0 to U+00FF; a dot marks those that have none. */
    static const char plain[] = "aaaaaa.ceeeeiiii.nooooo..uuuuy.y";
    bool capital = (code >= 'A' && code <= 'Z') || (code >= 0xc0 && code < 0xdf && code != 0xd7) ||
                   (code >= 0x391 && code <= 0x3a9) || (code >= 0x410 && code <= 0x42f);
    if (capital)
        code += 0x20;
    if (code >= 0xe0 && code <= 0xff && plain[code - 0xe0] != '.')
        return (uint32_t)plain[code - 0xe0];
    if (code >= 0x300 && code < 0x370) /* combining accents, which macOS puts in file names */
        return 0;
    return code == ' ' ? '_' : code;
}

static void convert(char *out, size_t size, geli_span text, uint32_t (*change)(uint32_t))
{
    for (const char *end = out + size; text.at < text.end && end - out > 4;) {
        uint32_t code = change(take_character(&text));
        if (code)
            out = geli_put_character(out, code);
    }
    *out = '\0';
}

void geli_utf8(char *out, size_t size, geli_span text)
{
    if (geli_length(text) > GELI_LONGEST_NAME)
        text.end = text.at + GELI_LONGEST_NAME;
    convert(out, size, text, unchanged);
}

void geli_printable(char *out, size_t size, geli_span text)
{
    convert(out, size, text, printable);
}

void geli_fold(char *out, size_t size, geli_span text)
{
    convert(out, size, text, folded);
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

typedef struct name_key {
    const geli_names *names;
    const char *name;
} name_key;

static bool name_matches(const void *key, uint32_t item)
{
    const name_key *wanted = key;
    return strcmp(wanted->names->list.items[item], wanted->name) == 0;
}

static uint32_t *name_link(const geli_names *names, const char *name)
{
    uint64_t hash = 0;
    for (const char *c = name; *c; c++)
        hash = geli_hash(hash, (unsigned char)*c);
    name_key key = {names, name};
    return geli_chains_find(&names->chains, geli_hash_slot(hash, names->chains.home_count), hash, name_matches, &key);
}

uint32_t geli_name_find(const geli_names *names, const char *name)
{
    return names->list.count ? *name_link(names, name) : GEL_NONE;
}

static void make_room(geli_job *job, geli_names *names)
{
    GELI_RESERVE(job, names->list, 1);
    geli_chains_drop(job, &names->chains);
    names->chains = geli_chains_make(job, names->list.capacity, names->list.capacity);
    for (uint32_t i = 0; i < names->list.count; i++)
        geli_chains_add(&names->chains, name_link(names, names->list.items[i]), i);
}

uint32_t geli_name_add(geli_job *job, geli_names *names, geli_span name)
{
    char text[GELI_NAME_SIZE];
    geli_utf8(text, sizeof text, name);
    if (names->list.count == names->list.capacity)
        make_room(job, names);
    uint32_t *link = name_link(names, text);
    if (*link == GEL_NONE) {
        names->list.items[names->list.count] = geli_scratch_text(job, geli_span_of(text));
        geli_chains_add(&names->chains, link, names->list.count++);
    }
    return *link;
}
