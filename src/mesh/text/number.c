#include "mesh/text/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const double geli_powers_of_ten[23] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                       1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

enum {
    WORD_DIGITS = 19, /* as many as always fit 64 bits */
    MAX_DIGITS = 80
};

/* digits * 10^exponent */
typedef struct decimal {
    char digits[MAX_DIGITS + 16]; /* with space for an exponent */
    int count, exponent;
    uint64_t whole; /* the digits' value, if there are few enough */
} decimal;

static const char *append_digits(const char *at, const char *end, bool is_fraction, decimal *number)
{
    for (; at < end && geli_is_digit(*at); at++) {
        if (number->count == MAX_DIGITS) {
            number->exponent += !is_fraction;
            continue;
        }
        number->exponent -= is_fraction;
        if (number->count == 0 && *at == '0')
            continue;
        number->digits[number->count++] = *at;
        number->whole = number->whole * 10 + (uint64_t)(*at - '0');
    }
    return at;
}

/* Fortran writes D for E. */
static const char *scan_exponent(const char *start, const char *end, decimal *number)
{
    if (end - start < 2 || (*start != 'e' && *start != 'E' && *start != 'd' && *start != 'D'))
        return start;
    const char *at = start + 1 + (start[1] == '-' || start[1] == '+');
    if (at == end || !geli_is_digit(*at))
        return start;
    int exponent = 0;
    for (; at < end && geli_is_digit(*at); at++)
        if (exponent < 10000000)
            exponent = exponent * 10 + (*at - '0');
    number->exponent += start[1] == '-' ? -exponent : exponent;
    return at;
}

#ifdef __SIZEOF_INT128__
/* whole / 10^places by one wide division, whose remainder goes into the last bit so that the rounding is right. */
static double divide_exactly(uint64_t whole, int places)
{
    uint64_t divisor = 1;
    for (int i = 0; i < places; i++)
        divisor *= 5;
    int whole_shift = __builtin_clzll(whole), divisor_shift = __builtin_clzll(divisor);
    __uint128_t dividend = (__uint128_t)(whole << whole_shift) << 63;
    divisor <<= divisor_shift;
    uint64_t quotient = (uint64_t)(dividend / divisor);
    quotient |= (__uint128_t)quotient * divisor != dividend;
    return ldexp((double)quotient, divisor_shift - whole_shift - 63 - places);
}
#endif

static double to_double(decimal *number)
{
    if (number->count == 0)
        return 0;
    if (number->count <= 15 && abs(number->exponent) <= 22)
        return number->exponent < 0 ? (double)number->whole / geli_powers_of_ten[-number->exponent]
                                    : (double)number->whole * geli_powers_of_ten[number->exponent];
#ifdef __SIZEOF_INT128__
    if (number->count <= WORD_DIGITS && number->exponent <= 0 && number->exponent >= -27)
        return divide_exactly(number->whole, -number->exponent);
#endif
    /* The text has no decimal mark, so the locale cannot affect strtod. */
    (void)snprintf(number->digits + number->count, 16, "e%d", number->exponent);
    return strtod(number->digits, NULL);
}

const char *geli_scan_number(geli_span text, char point, double *value)
{
    bool negative = text.at < text.end && *text.at == '-';
    const char *start = text.at + (negative || (text.at < text.end && *text.at == '+'));
    decimal number;
    number.count = number.exponent = 0;
    number.whole = 0;
    const char *at = append_digits(start, text.end, false, &number);
    bool has_point = at < text.end && *at == point;
    if (has_point)
        at = append_digits(at + 1, text.end, true, &number);
    if (at - start == has_point)
        return NULL;
    at = scan_exponent(at, text.end, &number);
    *value = negative ? -to_double(&number) : to_double(&number);
    return at;
}

static void add_number(geli_numbers *numbers, geli_span word, char point)
{
    double value = 0;
    if (geli_scan_number(word, point, &value) != word.end || !isfinite(value))
        value = NAN;
    if (numbers->count < GELI_MAX_NUMBERS) {
        numbers->words[numbers->count] = word;
        numbers->values[numbers->count++] = value;
    }
}

static size_t count_of(geli_span text, char wanted)
{
    size_t count = 0;
    for (; text.at < text.end; text.at++)
        count += *text.at == wanted;
    return count;
}

/* The Microsoft runtime spells NaN and infinity as 1.#IND, -1.#QNAN or 1,#INF. */
static bool is_within_nan(geli_span text, const char *hash)
{
    return hash - text.at >= 2 && hash[-2] == '1' && (hash[-1] == '.' || hash[-1] == ',') && text.end - hash >= 2 &&
           hash[1] >= 'A' && hash[1] <= 'Z' && (text.end - hash == 2 || hash[2] < 'a' || hash[2] > 'z');
}

static geli_span before_comment(geli_span text)
{
    for (const char *at = text.at; at < text.end; at++)
        if (*at == '#' && !is_within_nan(text, at))
            return (geli_span){text.at, at};
    return text;
}

static void add_comma_separated(geli_numbers *numbers, geli_span text)
{
    numbers->separating_commas = true;
    while (text.at < text.end) {
        const char *comma = memchr(text.at, ',', geli_length(text));
        add_number(numbers, (geli_span){text.at, comma ? comma : text.end}, '.');
        text.at = comma ? comma + 1 : text.end;
    }
}

geli_numbers geli_read_numbers(geli_span text)
{
    geli_numbers numbers = {.count = 0};
    text = geli_trim(before_comment(text));
    for (geli_span word = geli_take_word(&text); !geli_is_empty(word); word = geli_take_word(&text)) {
        if (word.end[-1] == ',') {
            numbers.separating_commas = true;
            word.end--;
        }
        /* "1,2,3" and "0.5,1.5" are lists. "0,5,1,5,2,5" could be read two ways, so it is no number. */
        size_t commas = count_of(word, ',');
        bool alone = numbers.count == 0 && geli_is_empty(text);
        if (alone && (commas == 2 || (commas && count_of(word, '.')))) {
            add_comma_separated(&numbers, word);
        } else if (!geli_is_empty(word)) {
            numbers.decimal_commas |= commas == 1;
            add_number(&numbers, word, commas ? ',' : '.');
        }
    }
    return numbers;
}
