/* Graph-coloured batches of any kind of constraint, and the sweeps that hand them to kernels.
 *
 * Particles are divided into tiles that fit the cache. Constraints within one tile are coloured among themselves, so
 * one task sweeps a whole tile with no barrier. The few that cross tiles, the seams, are coloured separately and solved
 * next, a colour at a time. Those that get no colour, the overflow, are solved last and serially.
 *
 * A run is eight consecutive particles that start at a multiple of eight. A bundle is eight constraints that join runs
 * of one tile lane by lane, so it needs no gather or scatter. A tile's bundles are solved before its other constraints,
 * with its runs transposed to structure-of-arrays form, which is several times quicker. */
#ifndef GELATIN_PHYSICS_BATCH_BATCHES_H
#define GELATIN_PHYSICS_BATCH_BATCHES_H

#include <gelatin/physics.h>

#include "physics/batch/records.h"

/* Constraints that share no particle. The last block is padded with copies of the last one. */
typedef struct geli_batch {
    uint32_t first, count;
} geli_batch;

typedef struct geli_batches {
    uint32_t particle_count, tile_count, bundle_count;
    size_t blocks_offset, bundles_offset; /* bytes from this header, so that the cache can move */
    geli_batch batch[];
} geli_batches;

/* The batches come in groups of COLOURS: one for each tile, then these. The overflow uses only its group's first. */
static inline uint32_t seam_group(uint32_t tile_count)
{
    return tile_count;
}

static inline uint32_t overflow_group(uint32_t tile_count)
{
    return tile_count + 1;
}

/* A bundle is in the band of its last particle. */
static inline uint32_t bundle_group(uint32_t tile_count, uint32_t band)
{
    return tile_count + 2 + band;
}

size_t geli_batches_size(geli_records records);

/* Particles are stored as byte offsets into an array of gel_particle. A bundle holds those of its first record, then a
 * column for each other field. */
geli_batches *geli_batches_build(geli_records records, void *memory, void *scratch);

static inline const void *geli_blocks(const geli_batches *batches)
{
    return (const char *)batches + batches->blocks_offset;
}

static inline const void *geli_bundles(const geli_batches *batches)
{
    return (const char *)batches + batches->bundles_offset;
}

/* Solves the slots, bundles or items from `first` up to `end`. */
typedef void geli_kernel(const void *job, uint32_t first, uint32_t end);

typedef struct geli_sweep {
    const geli_batches *batches;
    geli_kernel *kernel;
    geli_kernel *serial_kernel;             /* one lane wide, for the overflow */
    geli_kernel *bundle_kernel, *transpose; /* if there may be bundles; `transpose` takes a range of particles */
    const void *job;
    geli_kernel *prepare; /* if set, runs on each tile's particles just before its constraints */
    const void *prepare_job;
} geli_sweep;

void geli_sweep_batches(const gel_context *context, const geli_sweep *sweep);

/* In exactly the opposite order, without `prepare`. */
void geli_sweep_batches_back(const gel_context *context, const geli_sweep *sweep);

/* For constraints with no bundles, in two steps that are each symmetric. The first is `prepare` and each tile's first
 * colour. The second goes in to each tile's second colour, which it solves once, and out again the same way. */
void geli_sweep_first_colours(const gel_context *context, const geli_sweep *sweep);
void geli_sweep_in_and_out(const gel_context *context, const geli_sweep *sweep);

/* Runs a kernel over independent items, a tile a task. */
void geli_sweep_items(const gel_context *context, geli_kernel *kernel, const void *job, uint32_t count);

/* For reductions: the items are cut into at most MAX_SLICES slices, by their count alone, and each slice has its own
 * result. */
enum {
    MAX_SLICES = 64
};
typedef void geli_slice_kernel(void *job, uint32_t slice, uint32_t first, uint32_t end);

/* Returns how many slices there were. */
uint32_t geli_sweep_slices(const gel_context *context, geli_slice_kernel *kernel, void *job, uint32_t count);

#endif
