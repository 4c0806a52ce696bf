#include "import/mending.h"

#include <ctype.h>
#include <string.h>

#include "import/ply_check.h"

#define ADVICE "; export or download it again"

/* The text with LF line ends, or no data if the file is binary. */
static model_bytes as_text(model_bytes file)
{
    char *text = text_decode(file.data, file.size, NULL), *to = text;
    for (const char *from = text; from && *from; from++)
        if (from[0] != '\r' || from[1] != '\n')
            *to++ = (char)(*from == '\r' ? '\n' : *from);
    if (to)
        *to = 0;
    return (model_bytes){text, (size_t)(to - text)};
}

static size_t line_of(const char *text, const char *at)
{
    size_t line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

/* Takes out the blanks at the start of each line, and so the empty lines too. */
static model_bytes close_up(model_bytes text)
{
    char *to = text.data;
    for (const char *from = text.data; *from; from++)
        if (!isspace((unsigned char)*from) || (to > text.data && to[-1] != '\n'))
            *to++ = *from;
    *to = 0;
    return (model_bytes){text.data, (size_t)(to - text.data)};
}

static model_bytes mend_ascii_stl(sandbox *box, model_bytes text)
{
    for (char *c = text.data; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    const char *last = text.data;
    for (const char *at = last; (at = strstr(at, "endloop")); at++)
        last = at;
    if (!strstr(last, "endsolid") && strstr(text.data, "solid"))
        sandbox_fail(box, GEL_ERROR_FORMAT, line_of(text.data, text.data + text.size - 1),
                     "the STL file is cut off: it has no endsolid" ADVICE);
    return close_up(text);
}

/* Some programs leave the count at 0, or pad the end. */
static model_bytes mend_binary_stl(sandbox *box, model_bytes file)
{
    uint64_t stated = binary_stl_size(file.data, file.size);
    if (stated == 0 || stated > file.size)
        sandbox_fail(box, GEL_ERROR_FORMAT, 0,
                     "the STL file is cut off or damaged: it has %zu bytes, and should have %llu" ADVICE, file.size,
                     (unsigned long long)(stated ? stated : STL_HEADER_SIZE));
    for (size_t i = 0, count = (file.size - STL_HEADER_SIZE) / STL_TRIANGLE_SIZE; stated == STL_HEADER_SIZE && i < 4;
         i++)
        file.data[STL_HEADER_SIZE - 4 + i] = (char)(count >> 8 * i);
    return (model_bytes){file.data, (size_t)binary_stl_size(file.data, file.size)};
}

model_bytes mend_model(sandbox *box, model_format format, model_bytes file)
{
    bool is_binary = format == FORMAT_GLB || format == FORMAT_3MF ||
                     (format == FORMAT_STL && binary_stl_size(file.data, file.size) == file.size) ||
                     (format == FORMAT_PLY && ply_is_binary(file.data, file.size));
    model_bytes text = is_binary || format == FORMAT_SVG ? (model_bytes){0} : as_text(file);
    if (format == FORMAT_STL)
        return text.data ? mend_ascii_stl(box, text) : mend_binary_stl(box, file);
    file = text.data ? text : file;
    if (format != FORMAT_PLY)
        return file;
    ply_check(box, file.data, file.size);
    return text.data ? close_up(text) : file;
}
