/* Holds the tour to its pinned hash on every SIMD path and several thread counts, and the golden scenes to theirs. It
 * needs no test library, so it can be built with any compiler and for any processor. Arguments name golden
 * scenes to leave out. */
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/lib_golden.h"

typedef struct golden_job {
    char **left_out; /* ending in NULL */
    atomic_int wrong;
} golden_job;

static void play_golden(void *user, uint32_t index)
{
    golden_job *job = user;
    for (char **name = job->left_out; *name; name++)
        if (strcmp(*name, golden_scenes[index].name) == 0)
            return;
    job->wrong += !golden_matches(&golden_scenes[index], NULL);
}

int main(int count, char **arguments)
{
    golden_job job = {arguments + (count > 0), 0};
    for (gel_simd simd = GEL_SIMD_SCALAR; simd < GEL_SIMD_COUNT; simd++) {
        if (!gel_simd_available(simd))
            continue;
        uint32_t threads = (uint32_t)simd;
        gel_pool *pool = NULL;
        MUST(gel_pool_create(NULL, threads, &pool, &error));
        gel_context context = gel_default_context();
        context.simd = simd;
        context.schedule = gel_pool_schedule;
        context.scheduler = pool;
        uint64_t hash = scene_tour(&context);
        gel_pool_destroy(pool);
        printf("%-6s on %u threads: 0x%016" PRIX64 "%s\n", gel_simd_name(simd), threads, hash,
               hash == SCENE_TOUR_HASH ? "" : ", not the pinned hash");
        job.wrong += hash != SCENE_TOUR_HASH;
    }
    /* Side by side, since they are slow when unoptimised or emulated. */
    gel_pool *pool = NULL;
    MUST(gel_pool_create(NULL, 0, &pool, &error));
    gel_pool_schedule(pool, play_golden, &job, golden_scene_count);
    gel_pool_destroy(pool);
    return job.wrong > 0;
}
