/* Reading and writing UTF-8, without the locale. */
#ifndef GELATIN_BASE_UTF8_H
#define GELATIN_BASE_UTF8_H

#include <gelatin/base.h>

/* Decodes the character at the start of `size` bytes, and returns its length; 0 if they are not valid UTF-8. It reads
 * nothing past a NUL, so for a terminated string `size` may be SIZE_MAX. */
size_t geli_utf8_decode(const char *text, size_t size, uint32_t *code);

/* Writes one character, of up to 4 bytes, and returns the end. */
char *geli_utf8_encode(char *out, uint32_t code);

/* False for control characters, and for those that break a line or reorder the text round them. */
bool geli_is_printable(uint32_t code);

/* Makes text safe for a terminal: each byte that is not part of a printable character becomes '?'. */
void geli_make_printable(char *text);

#endif
