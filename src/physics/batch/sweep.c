/* Hands batches and ranges of items to kernels, on the context's threads. */
#include "base/schedule.h"
#include "physics/batch/batches.h"

/* With fewer tasks than this, waking a thread costs more than it saves. */
enum {
    MIN_PARALLEL_TASKS = 3
};

static void dispatch_tasks(const gel_context *context, gel_task_fn *task, const void *job, uint32_t count)
{
    run_tasks(count < MIN_PARALLEL_TASKS ? NULL : context, task, (void *)job, count);
}

typedef struct range_job {
    geli_kernel *kernel;
    const void *job;
    geli_batch range;
} range_job;

static void range_task(void *data, uint32_t index)
{
    const range_job *job = data;
    job->kernel(job->job, job->range.first + index * TILE, job->range.first + chunk_end(job->range.count, TILE, index));
}

static void sweep_range(const gel_context *context, geli_kernel *kernel, const void *job, geli_batch range)
{
    dispatch_tasks(context, range_task, &(range_job){kernel, job, range}, chunk_count(range.count, TILE));
}

void geli_sweep_items(const gel_context *context, geli_kernel *kernel, const void *job, uint32_t count)
{
    sweep_range(context, kernel, job, (geli_batch){0, count});
}

/* From the colour `first` on. Colours are given out in order, so the used ones come before any empty one. */
static void sweep_colours(const gel_context *context, const geli_sweep *sweep, uint32_t group, uint32_t first,
                          bool backward)
{
    const geli_batch *batch = &sweep->batches->batch[(size_t)group * COLOURS];
    uint32_t used = first;
    while (used < COLOURS && batch[used].count)
        used++;
    for (uint32_t i = first; i < used; i++)
        sweep_range(context, sweep->kernel, sweep->job, batch[backward ? used - 1 - (i - first) : i]);
}

static const geli_batch *bundles_in(const geli_sweep *sweep, uint32_t band)
{
    return &sweep->batches->batch[(size_t)bundle_group(sweep->batches->tile_count, band) * COLOURS];
}

static void sweep_band(const geli_sweep *sweep, uint32_t band, bool backward)
{
    const geli_batch *batches = bundles_in(sweep, band);
    for (uint32_t i = 0; i < COLOURS; i++) {
        geli_batch batch = batches[backward ? COLOURS - 1 - i : i];
        if (batch.count)
            sweep->bundle_kernel(sweep->job, batch.first, batch.first + batch.count);
    }
}

static bool has_bundles(const geli_sweep *sweep, uint32_t tile)
{
    const geli_batch *last = bundles_in(sweep, (tile + 1) * (TILE / BAND)) - 1;
    return last->first + last->count > bundles_in(sweep, tile * (TILE / BAND))->first;
}

static void sweep_tile(void *data, uint32_t tile)
{
    const geli_sweep *sweep = data;
    uint32_t end = chunk_end(sweep->batches->particle_count, TILE, tile);
    bool bundled = has_bundles(sweep, tile);
    for (uint32_t band = tile * (TILE / BAND); band * BAND < end; band++) {
        if (sweep->prepare)
            sweep->prepare(sweep->prepare_job, band * BAND, chunk_end(end, BAND, band));
        if (bundled) {
            sweep->transpose(sweep->job, band * BAND, chunk_end(end, BAND, band));
            sweep_band(sweep, band, false);
        }
    }
    if (bundled)
        sweep->transpose(sweep->job, tile * TILE, end);
    sweep_colours(NULL, sweep, tile, 0, false);
}

static void sweep_tile_back(void *data, uint32_t tile)
{
    const geli_sweep *sweep = data;
    uint32_t end = chunk_end(sweep->batches->particle_count, TILE, tile);
    sweep_colours(NULL, sweep, tile, 0, true);
    if (!has_bundles(sweep, tile))
        return;
    sweep->transpose(sweep->job, tile * TILE, end);
    for (uint32_t band = chunk_count(end, BAND); band-- > tile * (TILE / BAND);) {
        sweep_band(sweep, band, true);
        sweep->transpose(sweep->job, band * BAND, chunk_end(end, BAND, band));
    }
}

static void sweep_overflow(const geli_sweep *sweep, bool backward)
{
    geli_batch overflow = sweep->batches->batch[(size_t)overflow_group(sweep->batches->tile_count) * COLOURS];
    for (uint32_t i = 0; i < overflow.count; i++) {
        uint32_t slot = overflow.first + (backward ? overflow.count - 1 - i : i);
        sweep->serial_kernel(sweep->job, slot, slot + 1);
    }
}

void geli_sweep_batches(const gel_context *context, const geli_sweep *sweep)
{
    dispatch_tasks(context, sweep_tile, sweep, sweep->batches->tile_count);
    sweep_colours(context, sweep, seam_group(sweep->batches->tile_count), 0, false);
    sweep_overflow(sweep, false);
}

void geli_sweep_batches_back(const gel_context *context, const geli_sweep *sweep)
{
    sweep_overflow(sweep, true);
    sweep_colours(context, sweep, seam_group(sweep->batches->tile_count), 0, true);
    dispatch_tasks(context, sweep_tile_back, sweep, sweep->batches->tile_count);
}

static void sweep_first_colour(void *data, uint32_t tile)
{
    const geli_sweep *sweep = data;
    if (sweep->prepare)
        sweep->prepare(sweep->prepare_job, tile * TILE, chunk_end(sweep->batches->particle_count, TILE, tile));
    sweep_range(NULL, sweep->kernel, sweep->job, sweep->batches->batch[(size_t)tile * COLOURS]);
}

void geli_sweep_first_colours(const gel_context *context, const geli_sweep *sweep)
{
    dispatch_tasks(context, sweep_first_colour, sweep, sweep->batches->tile_count);
}

static void sweep_tile_in_and_out(void *data, uint32_t tile)
{
    sweep_colours(NULL, data, tile, 1, true);
    sweep_colours(NULL, data, tile, 2, false);
}

void geli_sweep_in_and_out(const gel_context *context, const geli_sweep *sweep)
{
    sweep_overflow(sweep, true);
    sweep_colours(context, sweep, seam_group(sweep->batches->tile_count), 0, true);
    dispatch_tasks(context, sweep_tile_in_and_out, sweep, sweep->batches->tile_count);
    sweep_colours(context, sweep, seam_group(sweep->batches->tile_count), 0, false);
    sweep_overflow(sweep, false);
}

typedef struct slice_job {
    geli_slice_kernel *kernel;
    void *job;
    uint32_t count, length;
} slice_job;

static void slice_task(void *data, uint32_t slice)
{
    const slice_job *job = data;
    job->kernel(job->job, slice, slice * job->length, chunk_end(job->count, job->length, slice));
}

uint32_t geli_sweep_slices(const gel_context *context, geli_slice_kernel *kernel, void *job, uint32_t count)
{
    if (count == 0)
        return 0;
    uint32_t length = chunk_count(chunk_count(count, TILE), MAX_SLICES) * TILE, slices = chunk_count(count, length);
    dispatch_tasks(context, slice_task, &(slice_job){kernel, job, count, length}, slices);
    return slices;
}
