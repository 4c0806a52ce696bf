#include "base/utf8.h"

size_t geli_utf8_decode(const char *text, size_t size, uint32_t *code)
{
    static const uint32_t min_code[] = {0, 0, 0x80, 0x800, 0x10000}; /* by length; a lower one is overlong */
    uint32_t lead = (unsigned char)text[0];
    size_t length = lead < 0x80 ? 1 : lead < 0xc0 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : lead < 0xf8 ? 4 : 0;
    if (length == 0 || length > size)
        return 0;
    *code = length == 1 ? lead : lead & 0x7fu >> length;
    for (size_t i = 1; i < length; i++) {
        uint32_t byte = (unsigned char)text[i];
        if ((byte & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (byte & 0x3f);
    }
    bool surrogate = *code >= 0xd800 && *code < 0xe000;
    return *code >= min_code[length] && *code <= 0x10ffff && !surrogate ? length : 0;
}

char *geli_utf8_encode(char *out, uint32_t code)
{
    static const uint32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    uint32_t more = (uint32_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[more] | code >> 6 * more);
    while (more--)
        *out++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    return out;
}

bool geli_is_printable(uint32_t code)
{
    bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code >= ' ' && !(code >= 0x7f && code < 0xa0) && !reorders;
}

void geli_make_printable(char *text)
{
    while (*text) {
        uint32_t code = 0;
        size_t length = geli_utf8_decode(text, SIZE_MAX, &code);
        if (length > 0 && geli_is_printable(code))
            text += length;
        else
            *text++ = '?';
    }
}
