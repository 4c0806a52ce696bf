/* Blocks that are freed together. Failure sticks, so a builder can take several blocks and check once. */
#ifndef GELATIN_BASE_ARENA_H
#define GELATIN_BASE_ARENA_H

#include <gelatin/base.h>

typedef struct geli_store {
    gel_context context;
    struct geli_block *blocks;
    size_t bytes;
    bool failed;
} geli_store;

static inline geli_store geli_store_start(const gel_context *context)
{
    return (geli_store){.context = *context};
}

/* Each returns NULL and sets `failed` if memory runs out, or has run out before. */
void *geli_take(geli_store *store, size_t count, size_t size);
void *geli_take_zeroed(geli_store *store, size_t count, size_t size);
void *geli_take_copy(geli_store *store, const void *items, size_t count, size_t size);

/* Frees one block early; NULL is fine. */
void geli_give_back(geli_store *store, const void *items);

/* Frees every block, and returns whether all had been granted. The store may be used again. */
bool geli_store_clear(geli_store *store);

/* A growing array. Start it zeroed. */
typedef struct geli_list {
    void *items;
    uint32_t count, room;
} geli_list;

/* Adds an item at the end, unless memory runs out. */
bool geli_append(geli_store *store, geli_list *list, const void *item, size_t size);

/* A hash table from pairs of numbers to a number. Start it zeroed. */
typedef struct geli_table {
    struct geli_entry *entries;
    uint32_t count, room;
} geli_table;

/* The value for a pair, which starts as `fresh`; NULL if memory runs out. It lasts until the next call. `a` is never
 * GEL_NONE. */
uint32_t *geli_table_at(geli_store *store, geli_table *table, uint32_t a, uint32_t b, uint32_t fresh);

/* Who is next to whom: the neighbours of i are list[start[i]] to list[start[i + 1] - 1], perhaps with repeats. */
typedef struct geli_neighbours {
    uint32_t *start, *list;
} geli_neighbours;

/* From `count` elements of `arity` points each. */
geli_neighbours geli_find_neighbours(geli_store *store, const uint32_t *elements, uint32_t count, uint32_t arity,
                                     uint32_t point_count);

/* The indices of `keys`, each below key_count, in order of key and then of index. */
uint32_t *geli_sort_by_key(geli_store *store, const uint32_t *keys, uint32_t count, uint32_t key_count);

#endif
