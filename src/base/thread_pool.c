/* A pool of threads that spin briefly, then sleep. The caller always works too, and can finish alone. */
#include <gelatin/world.h>

#include <stdatomic.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/system.h"

enum {
    MAX_THREADS = 256,
    CACHE_LINE = 64,
    SPINS = 2000 /* about 50 µs: longer than the gap between two stages, far shorter than that between frames */
};

/* A worker that makes the caller wait this much longer than the caller itself worked has been preempted. The caller
 * then runs jobs alone for SERIAL_SECONDS. */
#define STALL_SECONDS 0.001
#define SERIAL_SECONDS 0.1

/* Each thread starts on its own range of tasks, so that it gets the same tiles in every stage, then steals from the
 * others' ranges. */
typedef struct worker {
    atomic_uint next;
    uint32_t end, index;
    gel_pool *pool;
    geli_thread thread;
    char padding[2 * CACHE_LINE]; /* against false sharing */
} worker;

struct gel_pool {
    gel_context context;
    uint32_t thread_count; /* the caller's included */
    double serial_until;
    geli_monitor monitor;
    gel_task_fn *task;
    void *job;
    atomic_uint generation; /* odd while a job is open */
    atomic_uint working, sleeping;
    atomic_bool closing;
    char padding[CACHE_LINE];
    worker workers[];
};

static void spin_pause(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static void run_job(gel_pool *pool, uint32_t index)
{
    for (uint32_t k = 0; k < pool->thread_count; k++) {
        worker *owner = &pool->workers[(index + k) % pool->thread_count];
        while (atomic_load_explicit(&owner->next, memory_order_relaxed) < owner->end) {
            uint32_t task = atomic_fetch_add_explicit(&owner->next, 1, memory_order_relaxed);
            if (task < owner->end)
                pool->task(pool->job, task);
        }
    }
}

static uint32_t await_generation(gel_pool *pool, uint32_t seen)
{
    for (uint32_t spin = 0; spin < SPINS; spin++) {
        uint32_t generation = atomic_load(&pool->generation);
        if (generation != seen)
            return generation;
        spin_pause();
    }
    geli_monitor_lock(&pool->monitor);
    atomic_fetch_add(&pool->sleeping, 1);
    while (atomic_load(&pool->generation) == seen && !atomic_load(&pool->closing))
        geli_monitor_wait(&pool->monitor);
    atomic_fetch_sub(&pool->sleeping, 1);
    geli_monitor_unlock(&pool->monitor);
    return atomic_load(&pool->generation);
}

static void run_worker(void *data)
{
    worker *self = data;
    gel_pool *pool = self->pool;
    for (uint32_t generation = 0; !atomic_load(&pool->closing);) {
        generation = await_generation(pool, generation);
        if (generation % 2 == 0)
            continue;
        /* The job may have closed in between; once counted as working, it cannot be replaced. */
        atomic_fetch_add(&pool->working, 1);
        if (atomic_load(&pool->generation) == generation)
            run_job(pool, self->index);
        atomic_fetch_sub(&pool->working, 1);
    }
}

static void wake_workers(gel_pool *pool)
{
    geli_monitor_lock(&pool->monitor);
    geli_monitor_wake_all(&pool->monitor);
    geli_monitor_unlock(&pool->monitor);
}

static void await_workers(gel_pool *pool, double started)
{
    for (uint32_t spin = 0; spin < SPINS; spin++) {
        if (atomic_load(&pool->working) == 0)
            return;
        spin_pause();
    }
    double idle_from = seconds_now();
    while (atomic_load(&pool->working) > 0)
        geli_thread_yield();
    double now = seconds_now();
    if (now - idle_from > STALL_SECONDS + (idle_from - started))
        pool->serial_until = now + SERIAL_SECONDS;
}

void gel_pool_schedule(void *scheduler, gel_task_fn *task, void *job, uint32_t count)
{
    gel_pool *pool = scheduler;
    double started = seconds_now();
    if (pool->thread_count == 1 || started < pool->serial_until) {
        for (uint32_t i = 0; i < count; i++)
            task(job, i);
        return;
    }
    pool->task = task;
    pool->job = job;
    for (uint64_t i = 0; i < pool->thread_count; i++) {
        atomic_store_explicit(&pool->workers[i].next, (uint32_t)(count * i / pool->thread_count), memory_order_relaxed);
        pool->workers[i].end = (uint32_t)(count * (i + 1) / pool->thread_count);
    }
    atomic_fetch_add(&pool->generation, 1);
    if (atomic_load(&pool->sleeping) > 0)
        wake_workers(pool);
    run_job(pool, 0);
    atomic_fetch_add(&pool->generation, 1);
    await_workers(pool, started);
}

static uint32_t usable_processors(void)
{
    uint32_t count = geli_processor_count();
    return count < MAX_THREADS ? count : MAX_THREADS;
}

/* If the system has no more threads to give, the pool runs with fewer. */
static void start_workers(gel_pool *pool, uint32_t threads)
{
    for (pool->thread_count = 1; pool->thread_count < threads; pool->thread_count++) {
        worker *next = &pool->workers[pool->thread_count];
        next->pool = pool;
        next->index = pool->thread_count;
        next->thread = (geli_thread){.run = run_worker, .data = next};
        if (!geli_thread_start(&next->thread))
            break;
    }
}

gel_status gel_pool_create(const gel_context *context, uint32_t threads, gel_pool **created, gel_error *error)
{
    if (threads > MAX_THREADS)
        return geli_fail(error, GEL_ERROR_LIMIT, "%u threads is past the limit of %d", threads, MAX_THREADS);
    if (threads == 0)
        threads = usable_processors();
    gel_pool *pool = geli_allocate_zeroed(context, 1, sizeof *pool + threads * sizeof(worker));
    if (!pool)
        return geli_out_of_memory(error);
    pool->context = geli_context_copy(context);
    geli_monitor_init(&pool->monitor);
    start_workers(pool, threads);
    *created = pool;
    return GEL_OK;
}

void gel_pool_destroy(gel_pool *pool)
{
    if (!pool)
        return;
    atomic_store(&pool->closing, true);
    wake_workers(pool);
    for (uint32_t i = 1; i < pool->thread_count; i++)
        geli_thread_join(&pool->workers[i].thread);
    geli_monitor_destroy(&pool->monitor);
    gel_context context = pool->context;
    geli_free(&context, pool);
}
