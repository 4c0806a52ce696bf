/* Whatever a reader does in its child process, the program gets a mesh or a message. */
#include <stdlib.h>
#include <string.h>

#include "import/core/sandbox.h"
#include "tests/support/lib_mesh.h"
#include "tests/support/lib_rig.h"
#include "tests/support/testing.h"

static const gel_mesh *succeed(sandbox *box, const void *warning)
{
    sandbox_warn(box, "%s", (const char *)warning);
    return mesh_arm();
}

static const gel_mesh *crash(sandbox *box, const void *warning)
{
    succeed(box, warning);
    abort();
}

static const gel_mesh *take_two_gigabytes(sandbox *box, const void *warning)
{
    sandbox_alloc(box, 2048, 1 << 20);
    return succeed(box, warning);
}

TEST(a_mesh_comes_back_whole_with_its_warnings)
{
    arena memory = {0};
    imported result = {.arena = &memory};
    const gel_mesh *arm = mesh_arm();
    assert_true(sandbox_run(succeed, "look out", "a.fbx", NULL, &result, NULL));
    assert_null(mesh_difference(result.mesh, arm));
    assert_string_equal(result.warnings.items[0], "a.fbx: look out");
    gel_mesh_release(result.mesh);
    gel_mesh_release(arm);
    arena_free(&memory);
}

static void assert_stopped(sandbox_fn *work, const char *message)
{
    arena memory = {0};
    imported result = {.arena = &memory};
    gel_error error;
    assert_false(sandbox_run(work, "", "a.fbx", NULL, &result, &error) || result.mesh);
    assert_memory_equal(error.message, message, strlen(message));
    arena_free(&memory);
}

TEST(a_crash_is_a_message)
{
    assert_stopped(crash, "a.fbx: it is damaged or cut off, and its reader stopped");
}

TEST(memory_is_capped)
{
    assert_stopped(take_two_gigabytes, "a.fbx: it needs more memory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_comes_back_whole_with_its_warnings),
        cmocka_unit_test(a_crash_is_a_message),
        cmocka_unit_test(memory_is_capped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
