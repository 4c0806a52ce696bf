/* Growing arrays and buffers for the layers above the library. */
#ifndef GELATIN_UTIL_MEMORY_H
#define GELATIN_UTIL_MEMORY_H

#include <gelatin/base.h>

/* For allocations too small to recover from: if the block is NULL, says that memory ran out and exits. */
void *or_exit(void *block) __attribute__((returns_nonnull));

/* Makes space for one more item in an array that only this function has allocated. */
void *array_grow(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));

typedef struct buffer {
    void *data;
    size_t size;
} buffer;

/* At least `size` bytes, with the old content kept. NULL, with an error, if there is no memory for it. */
void *buffer_reserve(buffer *buffer, size_t size, gel_error *error);

/* It owns `items`, but not the strings. A zeroed one is empty. */
typedef struct string_list {
    const char **items;
    size_t count;
} string_list;

void string_list_add(string_list *list, const char *text);

#endif
