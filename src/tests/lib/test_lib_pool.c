/* The thread pool, and the solver on it. CI also runs this under ThreadSanitizer. */
#include "tests/support/testing.h"

#include <stdatomic.h>
#include <unistd.h>

#include "base/clock.h"
#include "tests/support/lib_collision.h"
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

enum {
    THREADS = 3
};

typedef struct rendezvous {
    atomic_uint arrived, met;
    double deadline;
} rendezvous;

static void wait_for_the_others(void *job, uint32_t index)
{
    (void)index;
    rendezvous *all = job;
    atomic_fetch_add(&all->arrived, 1);
    while (atomic_load(&all->arrived) < THREADS && seconds_now() < all->deadline)
        usleep(100);
    atomic_fetch_add(&all->met, atomic_load(&all->arrived) == THREADS);
}

TEST(sleeping_workers_wake_and_run_tasks_at_the_same_time)
{
    gel_pool *pool = NULL;
    MUST(gel_pool_create(NULL, THREADS, &pool, &error));
    usleep(50000); /* far longer than a worker spins */
    rendezvous all = {.deadline = seconds_now() + 20};
    gel_pool_schedule(pool, wait_for_the_others, &all, THREADS);
    gel_pool_destroy(pool);
    assert_int_equal(atomic_load(&all.met), THREADS);
}

TEST(threads_widths_and_schedulers_give_the_same_bits)
{
    gel_context context = gel_default_context();
    context.simd = GEL_SIMD_SCALAR;
    uint64_t alone = scene_tour(&context);

    uint32_t calls = 0;
    context.simd = GEL_SIMD_SSE2;
    context.schedule = collision_run_backward;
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

typedef struct hashed_world {
    gel_world *world;
    uint64_t hash;
} hashed_world;

static void hash_world(void *job, uint32_t index)
{
    hashed_world *each = &((hashed_world *)job)[index];
    each->hash = gel_world_hash(each->world);
}

TEST(worlds_that_share_a_mesh_are_hashed_side_by_side)
{
    const gel_mesh *mesh = mesh_sheet(60);
    hashed_world worlds[4];
    for (uint32_t i = 0; i < 4; i++)
        worlds[i].world = scene_start(NULL, NULL, gel_mesh_retain(mesh), NULL).world;
    gel_pool *pool = NULL;
    MUST(gel_pool_create(NULL, 4, &pool, &error));
    gel_pool_schedule(pool, hash_world, worlds, 4);
    gel_pool_destroy(pool);
    for (uint32_t i = 0; i < 4; i++) {
        assert_true(worlds[i].hash == worlds[0].hash && worlds[i].hash == gel_world_hash(worlds[i].world));
        gel_world_destroy(worlds[i].world);
    }
    gel_mesh_release(mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_task_runs_once_whether_threads_spin_or_sleep),
        cmocka_unit_test(threads_widths_and_schedulers_give_the_same_bits),
        cmocka_unit_test(sleeping_workers_wake_and_run_tasks_at_the_same_time),
        cmocka_unit_test(worlds_that_share_a_mesh_are_hashed_side_by_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
