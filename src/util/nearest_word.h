/* Finds the word that was probably meant, for "did you mean" messages. */
#ifndef GELATIN_UTIL_NEAREST_WORD_H
#define GELATIN_UTIL_NEAREST_WORD_H

#include <stdbool.h>
#include <stddef.h>

/* Set `typed` and `length`, consider each candidate, then read `best`, which is NULL if none is close. */
typedef struct nearest_word {
    const char *typed;
    size_t length;
    const char *best;
    size_t distance;
    bool has_spaces; /* otherwise only a candidate's first word counts */
} nearest_word;

void nearest_word_consider(nearest_word *nearest, const char *candidate);

#endif
