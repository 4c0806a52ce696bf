#include "base/wide_text.h"

#include "base/utf8.h"

uint32_t geli_wide_unit(const geli_wide_encoding *encoding, const char *at)
{
    uint32_t unit = 0;
    for (uint32_t i = 0; i < encoding->unit_size; i++)
        unit = unit << 8 | (unsigned char)at[encoding->big_endian ? i : encoding->unit_size - 1 - i];
    return unit;
}

const geli_wide_encoding *geli_wide_encoding_of(const char *bytes, size_t size)
{
    /* UTF-32 comes first, since it would pass for UTF-16 with a NUL after each character. */
    static const geli_wide_encoding encodings[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < sizeof encodings / sizeof *encodings; i++) {
        uint32_t first = size < encodings[i].unit_size ? 0 : geli_wide_unit(&encodings[i], bytes);
        if (first == GELI_BYTE_ORDER_MARK || (first > 0 && first < 0x100))
            return &encodings[i];
    }
    return NULL;
}

static bool is_low_surrogate(uint32_t unit)
{
    return unit >= 0xdc00 && unit < 0xe000;
}

size_t geli_wide_to_utf8(const geli_wide_encoding *encoding, const char *bytes, size_t *size, char *out)
{
    size_t step = encoding->unit_size, invalid = 0;
    char *to = out;
    for (const char *at = bytes, *end = bytes + *size / step * step; at < end; at += step) {
        uint32_t code = geli_wide_unit(encoding, at);
        bool is_high = code >= 0xd800 && code < 0xdc00;
        if (is_high && step == 2 && at + step < end && is_low_surrogate(geli_wide_unit(encoding, at + step))) {
            at += step;
            code = 0x10000 + ((code - 0xd800) << 10) + (geli_wide_unit(encoding, at) - 0xdc00);
        } else if (is_high || is_low_surrogate(code) || code > 0x10ffff) {
            code = '?';
            invalid++;
        }
        to = geli_utf8_encode(to, code);
    }
    *size = (size_t)(to - out);
    return invalid;
}
