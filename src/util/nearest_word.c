#include "util/nearest_word.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define MAX_WORD_LENGTH 32

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Optimal string alignment distance: insertions, deletions, substitutions and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[MAX_WORD_LENGTH + 1][MAX_WORD_LENGTH + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i && j)
                best = min_size(min_size(cost[i - 1][j], cost[i][j - 1]) + 1,
                                cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                best = min_size(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[a_length][b_length];
}

void nearest_word_consider(nearest_word *nearest, const char *candidate)
{
    size_t length = strcspn(candidate, nearest->has_spaces ? "" : " ");
    if (nearest->length == 0 || nearest->length > MAX_WORD_LENGTH || length > MAX_WORD_LENGTH)
        return;
    size_t distance = edit_distance(nearest->typed, nearest->length, candidate, length);
    size_t shared = min_size(nearest->length, length);
    if (shared >= 3 && strncasecmp(nearest->typed, candidate, shared) == 0)
        distance = min_size(distance, 2);
    if (distance <= 1 + nearest->length / 3 && distance < length && (!nearest->best || distance < nearest->distance)) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}
