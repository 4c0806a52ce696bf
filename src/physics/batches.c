#include "physics/batches.h"

#include <string.h>

#include "physics/schedule.h"

static uint32_t batch_count(uint32_t tile_count)
{
    return (tile_count + 1) * COLOURS + 1;
}

static size_t header_size(uint32_t tile_count)
{
    return sizeof(geli_batches) + batch_count(tile_count) * sizeof(geli_batch) + CACHE_LINE;
}

size_t gel_scratch_size(uint32_t constraint_count, uint32_t particle_count)
{
    return ((size_t)constraint_count + 2 * (size_t)particle_count) * sizeof(uint32_t);
}

size_t geli_batches_size(geli_records records)
{
    uint32_t tile_count = chunk_count(records.particle_count, TILE);
    size_t partial_blocks = batch_count(tile_count) < records.count ? batch_count(tile_count) : records.count;
    return header_size(tile_count) +
           (records.count / BLOCK + partial_blocks) * records.columns * BLOCK * sizeof(uint32_t);
}

static inline uint32_t field_of(geli_records records, uint32_t item, uint32_t field)
{
    uint32_t value = 0;
    memcpy(&value, (const char *)records.items + ((size_t)item * records.fields + field) * sizeof value, sizeof value);
    return value;
}

/* Gives a record the first colour that none of its particles has. `taken` holds two masks a particle: one for its tile,
 * one for the seams. */
static inline uint32_t choose_batch(geli_records records, uint32_t item, uint32_t tile_count, uint32_t *taken)
{
    uint32_t tile = field_of(records, item, 0) / TILE, seam = 0, used = 0;
    for (uint32_t k = 1; k < records.arity; k++)
        seam |= field_of(records, item, k) / TILE != tile;
    for (uint32_t k = 0; k < records.arity; k++)
        used |= taken[2 * field_of(records, item, k) + seam];
    if (used == UINT32_MAX)
        return batch_count(tile_count) - 1;
    uint32_t colour = (uint32_t)__builtin_ctz(~used);
    for (uint32_t k = 0; k < records.arity; k++)
        taken[2 * field_of(records, item, k) + seam] |= 1u << colour;
    return (seam ? tile_count : tile) * COLOURS + colour;
}

static uint32_t *slot_fields(geli_batches *batches, uint32_t columns, uint32_t slot)
{
    return (uint32_t *)((char *)batches + batches->blocks_offset) + (size_t)(slot / BLOCK) * columns * BLOCK +
           slot % BLOCK;
}

static void pad_blocks(geli_batches *batches, geli_records records)
{
    for (uint32_t b = 0; b < batch_count(batches->tile_count); b++) {
        for (uint32_t slot = batches->batch[b].first + batches->batch[b].count; slot % BLOCK; slot++) {
            uint32_t *fields = slot_fields(batches, records.columns, slot);
            for (size_t k = 0; k < records.columns; k++)
                memcpy(fields + k * BLOCK, fields + k * BLOCK - 1, sizeof *fields);
            if (records.disable)
                records.disable(fields - slot % BLOCK, slot % BLOCK);
        }
    }
}

geli_batches *geli_batches_build(geli_records records, void *memory, void *scratch)
{
    geli_batches *batches = memory;
    uint32_t tile_count = chunk_count(records.particle_count, TILE);
    uint32_t *slots = scratch, *taken = slots + records.count;
    memset(batches, 0, header_size(tile_count));
    memset(taken, 0, 2 * (size_t)records.particle_count * sizeof *taken);
    batches->particle_count = records.particle_count;
    batches->tile_count = tile_count;
    batches->blocks_offset = header_size(tile_count) - ((uintptr_t)memory + header_size(tile_count)) % CACHE_LINE;

    for (uint32_t i = 0; i < records.count; i++) {
        slots[i] = choose_batch(records, i, tile_count, taken);
        batches->batch[slots[i]].count++;
    }
    for (uint32_t b = 0, next = 0; b < batch_count(tile_count); b++) {
        uint32_t blocks = chunk_count(batches->batch[b].count, BLOCK);
        batches->batch[b] = (geli_batch){next, 0};
        next += blocks * BLOCK;
    }
    for (uint32_t i = 0; i < records.count; i++) {
        geli_batch *batch = &batches->batch[slots[i]];
        slots[i] = batch->first + batch->count++;
        uint32_t *fields = slot_fields(batches, records.columns, slots[i]);
        for (uint32_t k = 0; k < records.fields; k++)
            fields[(size_t)k * BLOCK] =
                field_of(records, i, k) * (k < records.arity ? (uint32_t)sizeof(gel_particle) : 1);
        if (records.derive)
            records.derive(records.source, i, fields - slots[i] % BLOCK, slots[i] % BLOCK);
    }
    pad_blocks(batches, records);
    return batches;
}
