#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/text.h"

void *or_exit(void *block)
{
    if (!block) {
        fputs("gelatin: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return block;
}

/* The room is the next power of two, so it need not be stored. */
void *grow(void *items, size_t count, size_t item_size)
{
    if (items && (count & (count - 1)))
        return items;
    return or_exit(reallocarray(items, count ? count * 2 : 1, item_size));
}

void *arena_own(pool *pool, void *block)
{
    pool->blocks = grow(pool->blocks, pool->count, sizeof *pool->blocks);
    return pool->blocks[pool->count++] = or_exit(block);
}

char *arena_copy(pool *pool, const char *text, size_t length)
{
    return arena_own(pool, strndup(text, length));
}

void arena_free(pool *pool)
{
    while (pool->count)
        free(pool->blocks[--pool->count]);
    free(pool->blocks);
    pool->blocks = NULL;
}

void *buffer_reserve(buffer *buffer, size_t size, gel_error *error)
{
    if (buffer->data && size <= buffer->size)
        return buffer->data;
    void *larger = realloc(buffer->data, size + 1);
    if (larger)
        *buffer = (struct buffer){larger, size};
    else
        set_error(error, GEL_ERROR_MEMORY, "out of memory");
    return larger;
}

void names_add(names *names, const char *name)
{
    names->items = grow(names->items, names->count, sizeof *names->items);
    names->items[names->count++] = name;
}
