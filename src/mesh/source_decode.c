/* Text of more than one byte a character. */
#include "mesh/source.h"

/* Which byte of each pair is the high one, or -1 if the text is not UTF-16. Without a byte-order mark, it is if it
 * starts with ASCII in every other byte. */
static int utf16_high_byte(const unsigned char *bytes, size_t size)
{
    enum {
        TELLING_BYTES = 16
    };
    for (int high = 0; high < 2; high++) {
        if (size >= 2 && bytes[high] == 0xfe && bytes[1 - high] == 0xff)
            return high;
        int alike = 0;
        for (int i = 0; i < TELLING_BYTES && size >= TELLING_BYTES; i += 2)
            alike += bytes[i + high] == 0 && bytes[i + 1 - high] >= '\t' && bytes[i + 1 - high] < 0x7f;
        if (alike == TELLING_BYTES / 2)
            return high;
    }
    return -1;
}

static uint32_t utf16_unit(const char *at, int high)
{
    return (uint32_t)(unsigned char)at[high] << 8 | (unsigned char)at[1 - high];
}

/* Converts what the window holds, but for a character that its end cuts. */
static char *convert_utf16(geli_source *source, int high, char *out)
{
    while (source->end - source->at >= (source->exhausted ? 2 : 4)) {
        uint32_t code = utf16_unit(source->at, high), next = utf16_unit(source->at + 2, high);
        source->at += 2;
        if (code >> 10 == 0xd800 >> 10 && next >> 10 == 0xdc00 >> 10 && source->end - source->at >= 2) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            source->at += 2;
        }
        out = geli_put_character(out, code >= 0xd800 && code < 0xe000 ? '?' : code);
    }
    return out;
}

void geli_source_decode(geli_source *source)
{
    int high = utf16_high_byte((const unsigned char *)source->at, (size_t)(source->end - source->at));
    if (high < 0)
        return;
    char *text = NULL;
    size_t size = 0, room = 0;
    do {
        if (room < size + 2 * source->capacity) {
            room = 2 * (size + source->capacity);
            text = geli_rescratch(source->job, text, room, 1);
        }
        size = (size_t)(convert_utf16(source, high, text + size) - text);
    } while (geli_source_refill(source));
    geli_source_drop(source);
    *source = geli_source_from_memory(source->job, source->place.file, text, size);
}
