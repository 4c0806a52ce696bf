/* The broad phase: a spatial hash with a level for each power of two. A box is kept once, by its low corner, on the
 * first level whose cells are as wide as it is. */
#include <string.h>

#include <gelatin/collision.h>

#include "base/sizes.h"
#include "base/vector.h"

enum {
    MIN_EXPONENT = -24,
    LEVELS = 64 /* the last takes every box that is larger still */
};

#define MAX_CELL_INDEX 1e9

typedef struct hash_entry {
    gel_box box;
    int32_t cell[3];
    uint32_t level; /* GEL_NONE for a box that overlaps nothing */
    uint32_t next;  /* in the same bucket */
} hash_entry;

/* Twice as many buckets follow the entries. */
struct gel_hash {
    uint64_t levels; /* a bit for each in use */
    uint32_t count;
    hash_entry entries[];
};

typedef struct hash_search {
    const gel_hash *hash;
    gel_box box;
    uint32_t self; /* the entry whose pairs are wanted, or GEL_NONE for a query */
    uint32_t *out;
    size_t capacity, count;
} hash_search;

size_t gel_hash_size(uint32_t count)
{
    return size_with(sizeof(gel_hash), count, sizeof(hash_entry) + 2 * sizeof(uint32_t));
}

static bool is_usable(gel_box box)
{
    return vec_within(box.low, FLT_MAX) && vec_within(box.high, FLT_MAX) && box_overlaps(box, box);
}

static uint32_t level_of(gel_box box)
{
    int exponent = 0;
    (void)frexpf(clamp(box_longest(box), FLT_MIN, FLT_MAX), &exponent);
    int level = exponent - MIN_EXPONENT;
    if (level < 0)
        return 0;
    return level < LEVELS ? (uint32_t)level : LEVELS - 1;
}

static void cell_of(gel_vec3 point, uint32_t level, int32_t cell[3])
{
    double scale = level == LEVELS - 1 ? 0 : ldexp(1, -MIN_EXPONENT - (int)level);
    for (uint32_t axis = 0; axis < 3; axis++) {
        double index = floor(vec_axis(point, axis) * scale);
        index = index < MAX_CELL_INDEX ? index : MAX_CELL_INDEX;
        cell[axis] = (int32_t)(index > -MAX_CELL_INDEX ? index : -MAX_CELL_INDEX);
    }
}

static size_t bucket_of(const gel_hash *hash, const int32_t cell[3], uint32_t level)
{
    uint64_t key = level;
    for (uint32_t axis = 0; axis < 3; axis++)
        key = (key + (uint32_t)cell[axis]) * 0x9E3779B97F4A7C15ULL;
    return (size_t)((key >> 33) * hash->count >> 30);
}

gel_hash *gel_hash_fill(void *memory, const gel_box *boxes, uint32_t count)
{
    gel_hash *hash = memory;
    hash->levels = 0;
    hash->count = count;
    uint32_t *buckets = memset(hash->entries + count, 0xFF, 2 * sizeof *buckets * count);
    for (uint32_t i = 0; i < count; i++) {
        hash_entry *entry = &hash->entries[i];
        *entry = (hash_entry){.box = boxes[i], .level = GEL_NONE};
        if (!is_usable(entry->box))
            continue;
        entry->level = level_of(entry->box);
        cell_of(entry->box.low, entry->level, entry->cell);
        uint32_t *bucket = &buckets[bucket_of(hash, entry->cell, entry->level)];
        entry->next = *bucket;
        *bucket = i;
        hash->levels |= 1ULL << entry->level;
    }
    return hash;
}

/* A pair is reported from its smaller box, or within a level from the earlier. */
static void try_entry(hash_search *search, uint32_t index)
{
    const hash_entry *entries = search->hash->entries;
    uint32_t self = search->self;
    if (!box_overlaps(entries[index].box, search->box) ||
        (self != GEL_NONE && entries[self].level == entries[index].level && index <= self))
        return;
    size_t slot = search->count++;
    if (slot >= search->capacity)
        return;
    if (self == GEL_NONE) {
        search->out[slot] = index;
        return;
    }
    search->out[2 * slot] = self < index ? self : index;
    search->out[2 * slot + 1] = self < index ? index : self;
}

static void search_cell(hash_search *search, const int32_t cell[3], uint32_t level)
{
    const gel_hash *hash = search->hash;
    const uint32_t *buckets = (const void *)(hash->entries + hash->count);
    for (uint32_t i = buckets[bucket_of(hash, cell, level)]; i != GEL_NONE; i = hash->entries[i].next)
        if (hash->entries[i].level == level && memcmp(hash->entries[i].cell, cell, sizeof hash->entries[i].cell) == 0)
            try_entry(search, i);
}

static void search_level(hash_search *search, uint32_t level)
{
    int32_t low[3];
    int32_t high[3];
    cell_of(search->box.low, level, low);
    cell_of(search->box.high, level, high);
    double cells = 1;
    for (uint32_t axis = 0; axis < 3; axis++)
        cells *= (double)high[axis] - low[axis] + 2;
    if (cells > search->hash->count) {
        for (uint32_t i = 0; i < search->hash->count; i++)
            if (search->hash->entries[i].level == level)
                try_entry(search, i);
        return;
    }
    int32_t cell[3];
    for (cell[2] = low[2] - 1; cell[2] <= high[2]; cell[2]++)
        for (cell[1] = low[1] - 1; cell[1] <= high[1]; cell[1]++)
            for (cell[0] = low[0] - 1; cell[0] <= high[0]; cell[0]++)
                search_cell(search, cell, level);
}

static void search_levels(hash_search *search, uint32_t first)
{
    for (uint32_t level = first; level < LEVELS; level++)
        if (search->hash->levels >> level & 1)
            search_level(search, level);
}

size_t gel_hash_pairs(const gel_hash *hash, uint32_t *pairs, size_t capacity)
{
    hash_search search = {.hash = hash, .capacity = capacity};
    search.out = pairs;
    for (search.self = 0; search.self < hash->count; search.self++) {
        search.box = hash->entries[search.self].box;
        search_levels(&search, hash->entries[search.self].level);
    }
    return search.count;
}

size_t gel_hash_query(const gel_hash *hash, gel_box box, uint32_t *indices, size_t capacity)
{
    hash_search search = {.hash = hash, .box = box, .self = GEL_NONE, .capacity = capacity};
    search.out = indices;
    if (is_usable(box))
        search_levels(&search, 0);
    return search.count;
}
