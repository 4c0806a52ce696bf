#include "record/decimal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Numbers that would need more zeros than this get an exponent. */
#define MAX_ZEROS 12

char *decimal_integer(char *text, uint64_t value)
{
    char digits[20];
    size_t start = sizeof digits;
    do
        digits[--start] = (char)('0' + value % 10);
    while (value /= 10);
    return mempcpy(text, digits + start, sizeof digits - start);
}

int decimal_place(double value, int digits)
{
    return (isnormal(value) ? (int)floor(log10(fabs(value))) : 0) + 1 - digits;
}

static double shifted(double value, int place)
{
    static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
    if (place <= 0 && place >= -12)
        return value * powers[-place];
    int half = place / 2; /* in two steps, since the whole power may be past the range of a double */
    return value / pow(10, half) / pow(10, place - half);
}

static char *zeros(char *text, int count)
{
    memset(text, '0', (size_t)count);
    return text + count;
}

char *decimal_rounded(char *text, double value, int place)
{
    if (!isfinite(value))
        return mempcpy(text, isnan(value) ? "nan" : value > 0 ? "inf" : "-inf", value < 0 ? 4 : 3);
    if (fabs(shifted(value, place)) >= 1e16)
        place = decimal_place(value, 16);
    uint64_t whole = (uint64_t)round(fabs(shifted(value, place)));
    if (whole == 0)
        return zeros(text, 1);
    for (; whole % 10 == 0; whole /= 10)
        place++;
    if (value < 0)
        *text++ = '-';

    char digits[DECIMAL_SIZE];
    int count = (int)(decimal_integer(digits, whole) - digits), before_point = count + place;
    if (place > MAX_ZEROS || before_point < -MAX_ZEROS) {
        text = mempcpy(mempcpy(text, digits, (size_t)count), "e-", place < 0 ? 2 : 1);
        return decimal_integer(text, (uint64_t)abs(place));
    }
    if (place >= 0)
        return zeros(mempcpy(text, digits, (size_t)count), place);
    if (before_point <= 0)
        return mempcpy(zeros(mempcpy(text, "0.", 2), -before_point), digits, (size_t)count);
    text = mempcpy(text, digits, (size_t)before_point);
    *text++ = '.';
    return mempcpy(text, digits + before_point, (size_t)-place);
}

char *decimal_significant(char *text, double value, int digits)
{
    return decimal_rounded(text, value, decimal_place(value, digits));
}
