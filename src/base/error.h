/* Filling in a gel_error. Every layer formats its errors here. */
#ifndef GELATIN_BASE_ERROR_H
#define GELATIN_BASE_ERROR_H

#include <stdarg.h>

#include <gelatin/base.h>

/* Fills `error`, if there is one, and returns `status`. The message is cleaned by geli_make_printable. The arguments
 * may include the error's present message. */
gel_status geli_fail(gel_error *error, gel_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
gel_status geli_vfail(gel_error *error, gel_status status, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));
gel_status geli_out_of_memory(gel_error *error);

#endif
