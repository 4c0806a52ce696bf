#include "util/text.h"

#include <iconv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define END_OF_DOS_TEXT 26

bool fault(gel_error *error, gel_status status, const char *format, ...)
{
    gel_error made = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.message, sizeof made.message, format, arguments);
    va_end(arguments);
    text_clean(made.message);
    *error = made;
    return false;
}

void text_append(char *buffer, size_t size, const char *format, ...)
{
    size_t used = strlen(buffer);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer + used, size - used, format, arguments);
    va_end(arguments);
}

/* The length of the printable UTF-8 character that starts here, or 0. */
static size_t printable_length(const unsigned char *at)
{
    if (*at < 0x80)
        return *at >= ' ' && *at != 0x7f;
    static const uint32_t least[] = {0, 0, 0xa0, 0x800, 0x10000};
    size_t length = *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : 2;
    if (*at < 0xc2 || *at > 0xf4)
        return 0;
    uint32_t code = *at & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3fU);
    }
    bool surrogate = code >= 0xd800 && code < 0xe000;
    return code >= least[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

void text_clean(char *text)
{
    while (*text) {
        size_t length = printable_length((const unsigned char *)text);
        if (length == 0)
            *text++ = '?';
        text += length;
    }
}

/* UTF-16 with no mark shows itself by the zero half of its first character. */
static const char *wide_encoding(const unsigned char *bytes, size_t size)
{
    if (size < 2)
        return NULL;
    if ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1]))
        return "UTF-16LE";
    return (bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1]) ? "UTF-16BE" : NULL;
}

static bool convert(const char *encoding, const void *data, size_t *size, char *text, size_t room)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    char *in = (char *)data, *out = text;
    size_t left = *size & ~(size_t)1;
    bool whole = iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    iconv_close(converter);
    *size = (size_t)(out - text);
    return whole;
}

char *text_decode(const void *data, size_t size, gel_error *error)
{
    const char *encoding = wide_encoding(data, size);
    size_t room = encoding ? size * 2 : size;
    char *text = calloc(room + 1, 1);
    if (!text) {
        fault(error, GEL_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    bool whole = true;
    if (encoding)
        whole = convert(encoding, data, &size, text, room);
    else if (size)
        memcpy(text, data, size);
    while (size && (text[size - 1] == 0 || text[size - 1] == END_OF_DOS_TEXT))
        text[--size] = 0;
    if (!whole || strlen(text) != size) {
        free(text);
        fault(error, GEL_ERROR_FORMAT, "this is a binary file, not text");
        return NULL;
    }
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
        memmove(text, text + 3, size - 2);
    return text;
}

bool text_ends_with(const char *text, const char *ending)
{
    size_t length = strlen(text), tail = strlen(ending);
    return length >= tail && strcasecmp(text + length - tail, ending) == 0;
}
