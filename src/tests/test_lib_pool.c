/* The thread pool, and the solver on it. CI also runs this under ThreadSanitizer. */
#include "tests/support/testing.h"

#include <unistd.h>

#include "tests/support/lib_scenes.h"

static void tally(void *job, uint32_t index)
{
    ((uint32_t *)job)[index]++;
}

TEST(every_task_runs_once_whether_threads_spin_or_sleep)
{
    for (uint32_t threads = 0; threads < 6; threads++) {
        gel_pool *pool = NULL;
        MUST(gel_pool_create(NULL, threads, &pool, &error));
        for (uint32_t round = 0; round < 300; round++) {
            uint32_t runs[40] = {0}, count = round % 40;
            gel_pool_schedule(pool, tally, runs, count);
            for (uint32_t i = 0; i < 40; i++)
                assert_int_equal(runs[i], i < count);
            if (round % 100 == 50)
                usleep(2000);
        }
        gel_pool_destroy(pool);
    }
    gel_pool *pool = NULL;
    assert_int_equal(gel_pool_create(NULL, 100000, &pool, NULL), GEL_ERROR_LIMIT);
}

static void last_to_first(void *scheduler, gel_task_fn *task, void *job, uint32_t count)
{
    ++*(uint32_t *)scheduler;
    while (count > 0)
        task(job, --count);
}

TEST(threads_widths_and_schedulers_give_the_same_bits)
{
    gel_context context = gel_default_context();
    context.simd = GEL_SIMD_SCALAR;
    uint64_t alone = scene_tour(&context);

    uint32_t calls = 0;
    context.simd = GEL_SIMD_SSE2;
    context.schedule = last_to_first;
    context.scheduler = &calls;
    assert_true(scene_tour(&context) == alone && calls > 100);

    gel_pool *pool = NULL;
    MUST(gel_pool_create(NULL, 3, &pool, &error));
    context.simd = GEL_SIMD_AUTO;
    context.schedule = gel_pool_schedule;
    context.scheduler = pool;
    assert_true(scene_tour(&context) == alone);
    gel_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_task_runs_once_whether_threads_spin_or_sleep),
        cmocka_unit_test(threads_widths_and_schedulers_give_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
