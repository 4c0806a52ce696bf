#include "base/wide_text.h"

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
    static const geli_wide_encoding encodings[] = {
        {"UTF-32LE", 4, false}, {"UTF-32BE", 4, true}, {"UTF-16LE", 2, false}, {"UTF-16BE", 2, true}};
    for (size_t i = 0; i < sizeof encodings / sizeof *encodings; i++) {
        uint32_t first = size < encodings[i].unit_size ? 0 : geli_wide_unit(&encodings[i], bytes);
        if (first == GELI_BYTE_ORDER_MARK || (first > 0 && first < 0x100))
            return &encodings[i];
    }
    return NULL;
}
