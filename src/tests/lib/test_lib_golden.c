/* Holds each golden scene to its pinned result. */
#include <stdlib.h>

#include "tests/support/lib_golden.h"
#include "tests/support/testing.h"

static void plays_as_pinned(void **state)
{
    assert_true(golden_matches(*state, NULL));
}

int main(void)
{
    struct CMUnitTest *tests = calloc(golden_scene_count, sizeof *tests);
    if (!tests)
        return 1;
    for (uint32_t i = 0; i < golden_scene_count; i++)
        tests[i] = (struct CMUnitTest){golden_scenes[i].name, plays_as_pinned, NULL, NULL, (void *)&golden_scenes[i]};
    int failed = _cmocka_run_group_tests("golden scenes", tests, golden_scene_count, NULL, NULL);
    free(tests);
    return failed;
}
