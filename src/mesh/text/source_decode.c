/* UTF-16 and UTF-32 text, which is made UTF-8 before it is read. */
#include "mesh/text/source.h"

enum {
    BYTE_ORDER_MARK = 0xfeff,
    TELLING_BYTES = 4096,
    LEAST_TELLING_UNITS = 8
};

typedef struct encoding {
    int unit_size; /* bytes */
    bool is_big_endian;
} encoding;

static uint32_t unit_at(const char *at, encoding form)
{
    uint32_t unit = 0;
    for (int i = 0; i < form.unit_size; i++)
        unit = unit << 8 | (unsigned char)at[form.is_big_endian ? i : form.unit_size - 1 - i];
    return unit;
}

static bool is_ascii(uint32_t unit)
{
    return unit >= '\t' && unit < 0x7f;
}

/* Without a byte-order mark, the text must start with ASCII, and be mostly that, padding aside. */
static bool is_written_in(const geli_source *source, encoding form)
{
    uint32_t first = unit_at(source->at, form), ascii = 0, others = 0;
    if (!is_ascii(first))
        return first == BYTE_ORDER_MARK;
    for (int i = 0; i < TELLING_BYTES && i + form.unit_size <= source->end - source->at; i += form.unit_size) {
        uint32_t unit = unit_at(source->at + i, form);
        ascii += is_ascii(unit);
        others += unit && !is_ascii(unit);
    }
    return ascii >= LEAST_TELLING_UNITS && ascii > others;
}

/* Converts what the window holds, but for a character that its end cuts. */
static char *convert_window(geli_source *source, encoding form, char *out)
{
    while (source->end - source->at >= (source->exhausted ? form.unit_size : 4)) {
        uint32_t code = unit_at(source->at, form);
        source->at += form.unit_size;
        uint32_t next = source->end - source->at >= form.unit_size ? unit_at(source->at, form) : 0;
        if (code >> 10 == 0xd800 >> 10 && next >> 10 == 0xdc00 >> 10) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            source->at += form.unit_size;
        }
        out = geli_put_character(out, geli_is_character(code) ? code : '?');
    }
    return out;
}

static void convert(geli_source *source, encoding form)
{
    char *text = NULL;
    size_t size = 0, room = 0;
    do {
        if (room < size + 2 * source->capacity) {
            room = 2 * (size + source->capacity);
            text = geli_rescratch(source->job, text, room, 1);
        }
        size = (size_t)(convert_window(source, form, text + size) - text);
    } while (geli_source_refill(source));
    geli_source_drop(source);
    *source = geli_source_from_memory(source->job, source->place.file, text, size);
}

void geli_source_decode(geli_source *source)
{
    /* UTF-32 comes first, since it would pass for UTF-16 with a NUL after each character. */
    static const encoding forms[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        if (source->end - source->at >= forms[i].unit_size && is_written_in(source, forms[i])) {
            convert(source, forms[i]);
            return;
        }
    }
}
