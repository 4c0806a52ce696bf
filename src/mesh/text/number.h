/* Decimal numbers, correctly rounded and read without the locale, so that equal values weld however they are spelt. */
#ifndef GELATIN_MESH_TEXT_NUMBER_H
#define GELATIN_MESH_TEXT_NUMBER_H

#include "mesh/text/words.h"

enum {
    GELI_MAX_NUMBERS = 8
};

extern const double geli_powers_of_ten[23];

/* Reads the number at the start of the text, with `point` as its decimal mark, and returns its end, or NULL. */
const char *geli_scan_number(geli_span text, char point, double *value);

/* The numbers on a line, up to its comment. */
typedef struct geli_numbers {
    double values[GELI_MAX_NUMBERS]; /* NaN for a word that is no finite number */
    geli_span words[GELI_MAX_NUMBERS];
    uint32_t count;
    bool decimal_commas, separating_commas;
} geli_numbers;

geli_numbers geli_read_numbers(geli_span text);

#endif
