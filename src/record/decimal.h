/* Numbers as text, without the locale and several times faster than printf. */
#ifndef GELATIN_RECORD_DECIMAL_H
#define GELATIN_RECORD_DECIMAL_H

#include <stdint.h>

#define DECIMAL_SIZE 48

/* Each writes at most DECIMAL_SIZE characters, with no terminator, and returns their end. */
char *decimal_integer(char *text, uint64_t value);

/* Rounds to a multiple of 10^place, or to 16 digits if that is coarser, and leaves out trailing zeros. */
char *decimal_rounded(char *text, double value, int place);
char *decimal_significant(char *text, double value, int digits);

/* The power of ten of the last of `digits` significant digits. */
int decimal_place(double value, int digits);

#endif
