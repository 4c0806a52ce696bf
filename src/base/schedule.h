/* Runs a stage's tasks on the context's scheduler, or on this thread. */
#ifndef GELATIN_BASE_SCHEDULE_H
#define GELATIN_BASE_SCHEDULE_H

#include <gelatin/base.h>

static inline void run_tasks(const gel_context *context, gel_task_fn *task, void *job, uint32_t count)
{
    if (count > 1 && context && context->schedule) {
        context->schedule(context->scheduler, task, job, count);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        task(job, i);
}

/* Work is cut into chunks of a fixed size, never by thread count, so that sums come out the same. */
static inline uint32_t chunk_count(uint32_t items, uint32_t chunk)
{
    return items / chunk + (items % chunk != 0);
}

static inline uint32_t chunk_end(uint32_t items, uint32_t chunk, uint32_t index)
{
    return items - index * chunk < chunk ? items : (index + 1) * chunk;
}

#endif
