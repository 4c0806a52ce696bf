/* Error messages and plain text for the layers above the library. */
#ifndef GELATIN_UTIL_TEXT_H
#define GELATIN_UTIL_TEXT_H

#include <gelatin/base.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])
#define PRINTF_LIKE(index) __attribute__((format(printf, (index), (index) + 1)))

/* geli_fail, for a function that returns a bool: the result is always false. */
bool set_error(gel_error *error, gel_status status, const char *format, ...) PRINTF_LIKE(3);
bool set_out_of_memory(gel_error *error);

/* Like snprintf, but appends to the string in the buffer. */
void text_append(char *buffer, size_t size, const char *format, ...) PRINTF_LIKE(3);

/* A file's bytes as UTF-8 with no byte order mark, in a new string. NULL, with an error, if they are not text. */
char *text_decode(const void *data, size_t size, gel_error *error);

bool text_ends_with(const char *text, const char *ending); /* ignores case */

#endif
