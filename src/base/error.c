#include "base/error.h"

#include <stdio.h>

#include "base/utf8.h"

gel_status geli_vfail(gel_error *error, gel_status status, const char *format, va_list arguments)
{
    if (!error)
        return status;
    gel_error made = {.status = status};
    (void)vsnprintf(made.message, sizeof made.message, format, arguments);
    geli_make_printable(made.message);
    *error = made;
    return status;
}

gel_status geli_fail(gel_error *error, gel_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    geli_vfail(error, status, format, arguments);
    va_end(arguments);
    return status;
}

gel_status geli_out_of_memory(gel_error *error)
{
    return geli_fail(error, GEL_ERROR_MEMORY, "out of memory");
}
