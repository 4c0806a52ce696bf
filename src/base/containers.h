/* Containers whose memory is in an arena. */
#ifndef GELATIN_BASE_CONTAINERS_H
#define GELATIN_BASE_CONTAINERS_H

#include "base/arena.h"

/* A growing array. Start it zeroed. */
typedef struct geli_list {
    void *items;
    uint32_t count, capacity;
} geli_list;

/* Adds an item at the end, unless memory runs out. */
bool geli_append(geli_arena *arena, geli_list *list, const void *item, size_t size);

/* A hash table from pairs of numbers to a number. Start it zeroed. */
typedef struct geli_table {
    struct geli_entry *entries;
    uint32_t count, capacity;
} geli_table;

/* The value for a pair, which starts as `fresh`; NULL if memory runs out. It lasts until the next call. `a` is never
 * GEL_NONE. */
uint32_t *geli_table_at(geli_arena *arena, geli_table *table, uint32_t a, uint32_t b, uint32_t fresh);

/* Who is next to whom: the neighbours of i are list[start[i]] to list[start[i + 1] - 1], perhaps with repeats. */
typedef struct geli_neighbours {
    uint32_t *start, *list;
} geli_neighbours;

/* From `count` elements of `arity` points each. */
geli_neighbours geli_find_neighbours(geli_arena *arena, const uint32_t *elements, uint32_t count, uint32_t arity,
                                     uint32_t point_count);

/* The indices of `keys`, each below key_count, in order of key and then of index. */
uint32_t *geli_sort_by_key(geli_arena *arena, const uint32_t *keys, uint32_t count, uint32_t key_count);

#endif
