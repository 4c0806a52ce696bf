/* Finds the word that was probably meant. */
#ifndef GELATIN_UTIL_GUESS_H
#define GELATIN_UTIL_GUESS_H

#include <stddef.h>

/* Offer each candidate, then read `best`, which is NULL if none is close. */
typedef struct guess {
    const char *typed;
    size_t length;
    const char *best;
    size_t distance;
} guess;

void guess_offer(guess *guess, const char *candidate);

#endif
