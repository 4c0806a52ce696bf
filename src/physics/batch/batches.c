/* Builds batches: colours the constraints greedily, then lays each batch out in blocks or bundles. */
#include "physics/batch/batches.h"

#include "base/schedule.h"
#include "base/sizes.h"
#include "physics/batch/bundles.h"

/* A record's position is first its batch, and later its slot. A bundle's leader holds it for the whole bundle. */
typedef struct batch_builder {
    const geli_records *records;
    geli_batches *batches;
    uint32_t *positions, *leaders;
    uint32_t *used_colours; /* three masks of colours for each particle */
} batch_builder;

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
    return size_with(sizeof(geli_batches) + CACHE_LINE, batch_count(tile_count), sizeof(geli_batch));
}

size_t gel_scratch_size(uint32_t constraint_count, uint32_t particle_count)
{
    return size_with(0, 2 * (uint64_t)constraint_count + MASKS * (uint64_t)particle_count, sizeof(uint32_t));
}

/* A bundle is smaller than the block that its records would fill. */
size_t geli_batches_size(geli_records records)
{
    uint32_t tile_count = chunk_count(records.particle_count, TILE),
             max_batches = bundle_group(tile_count, 0) * COLOURS;
    uint64_t partial_blocks = max_batches < records.count ? max_batches : records.count;
    return size_with(header_size(tile_count), records.count / BLOCK + partial_blocks,
                     records.columns * BLOCK * sizeof(uint32_t));
}

/* Takes the first colour that no particle of the record has used in this mask. COLOURS if there is none. */
static inline uint32_t take_colour(const batch_builder *builder, uint32_t item, uint32_t mask)
{
    uint32_t used = 0;
    for (uint32_t k = 0; k < builder->records->arity; k++)
        used |= builder->used_colours[MASKS * field_of(builder->records, item, k) + mask];
    if (used == UINT32_MAX)
        return COLOURS;
    uint32_t colour = (uint32_t)__builtin_ctz(~used);
    for (uint32_t k = 0; k < builder->records->arity; k++)
        builder->used_colours[MASKS * field_of(builder->records, item, k) + mask] |= 1u << colour;
    return colour;
}

static inline uint32_t choose_batch(const batch_builder *builder, uint32_t item)
{
    uint32_t tile_count = builder->batches->tile_count, tile = field_of(builder->records, item, 0) / TILE;
    bool seam = false;
    for (uint32_t k = 1; k < builder->records->arity; k++)
        seam |= field_of(builder->records, item, k) / TILE != tile;
    uint32_t colour = take_colour(builder, item, seam ? SEAM_MASK : TILE_MASK);
    if (colour == COLOURS)
        return overflow_group(tile_count) * COLOURS;
    return (seam ? seam_group(tile_count) : tile) * COLOURS + colour;
}

static inline bool is_bundled(const batch_builder *builder, uint32_t item)
{
    uint32_t leader = builder->leaders[item];
    return leader != GEL_NONE && builder->leaders[leader] == leader;
}

static uint32_t last_particle(const geli_records *records, uint32_t item)
{
    uint32_t last = 0;
    for (uint32_t k = 0; k < records->arity; k++)
        last = field_of(records, item, k) > last ? field_of(records, item, k) : last;
    return last;
}

/* A bundle that gets no colour is split into single constraints. */
static void colour_records(const batch_builder *builder)
{
    geli_batch *batch = builder->batches->batch;
    for (uint32_t i = 0; i < builder->records->count; i++) {
        uint32_t colour = builder->leaders[i] == i ? take_colour(builder, i, BUNDLE_MASK) : COLOURS;
        if (colour < COLOURS) {
            builder->positions[i] =
                bundle_group(builder->batches->tile_count, last_particle(builder->records, i) / BAND) * COLOURS +
                colour;
            batch[builder->positions[i]].count++;
        } else if (builder->leaders[i] == i) {
            builder->leaders[i] = GEL_NONE;
        }
    }
    for (uint32_t i = 0; i < builder->records->count; i++) {
        if (!is_bundled(builder, i)) {
            builder->positions[i] = choose_batch(builder, i);
            batch[builder->positions[i]].count++;
        }
    }
}

static void lay_out_batches(const batch_builder *builder)
{
    geli_batches *batches = builder->batches;
    uint32_t first_of_bundles = bundle_group(batches->tile_count, 0) * COLOURS, slots = 0, bundles = 0;
    for (uint32_t b = 0; b < batch_count(batches->tile_count); b++) {
        uint32_t count = batches->batch[b].count;
        batches->batch[b] = (geli_batch){b < first_of_bundles ? slots : bundles, 0};
        if (b < first_of_bundles)
            slots += chunk_count(count, BLOCK) * BLOCK;
        else
            bundles += count;
    }
    batches->bundle_count = bundles;
    batches->bundles_offset = batches->blocks_offset + (size_t)slots * builder->records->columns * sizeof(uint32_t);
    for (uint32_t i = 0; i < builder->records->count; i++) {
        if (builder->leaders[i] == i || !is_bundled(builder, i)) {
            geli_batch *batch = &batches->batch[builder->positions[i]];
            builder->positions[i] = batch->first + batch->count++;
        }
    }
}

static uint32_t *slot_fields(const batch_builder *builder, uint32_t slot)
{
    return (uint32_t *)((char *)builder->batches + builder->batches->blocks_offset) +
           (size_t)(slot / BLOCK) * builder->records->columns * BLOCK + slot % BLOCK;
}

static void fill_slot(const batch_builder *builder, uint32_t item)
{
    const geli_records *records = builder->records;
    uint32_t slot = builder->positions[item], *fields = slot_fields(builder, slot);
    for (uint32_t k = 0; k < records->fields; k++)
        fields[(size_t)k * BLOCK] =
            field_of(records, item, k) * (k < records->arity ? (uint32_t)sizeof(gel_particle) : 1);
    if (records->derive)
        records->derive(records->source, item, fields - slot % BLOCK, slot % BLOCK);
}

static void fill_bundle(const batch_builder *builder, uint32_t item)
{
    const geli_records *records = builder->records;
    uint32_t arity = records->arity, lane = field_of(records, item, 0) % BLOCK;
    uint32_t *fields = (uint32_t *)((char *)builder->batches + builder->batches->bundles_offset) +
                       (size_t)builder->positions[builder->leaders[item]] * (arity + (records->fields - arity) * BLOCK);
    for (uint32_t k = 0; k < arity; k++)
        fields[k] = (field_of(records, item, k) - lane) * (uint32_t)sizeof(gel_particle);
    for (uint32_t k = arity; k < records->fields; k++)
        fields[arity + (k - arity) * BLOCK + lane] = field_of(records, item, k);
}

/* Fills the rest of each batch's last block with copies of its last constraint. */
static void pad_blocks(const batch_builder *builder)
{
    const geli_batch *batch = builder->batches->batch;
    for (uint32_t b = 0; b < bundle_group(builder->batches->tile_count, 0) * COLOURS; b++) {
        for (uint32_t slot = batch[b].first + batch[b].count; slot % BLOCK; slot++) {
            uint32_t *fields = slot_fields(builder, slot);
            for (size_t k = 0; k < builder->records->columns; k++)
                memcpy(fields + k * BLOCK, fields + k * BLOCK - 1, sizeof *fields);
            if (builder->records->disable)
                builder->records->disable(fields - slot % BLOCK, slot % BLOCK);
        }
    }
}

geli_batches *geli_batches_build(geli_records records, void *memory, void *scratch)
{
    uint32_t tile_count = chunk_count(records.particle_count, TILE), *numbers = scratch;
    batch_builder builder = {&records, memory, numbers + records.count, numbers, numbers + 2 * (size_t)records.count};
    memset(memory, 0, header_size(tile_count));
    builder.batches->particle_count = records.particle_count;
    builder.batches->tile_count = tile_count;
    builder.batches->blocks_offset =
        header_size(tile_count) - ((uintptr_t)memory + header_size(tile_count)) % CACHE_LINE;
    if (records.may_bundle)
        geli_find_bundles(&records, builder.leaders, builder.positions);
    else
        memset(builder.leaders, 0xFF, records.count * sizeof *builder.leaders);

    memset(builder.used_colours, 0, MASKS * (size_t)records.particle_count * sizeof *builder.used_colours);
    colour_records(&builder);
    lay_out_batches(&builder);
    for (uint32_t i = 0; i < records.count; i++) {
        if (is_bundled(&builder, i))
            fill_bundle(&builder, i);
        else
            fill_slot(&builder, i);
    }
    pad_blocks(&builder);
    return builder.batches;
}
