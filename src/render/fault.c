#include "render/fault.h"

#include <stdarg.h>
#include <stdio.h>

bool render_fault(gel_error *error, gel_status status, const char *format, ...)
{
    if (!error)
        return false;
    *error = (gel_error){.status = status};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    for (char *c = error->message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            *c = ' ';
    return false;
}

bool render_out_of_memory(gel_error *error)
{
    return render_fault(error, GEL_ERROR_MEMORY, "out of memory while drawing");
}
