#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>

#include "util/text.h"

void *or_exit(void *block)
{
    if (!block) {
        fputs("gelatin: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return block;
}

/* The capacity is the next power of two, so it need not be stored. */
void *array_grow(void *items, size_t count, size_t item_size)
{
    if (items && (count & (count - 1)))
        return items;
    return or_exit(reallocarray(items, count ? count * 2 : 1, item_size));
}

void *buffer_reserve(buffer *buffer, size_t size, gel_error *error)
{
    if (buffer->data && size <= buffer->size)
        return buffer->data;
    void *larger = realloc(buffer->data, size + 1);
    if (larger)
        *buffer = (struct buffer){larger, size};
    else
        set_out_of_memory(error);
    return larger;
}

void string_list_add(string_list *list, const char *text)
{
    list->items = array_grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = text;
}
