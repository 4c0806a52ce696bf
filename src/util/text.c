#include "util/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "base/system.h"

#define END_OF_DOS_TEXT 26

bool set_error(gel_error *error, gel_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    geli_vfail(error, status, format, arguments);
    va_end(arguments);
    return false;
}

bool set_out_of_memory(gel_error *error)
{
    geli_out_of_memory(error);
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

char *text_decode(const void *data, size_t size, gel_error *error)
{
    const geli_wide_encoding *encoding = geli_wide_encoding_of(data, size);
    char *text = calloc((encoding ? size * 2 : size) + 1, 1);
    if (!text) {
        geli_out_of_memory(error);
        return NULL;
    }
    size_t invalid = 0;
    bool whole = true;
    if (encoding)
        whole = geli_wide_to_utf8(encoding, data, &size, text, &invalid) && invalid == 0;
    else if (size)
        memcpy(text, data, size);
    while (size && (text[size - 1] == 0 || text[size - 1] == END_OF_DOS_TEXT))
        text[--size] = 0;
    if (!whole || strlen(text) != size) {
        free(text);
        set_error(error, GEL_ERROR_FORMAT, "this is a binary file, not text");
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
