/* Messages, hints and small allocations for the layers above the library. */
#ifndef GELATIN_CONTROL_TEXT_H
#define GELATIN_CONTROL_TEXT_H

#include <gelatin/base.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])
#define PRINTF_LIKE(index) __attribute__((format(printf, (index), (index) + 1)))

/* Fills `error` and returns false. The arguments may include its present message. */
bool fault(gel_error *error, gel_status status, const char *format, ...) PRINTF_LIKE(3);

/* Like snprintf, but at the end of what the buffer holds. */
void text_append(char *buffer, size_t size, const char *format, ...) PRINTF_LIKE(3);

/* Makes text safe for a terminal: control characters and bytes that are not UTF-8 become '?'. */
void text_clean(char *text);

/* A file's bytes as UTF-8 with no byte order mark, in a new string. NULL, with an error, if they are not text. */
char *text_decode(const void *data, size_t size, gel_error *error);

bool text_ends_with(const char *text, const char *ending); /* in either case */

/* Finds the word that was probably meant: offer each candidate, then read `best`, which is NULL if none is close. */
typedef struct guess {
    const char *typed;
    size_t length;
    const char *best;
    size_t distance;
} guess;

void guess_offer(guess *guess, const char *candidate);

/* For allocations too small to recover from: says that memory ran out and exits if the block is NULL. */
void *or_exit(void *block) __attribute__((returns_nonnull));

/* Makes room for one more item in an array that only this function has allocated. */
void *grow(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));

/* Blocks that are freed together. A zeroed pool is empty. */
typedef struct pool {
    void **blocks;
    size_t count;
} pool;

void *pool_own(pool *pool, void *block) __attribute__((returns_nonnull));
char *pool_copy(pool *pool, const char *text, size_t length) __attribute__((returns_nonnull));
void pool_free(pool *pool);

#endif
