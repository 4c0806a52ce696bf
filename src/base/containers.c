#include "base/containers.h"

#include <string.h>

bool geli_append(geli_arena *arena, geli_list *list, const void *item, size_t size)
{
    if (list->count == list->capacity) {
        arena->failed |= list->capacity > UINT32_MAX / 8;
        uint32_t capacity = 2 * list->capacity + 256;
        void *items = geli_arena_resize(arena, list->items, capacity, size);
        if (!items)
            return false;
        *list = (geli_list){items, list->count, capacity};
    }
    memcpy((char *)list->items + list->count++ * size, item, size);
    return true;
}

typedef struct geli_entry {
    uint32_t a, b, value;
} geli_entry;

static geli_entry *find_entry(const geli_table *table, uint32_t a, uint32_t b)
{
    uint32_t at = (uint32_t)((((uint64_t)a << 32 | b) * 0x9E3779B97F4A7C15u) >> 32);
    for (;; at++) {
        geli_entry *entry = &table->entries[at & (table->capacity - 1)];
        if (entry->a == GEL_NONE || (entry->a == a && entry->b == b))
            return entry;
    }
}

static bool grow_table(geli_arena *arena, geli_table *table)
{
    arena->failed |= table->capacity > UINT32_MAX / 8;
    geli_table larger = {NULL, table->count, table->capacity ? 4 * table->capacity : 1024};
    larger.entries = geli_arena_alloc(arena, larger.capacity, sizeof(geli_entry));
    if (!larger.entries)
        return false;
    memset(larger.entries, 0xFF, larger.capacity * sizeof(geli_entry));
    for (uint32_t i = 0; i < table->capacity; i++)
        if (table->entries[i].a != GEL_NONE)
            *find_entry(&larger, table->entries[i].a, table->entries[i].b) = table->entries[i];
    geli_arena_free(arena, table->entries);
    *table = larger;
    return true;
}

uint32_t *geli_table_at(geli_arena *arena, geli_table *table, uint32_t a, uint32_t b, uint32_t fresh)
{
    if (table->count >= table->capacity / 2 && !grow_table(arena, table))
        return NULL;
    geli_entry *entry = find_entry(table, a, b);
    if (entry->a == GEL_NONE) {
        *entry = (geli_entry){a, b, fresh};
        table->count++;
    }
    return &entry->value;
}

geli_neighbours geli_find_neighbours(geli_arena *arena, const uint32_t *elements, uint32_t count, uint32_t arity,
                                     uint32_t point_count)
{
    size_t corners = (size_t)count * arity;
    uint32_t *start = geli_arena_zeroed(arena, (size_t)point_count + 2, sizeof *start);
    uint32_t *list = geli_arena_alloc(arena, corners * (arity - 1), sizeof *list);
    if (!start || !list)
        return (geli_neighbours){NULL, NULL};
    for (size_t i = 0; i < corners; i++)
        start[elements[i] + 2] += arity - 1;
    for (uint32_t i = 0; i < point_count; i++)
        start[i + 2] += start[i + 1];
    for (const uint32_t *element = elements; count > 0; count--, element += arity)
        for (uint32_t k = 0; k < arity; k++)
            for (uint32_t other = 0; other < arity; other++)
                if (other != k)
                    list[start[element[k] + 1]++] = element[other];
    return (geli_neighbours){start, list};
}

uint32_t *geli_sort_by_key(geli_arena *arena, const uint32_t *keys, uint32_t count, uint32_t key_count)
{
    uint32_t *order = geli_arena_alloc(arena, count, sizeof *order);
    uint32_t *next = geli_arena_zeroed(arena, (size_t)key_count + 1, sizeof *next);
    if (!order || !next)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        next[keys[i] + 1]++;
    for (uint32_t key = 0; key < key_count; key++)
        next[key + 1] += next[key];
    for (uint32_t i = 0; i < count; i++)
        order[next[keys[i]]++] = i;
    geli_arena_free(arena, next);
    return order;
}
