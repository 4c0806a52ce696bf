/* An arena for the layers above the library: blocks from malloc that are freed together. Unlike the library's, it
 * exits if memory runs out. */
#ifndef GELATIN_UTIL_ARENA_H
#define GELATIN_UTIL_ARENA_H

#include <stddef.h>

/* A zeroed one is empty. */
typedef struct arena {
    void **blocks;
    size_t count;
} arena;

/* Takes ownership of a block from malloc, and returns it. */
void *arena_own(arena *arena, void *block) __attribute__((returns_nonnull));

/* Like strndup. */
char *arena_copy(arena *arena, const char *text, size_t length) __attribute__((returns_nonnull));

/* Frees every block. The arena may be used again. */
void arena_free(arena *arena);

#endif
