/* Growing arrays and pools for the layers above the library. */
#ifndef GELATIN_UTIL_MEMORY_H
#define GELATIN_UTIL_MEMORY_H

#include <gelatin/base.h>

/* For allocations too small to recover from: says that memory ran out and exits if the block is NULL. */
void *or_exit(void *block) __attribute__((returns_nonnull));

/* Makes room for one more item in an array that only this function has allocated. */
void *grow(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));

/* Blocks that are freed together. A zeroed pool is empty. */
typedef struct pool {
    void **blocks;
    size_t count;
} pool;

void *arena_own(pool *pool, void *block) __attribute__((returns_nonnull));
char *arena_copy(pool *pool, const char *text, size_t length) __attribute__((returns_nonnull));
void arena_free(pool *pool);

typedef struct buffer {
    void *data;
    size_t size;
} buffer;

/* Room for `size` bytes, with the old content kept. NULL, with an error, if there is no memory for it. */
void *buffer_reserve(buffer *buffer, size_t size, gel_error *error);

typedef struct names {
    const char **items;
    size_t count;
} names;

void names_add(names *names, const char *name);

#endif
