#include "physics/batch/batches.h"

#include "base/schedule.h"

/* While building, a record's place is its batch and later its slot, unless it follows the leader of a bundle. */
typedef struct building {
    const geli_records *records;
    geli_batches *batches;
    uint32_t *places, *leaders;
    uint32_t *taken; /* three masks of colours for each particle */
} building;

enum {
    TILE_MASK,
    SEAM_MASK,
    BUNDLE_MASK,
    MASKS
};

static uint32_t batch_count(uint32_t tile_count)
{
    return bundle_group(tile_count, tile_count * (TILE / BAND)) * COLOURS;
}

static size_t header_size(uint32_t tile_count)
{
    return sizeof(geli_batches) + batch_count(tile_count) * sizeof(geli_batch) + CACHE_LINE;
}

size_t gel_scratch_size(uint32_t constraint_count, uint32_t particle_count)
{
    return (2 * (size_t)constraint_count + MASKS * (size_t)particle_count) * sizeof(uint32_t);
}

/* A bundle is smaller than the block that its records would fill. */
size_t geli_batches_size(geli_records records)
{
    uint32_t tile_count = chunk_count(records.particle_count, TILE), most = bundle_group(tile_count, 0) * COLOURS;
    size_t partial_blocks = most < records.count ? most : records.count;
    return header_size(tile_count) +
           (records.count / BLOCK + partial_blocks) * records.columns * BLOCK * sizeof(uint32_t);
}

/* Takes the first colour that none of a record's particles has in one of its masks. COLOURS if there is none. */
static inline uint32_t take_colour(const building *work, uint32_t item, uint32_t mask)
{
    uint32_t used = 0;
    for (uint32_t k = 0; k < work->records->arity; k++)
        used |= work->taken[MASKS * field_of(work->records, item, k) + mask];
    if (used == UINT32_MAX)
        return COLOURS;
    uint32_t colour = (uint32_t)__builtin_ctz(~used);
    for (uint32_t k = 0; k < work->records->arity; k++)
        work->taken[MASKS * field_of(work->records, item, k) + mask] |= 1u << colour;
    return colour;
}

static inline uint32_t choose_batch(const building *work, uint32_t item)
{
    uint32_t tile_count = work->batches->tile_count, tile = field_of(work->records, item, 0) / TILE;
    bool seam = false;
    for (uint32_t k = 1; k < work->records->arity; k++)
        seam |= field_of(work->records, item, k) / TILE != tile;
    uint32_t colour = take_colour(work, item, seam ? SEAM_MASK : TILE_MASK);
    if (colour == COLOURS)
        return overflow_group(tile_count) * COLOURS;
    return (seam ? seam_group(tile_count) : tile) * COLOURS + colour;
}

static inline bool is_bundled(const building *work, uint32_t item)
{
    uint32_t leader = work->leaders[item];
    return leader != GEL_NONE && work->leaders[leader] == leader;
}

static uint32_t last_particle(const geli_records *records, uint32_t item)
{
    uint32_t last = 0;
    for (uint32_t k = 0; k < records->arity; k++)
        last = field_of(records, item, k) > last ? field_of(records, item, k) : last;
    return last;
}

/* A bundle that finds no colour breaks up. */
static void colour_records(const building *work)
{
    geli_batch *batch = work->batches->batch;
    for (uint32_t i = 0; i < work->records->count; i++) {
        uint32_t colour = work->leaders[i] == i ? take_colour(work, i, BUNDLE_MASK) : COLOURS;
        if (colour < COLOURS) {
            work->places[i] =
                bundle_group(work->batches->tile_count, last_particle(work->records, i) / BAND) * COLOURS + colour;
            batch[work->places[i]].count++;
        } else if (work->leaders[i] == i) {
            work->leaders[i] = GEL_NONE;
        }
    }
    for (uint32_t i = 0; i < work->records->count; i++) {
        if (!is_bundled(work, i)) {
            work->places[i] = choose_batch(work, i);
            batch[work->places[i]].count++;
        }
    }
}

static void place_batches(const building *work)
{
    geli_batches *batches = work->batches;
    uint32_t first_of_bundles = bundle_group(batches->tile_count, 0) * COLOURS, slots = 0, bundles = 0;
    for (uint32_t b = 0; b < batch_count(batches->tile_count); b++) {
        uint32_t count = batches->batch[b].count;
        batches->batch[b] = (geli_batch){b < first_of_bundles ? slots : bundles, 0};
        if (b < first_of_bundles)
            slots += chunk_count(count, BLOCK) * BLOCK;
        else
            bundles += count;
    }
    batches->bundles_offset = batches->blocks_offset + (size_t)slots * work->records->columns * sizeof(uint32_t);
    for (uint32_t i = 0; i < work->records->count; i++) {
        if (work->leaders[i] == i || !is_bundled(work, i)) {
            geli_batch *batch = &batches->batch[work->places[i]];
            work->places[i] = batch->first + batch->count++;
        }
    }
}

static uint32_t *slot_fields(const building *work, uint32_t slot)
{
    return (uint32_t *)((char *)work->batches + work->batches->blocks_offset) +
           (size_t)(slot / BLOCK) * work->records->columns * BLOCK + slot % BLOCK;
}

static void fill_slot(const building *work, uint32_t item)
{
    const geli_records *records = work->records;
    uint32_t slot = work->places[item], *fields = slot_fields(work, slot);
    for (uint32_t k = 0; k < records->fields; k++)
        fields[(size_t)k * BLOCK] =
            field_of(records, item, k) * (k < records->arity ? (uint32_t)sizeof(gel_particle) : 1);
    if (records->derive)
        records->derive(records->source, item, fields - slot % BLOCK, slot % BLOCK);
}

static void fill_bundle(const building *work, uint32_t item)
{
    const geli_records *records = work->records;
    uint32_t arity = records->arity, lane = field_of(records, item, 0) % BLOCK;
    uint32_t *fields = (uint32_t *)((char *)work->batches + work->batches->bundles_offset) +
                       (size_t)work->places[work->leaders[item]] * (arity + (records->fields - arity) * BLOCK);
    for (uint32_t k = 0; k < arity; k++)
        fields[k] = (field_of(records, item, k) - lane) * (uint32_t)sizeof(gel_particle);
    for (uint32_t k = arity; k < records->fields; k++)
        fields[arity + (k - arity) * BLOCK + lane] = field_of(records, item, k);
}

static void pad_blocks(const building *work)
{
    const geli_batch *batch = work->batches->batch;
    for (uint32_t b = 0; b < bundle_group(work->batches->tile_count, 0) * COLOURS; b++) {
        for (uint32_t slot = batch[b].first + batch[b].count; slot % BLOCK; slot++) {
            uint32_t *fields = slot_fields(work, slot);
            for (size_t k = 0; k < work->records->columns; k++)
                memcpy(fields + k * BLOCK, fields + k * BLOCK - 1, sizeof *fields);
            if (work->records->disable)
                work->records->disable(fields - slot % BLOCK, slot % BLOCK);
        }
    }
}

geli_batches *geli_batches_build(geli_records records, void *memory, void *scratch)
{
    uint32_t tile_count = chunk_count(records.particle_count, TILE), *numbers = scratch;
    building work = {&records, memory, numbers + records.count, numbers, numbers + 2 * (size_t)records.count};
    memset(memory, 0, header_size(tile_count));
    work.batches->particle_count = records.particle_count;
    work.batches->tile_count = tile_count;
    work.batches->blocks_offset = header_size(tile_count) - ((uintptr_t)memory + header_size(tile_count)) % CACHE_LINE;
    if (records.may_bundle)
        geli_find_bundles(&records, work.leaders, work.places);
    else
        memset(work.leaders, 0xFF, records.count * sizeof *work.leaders);

    memset(work.taken, 0, MASKS * (size_t)records.particle_count * sizeof *work.taken);
    colour_records(&work);
    place_batches(&work);
    for (uint32_t i = 0; i < records.count; i++) {
        if (is_bundled(&work, i))
            fill_bundle(&work, i);
        else
            fill_slot(&work, i);
    }
    pad_blocks(&work);
    return work.batches;
}
