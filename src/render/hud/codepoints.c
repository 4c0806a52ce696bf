#include "render/hud/codepoints.h"

#include "base/utf8.h"

#define REPLACEMENT 0xfffdU

uint32_t codepoint_next(const char **text)
{
    uint32_t character = 0;
    size_t length = geli_utf8_decode(*text, SIZE_MAX, &character);
    *text += length;
    if (length > 0)
        return character < ' ' || character == 0x7f ? ' ' : character;
    do /* a truncated sequence counts as one character */
        ++*text;
    while (((uint8_t)(*text)[0] & 0xc0) == 0x80);
    return REPLACEMENT;
}

int codepoint_count(const char *text, size_t bytes)
{
    int count = 0;
    for (const char *at = text; *at && (size_t)(at - text) < bytes; count++)
        codepoint_next(&at);
    return count;
}
