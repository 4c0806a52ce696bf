/* An arena: blocks of memory that are freed together. A failure sticks, so a caller can allocate several blocks and
 * check once. */
#ifndef GELATIN_BASE_ARENA_H
#define GELATIN_BASE_ARENA_H

#include <gelatin/base.h>

typedef enum geli_arena_layout {
    /* Blocks start on a cache line, so that no particle straddles two. For the solver. */
    ARENA_CACHE_ALIGNED,
    /* Blocks are aligned as malloc's are, and large ones are mapped in huge pages. For the readers: an array that is
     * filled once costs more in faults on 4 KB pages than in filling, and malloc may copy it to grow it. */
    ARENA_HUGE_PAGES
} geli_arena_layout;

/* It may be moved by assignment. */
typedef struct geli_arena {
    gel_context context;
    geli_arena_layout layout;
    struct geli_arena_block *blocks;
    size_t bytes; /* asked for, and not yet freed */
    bool failed;
} geli_arena;

static inline geli_arena geli_arena_start(const gel_context *context)
{
    return (geli_arena){.context = *context, .layout = ARENA_CACHE_ALIGNED};
}

/* Each returns NULL and sets `failed` if memory runs out, or has run out before. */
void *geli_arena_alloc(geli_arena *arena, size_t count, size_t size);
void *geli_arena_zeroed(geli_arena *arena, size_t count, size_t size);
void *geli_arena_copy(geli_arena *arena, const void *items, size_t count, size_t size);

/* Like realloc, for NULL or one of the arena's blocks. After a failure the old block stands. */
void *geli_arena_resize(geli_arena *arena, void *items, size_t count, size_t size);

/* Hands a block to another arena with the same context and layout. */
void geli_arena_transfer(geli_arena *from, geli_arena *to, const void *items);

/* Frees one block early; NULL is fine. */
void geli_arena_free(geli_arena *arena, const void *items);

/* Frees every block, and returns whether all had been granted. The arena may be used again. */
bool geli_arena_clear(geli_arena *arena);

#endif
