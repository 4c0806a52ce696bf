#include "base/arena.h"

#include <string.h>

#include "mesh/support.h"

/* A cache line, so that no particle straddles two. */
enum {
    ALIGNMENT = 64
};

typedef struct geli_block {
    struct geli_block *next;
    size_t bytes;
    void *items;
} geli_block;

void *geli_take(geli_store *store, size_t count, size_t size)
{
    size_t bytes = 0;
    bool too_large = __builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2;
    geli_block *block =
        store->failed || too_large ? NULL : geli_allocate(&store->context, 1, sizeof *block + ALIGNMENT + bytes);
    if (!block) {
        store->failed = true;
        return NULL;
    }
    *block = (geli_block){store->blocks, bytes, (char *)(block + 1) + ALIGNMENT - (uintptr_t)(block + 1) % ALIGNMENT};
    store->blocks = block;
    store->bytes += bytes;
    return block->items;
}

void *geli_take_zeroed(geli_store *store, size_t count, size_t size)
{
    void *items = geli_take(store, count, size);
    return items ? memset(items, 0, count * size) : NULL;
}

void *geli_take_copy(geli_store *store, const void *items, size_t count, size_t size)
{
    void *copy = geli_take(store, count, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

void geli_give_back(geli_store *store, const void *items)
{
    for (geli_block **link = &store->blocks; *link; link = &(*link)->next) {
        geli_block *block = *link;
        if (block->items == items) {
            *link = block->next;
            store->bytes -= block->bytes;
            geli_free(&store->context, block);
            return;
        }
    }
}

bool geli_store_clear(geli_store *store)
{
    while (store->blocks)
        geli_give_back(store, store->blocks->items);
    bool whole = !store->failed;
    store->failed = false;
    return whole;
}

bool geli_append(geli_store *store, geli_list *list, const void *item, size_t size)
{
    if (list->count == list->room) {
        store->failed |= list->room > UINT32_MAX / 8;
        uint32_t room = 2 * list->room + 256;
        void *items = geli_take(store, room, size);
        if (!items)
            return false;
        if (list->count)
            memcpy(items, list->items, list->count * size);
        geli_give_back(store, list->items);
        *list = (geli_list){items, list->count, room};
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
        geli_entry *entry = &table->entries[at & (table->room - 1)];
        if (entry->a == GEL_NONE || (entry->a == a && entry->b == b))
            return entry;
    }
}

static bool grow_table(geli_store *store, geli_table *table)
{
    store->failed |= table->room > UINT32_MAX / 8;
    geli_table larger = {NULL, table->count, table->room ? 4 * table->room : 1024};
    larger.entries = geli_take(store, larger.room, sizeof(geli_entry));
    if (!larger.entries)
        return false;
    memset(larger.entries, 0xFF, larger.room * sizeof(geli_entry));
    for (uint32_t i = 0; i < table->room; i++)
        if (table->entries[i].a != GEL_NONE)
            *find_entry(&larger, table->entries[i].a, table->entries[i].b) = table->entries[i];
    geli_give_back(store, table->entries);
    *table = larger;
    return true;
}

uint32_t *geli_table_at(geli_store *store, geli_table *table, uint32_t a, uint32_t b, uint32_t fresh)
{
    if (table->count >= table->room / 2 && !grow_table(store, table))
        return NULL;
    geli_entry *entry = find_entry(table, a, b);
    if (entry->a == GEL_NONE) {
        *entry = (geli_entry){a, b, fresh};
        table->count++;
    }
    return &entry->value;
}

geli_neighbours geli_find_neighbours(geli_store *store, const uint32_t *elements, uint32_t count, uint32_t arity,
                                     uint32_t point_count)
{
    size_t corners = (size_t)count * arity;
    uint32_t *start = geli_take_zeroed(store, (size_t)point_count + 2, sizeof *start);
    uint32_t *list = geli_take(store, corners * (arity - 1), sizeof *list);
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

uint32_t *geli_sort_by_key(geli_store *store, const uint32_t *keys, uint32_t count, uint32_t key_count)
{
    uint32_t *order = geli_take(store, count, sizeof *order);
    uint32_t *next = geli_take_zeroed(store, (size_t)key_count + 1, sizeof *next);
    if (!order || !next)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        next[keys[i] + 1]++;
    for (uint32_t key = 0; key < key_count; key++)
        next[key + 1] += next[key];
    for (uint32_t i = 0; i < count; i++)
        order[next[keys[i]]++] = i;
    geli_give_back(store, next);
    return order;
}
