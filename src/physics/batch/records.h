/* A list of constraints of any kind, as the builders of batches read it, and the sizes that batches.h explains. */
#ifndef GELATIN_PHYSICS_BATCH_RECORDS_H
#define GELATIN_PHYSICS_BATCH_RECORDS_H

#include <string.h>

#include <gelatin/base.h>

enum {
    BLOCK = 8, /* constraints stored side by side, a column for each of their fields */
    COLOURS = 32,
    TILE = 2048,
    BAND = 512, /* particles of a tile whose bundles are solved together, within the nearest cache */
    CACHE_LINE = 64
};

/* Records made of 4-byte fields, the first `arity` of which are particle indices. */
typedef struct geli_records {
    const void *items;
    uint32_t count, fields, arity;
    uint32_t columns; /* in a block; `derive` fills those past `fields` */
    uint32_t particle_count;
    bool may_bundle;
    void (*derive)(const void *source, uint32_t item, void *block, uint32_t k);
    const void *source;
    void (*disable)(void *block, uint32_t k); /* if set, makes a block's padding lane have no effect */
} geli_records;

static inline uint32_t field_of(const geli_records *records, uint32_t item, uint32_t field)
{
    uint32_t value = 0;
    memcpy(&value, (const char *)records->items + ((size_t)item * records->fields + field) * sizeof value,
           sizeof value);
    return value;
}

#endif
