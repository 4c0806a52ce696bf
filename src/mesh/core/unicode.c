#include "mesh/core/unicode.h"

#include "base/utf8.h"

/* Windows-1252: Latin-1, but with letters and signs in place of most of its upper control characters. */
static uint32_t from_byte(uint32_t byte)
{
    static const uint16_t codes[32] = {0x20ac, 0x81,   0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021,
                                       0x2c6,  0x2030, 0x160,  0x2039, 0x152,  0x8d,   0x17d,  0x8f,
                                       0x90,   0x2018, 0x2019, 0x201c, 0x201d, 0x2022, 0x2013, 0x2014,
                                       0x2dc,  0x2122, 0x161,  0x203a, 0x153,  0x9d,   0x17e,  0x178};
    return byte >= 0x80 && byte < 0xa0 ? codes[byte - 0x80] : byte;
}

static uint32_t take_character(geli_span *text)
{
    uint32_t code = 0;
    size_t length = geli_utf8_decode(text->at, geli_length(*text), &code);
    if (length == 0)
        return from_byte((unsigned char)*text->at++);
    text->at += length;
    return code;
}

static uint32_t unchanged(uint32_t code)
{
    return code;
}

static uint32_t printable(uint32_t code)
{
    return geli_is_printable(code) ? code : '?';
}

/* For the Latin-1, Greek and Cyrillic alphabets. */
static uint32_t lower_case(uint32_t code)
{
    if (code >= 0x400 && code < 0x410)
        return code + 0x50;
    bool capital = (code >= 'A' && code <= 'Z') || (code >= 0xc0 && code < 0xdf && code != 0xd7) ||
                   (code >= 0x391 && code <= 0x3a9) || (code >= 0x410 && code <= 0x42f);
    return capital ? code + 0x20 : code;
}

static uint32_t folded(uint32_t code)
{
    /* The unaccented letters of U+00E0 to U+017F; a dot marks those that have none. */
    static const char unaccented[] = "aaaaaa.ceeeeiiii.nooooo..uuuuy.y"
                                     "aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiii..jjkk.lllllll"
                                     "lllnnnnnn...oooooo..rrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzz.";
    code = lower_case(code);
    if (code >= 0xe0 && code < 0x180 && unaccented[code - 0xe0] != '.')
        return (uint32_t)unaccented[code - 0xe0];
    if (code >= 0x100 && code < 0x180) /* each capital that is left precedes its small letter */
        return code | 1;
    if (code >= 0x300 && code < 0x370) /* combining accents, which macOS puts in file names */
        return 0;
    if (code == 0x439 || code == 0x451) /* the Russian letters that macOS also decomposes */
        return code == 0x439 ? 0x438 : 0x435;
    return code == ' ' ? '_' : code;
}

static void convert(char *out, size_t size, geli_span text, uint32_t (*change)(uint32_t))
{
    for (const char *end = out + size; text.at < text.end && end - out > 4;) {
        uint32_t code = change(take_character(&text));
        if (code)
            out = geli_utf8_encode(out, code);
    }
    *out = '\0';
}

void geli_to_utf8(char *out, size_t size, geli_span text)
{
    if (geli_length(text) > GELI_MAX_NAME_LENGTH)
        text.end = text.at + GELI_MAX_NAME_LENGTH;
    convert(out, size, text, unchanged);
}

void geli_to_printable(char *out, size_t size, geli_span text)
{
    convert(out, size, text, printable);
}

void geli_to_folded(char *out, size_t size, geli_span text)
{
    convert(out, size, text, folded);
}
