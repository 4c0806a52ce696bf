#include "util/arena.h"

#include <stdlib.h>
#include <string.h>

#include "util/memory.h"

void *arena_own(arena *arena, void *block)
{
    arena->blocks = array_grow(arena->blocks, arena->count, sizeof *arena->blocks);
    return arena->blocks[arena->count++] = or_exit(block);
}

char *arena_copy(arena *arena, const char *text, size_t length)
{
    return arena_own(arena, strndup(text, length));
}

void arena_free(arena *arena)
{
    while (arena->count)
        free(arena->blocks[--arena->count]);
    free(arena->blocks);
    arena->blocks = NULL;
}
