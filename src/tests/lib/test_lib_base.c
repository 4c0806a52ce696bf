/* The lowest layer: the arena, union-find, defaults, error messages and text encodings. */
#include <string.h>

#include <gelatin/gelatin.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/sizes.h"
#include "base/system.h"
#include "base/union_find.h"
#include "base/utf8.h"
#include "tests/support/failing_allocator.h"
#include "tests/support/testing.h"

/* Two blocks grow in turn, so that realloc must move them, past the size at which one layout maps them. */
static void resize_keeps_contents(geli_arena_layout layout, uintptr_t alignment)
{
    geli_arena arena = {.context = gel_default_context(), .layout = layout};
    uint32_t *blocks[2] = {NULL, NULL}, filled = 0;
    for (uint32_t count = 3; count < 4000000; filled = count, count *= 3) {
        for (uint32_t k = 0; k < 2; k++) {
            blocks[k] = geli_arena_resize(&arena, blocks[k], count, sizeof(uint32_t));
            assert_int_equal((uintptr_t)blocks[k] % alignment, 0);
            for (uint32_t i = filled; i < count; i++)
                blocks[k][i] = i + k;
        }
        assert_int_equal(arena.bytes, 2 * sizeof(uint32_t) * count);
    }
    blocks[1] = geli_arena_resize(&arena, blocks[1], 100, sizeof(uint32_t));
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < filled; i++)
        wrong += blocks[0][i] != i || (i < 100 && blocks[1][i] != i + 1);
    assert_int_equal(wrong, 0);
    assert_true(geli_arena_clear(&arena));
    assert_int_equal(arena.bytes, 0);
}

TEST(blocks_keep_their_contents_and_alignment_as_they_grow)
{
    resize_keeps_contents(ARENA_CACHE_ALIGNED, 64);
    resize_keeps_contents(ARENA_HUGE_PAGES, _Alignof(max_align_t));
}

TEST(a_failure_sticks_and_leaks_nothing)
{
    failing_allocator allocator = {.allowed = 2};
    gel_context context = failing_context(&allocator);
    geli_arena arena = geli_arena_start(&context), other = arena;
    char *kept = geli_arena_copy(&arena, "jelly", 6, 1), *moved = geli_arena_zeroed(&arena, 10, 1);
    assert_null(geli_arena_resize(&arena, kept, 1000, 1));
    assert_null(geli_arena_alloc(&arena, 1, 1));
    assert_string_equal(kept, "jelly");
    geli_arena_transfer(&arena, &other, moved);
    assert_false(geli_arena_clear(&arena));
    assert_int_equal(allocator.live, 1);
    assert_non_null(geli_arena_alloc(&arena, 1, 1));
    assert_null(geli_arena_alloc(&arena, SIZE_MAX / 2, 4));
    geli_arena_clear(&arena);
    assert_true(geli_arena_clear(&other));
    assert_int_equal(allocator.live, 0);
}

TEST(a_size_that_would_wrap_saturates)
{
    assert_int_equal(size_with(5, 7, 3), 26);
    assert_int_equal(size_with(1, SIZE_MAX / 2 - 1, 2), SIZE_MAX - 2);
    assert_int_equal(size_with(0, SIZE_MAX / 2 + 1, 2), SIZE_MAX);
    assert_int_equal(size_with(SIZE_MAX - 1, 1, 2), SIZE_MAX);
}

/* A caller's struct may be from an older header or a newer one. Either way, nothing past it is written. */
#define assert_fills(type, field, value, ...)                                                                          \
    for (size_t size = sizeof(uint32_t); size <= sizeof(type) + 8; size += 4) {                                        \
        type defs[3];                                                                                                  \
        const unsigned char *bytes = memset(defs, 0xaa, sizeof defs);                                                  \
        __VA_ARGS__;                                                                                                   \
        assert_int_equal(defs->struct_size, size);                                                                     \
        assert_true(size < sizeof(type) || defs->field == (value));                                                    \
        assert_true(bytes[size] == 0xaa && (size <= sizeof(type) || bytes[size - 1] == 0));                            \
    }

TEST(exported_defaults_fill_a_struct_of_any_size)
{
    const gel_collider collider = {0};
    assert_fills(gel_context, scheduler, NULL, gel_context_init(defs, size));
    assert_fills(gel_surface_def, rigid, false, gel_surface_def_init(defs, size));
    assert_fills(gel_target, spin.z, 0, gel_target_init(defs, size));
    assert_fills(gel_fields, eddy_size, 1, gel_fields_init(defs, size));
    assert_fills(gel_collider_set, colliders, &collider, gel_collider_set_init(defs, size, &collider));
    assert_fills(gel_drawing, depth, 0.3f, gel_drawing_init(defs, size));
    assert_fills(gel_slice_def, normal.y, 1, gel_slice_def_init(defs, size));
    assert_fills(gel_solid_model_def, density, 1000, gel_solid_model_def_init(defs, size));
    assert_fills(gel_pins_def, set, GEL_PINS_RIM, gel_pins_def_init(defs, size, GEL_PINS_RIM));
    assert_fills(gel_obstacle_def, kind, GEL_OBSTACLE_BOX, gel_obstacle_def_init(defs, size, GEL_OBSTACLE_BOX));
    assert_fills(gel_world_def, floor, true, gel_world_def_init(defs, size));
    assert_fills(gel_body_def, follow, 0.5f, gel_body_def_init(defs, size));
    assert_fills(gel_mesh_def, rig, NULL, gel_mesh_def_init(defs, size));
    gel_finish_maps maps;
    gel_finish_maps_init(&maps);
    assert_true(maps.mask == GEL_NONE && maps.alpha_cutoff == 0.5f);
}

TEST(sets_are_numbered_by_their_least_members)
{
    uint32_t parents[7];
    sets_start(parents, 7);
    sets_join(parents, 6, 4);
    sets_join(parents, 5, 0);
    sets_join(parents, 4, 1);
    assert_int_equal(sets_root(parents, 6), 1);
    assert_int_equal(sets_number(parents, 7), 4);
    const uint32_t expected[7] = {0, 1, 2, 3, 1, 0, 1};
    assert_memory_equal(parents, expected, sizeof expected);
}

TEST(an_error_is_printable_and_may_quote_itself)
{
    gel_error error = {.line = 3};
    assert_int_equal(geli_fail(&error, GEL_ERROR_FILE, "%s", "gr\xc3\xb6\xc3\x9f\x1b[2J\xc2\x9b\xff"), GEL_ERROR_FILE);
    geli_fail(&error, GEL_ERROR_LIMIT, "a: %s.", error.message);
    assert_string_equal(error.message, "a: gr\xc3\xb6\xc3\x9f?[2J???.");
    assert_true(error.status == GEL_ERROR_LIMIT && error.line == 0);
    assert_int_equal(geli_fail(NULL, GEL_ERROR_FILE, "unheard"), GEL_ERROR_FILE);
}

TEST(utf8_reads_back_every_character_and_nothing_else)
{
    uint32_t wrong = 0, read = 0;
    for (uint32_t code = 0; code < 0x110100; code++) {
        char text[4];
        size_t length = (size_t)(geli_utf8_encode(text, code) - text);
        bool valid = code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
        wrong += geli_utf8_decode(text, length, &read) != (valid ? length : 0) || (valid && read != code);
        wrong += length > 1 && geli_utf8_decode(text, length - 1, &read) != 0;
    }
    assert_int_equal(wrong, 0);
    assert_int_equal(geli_utf8_decode("\xc0\xaf", 2, &read), 0);
    assert_int_equal(geli_utf8_decode("\xe0\x80\xaf", 3, &read), 0);
    assert_int_equal(geli_utf8_decode("\x80", 1, &read), 0);
}

#define assert_converts(bytes, utf8, invalid) check_converts(bytes, sizeof(bytes) - 1, utf8, invalid)

static void check_converts(const char *bytes, size_t size, const char *utf8, size_t invalid)
{
    char text[64] = "";
    const geli_wide_encoding *encoding = geli_wide_encoding_of(bytes, size);
    assert_non_null(encoding);
    size_t found = SIZE_MAX;
    assert_true(geli_wide_to_utf8(encoding, bytes, &size, text, &found));
    assert_int_equal(found, invalid);
    assert_string_equal(text, utf8);
    assert_int_equal(size, strlen(utf8));
}

TEST(wide_text_becomes_utf8)
{
    assert_converts("v\0\xac\x20\x3d\xd8\x00\xde", "v€😀", 0);
    assert_converts("\xfe\xff\0v\x20\xac", "\xef\xbb\xbfv€", 0);
    assert_converts("v\0\0\0\x00\xf6\x01\0", "v😀", 0);
    assert_converts("\0\0\0v\0\x01\xf6\x00\0\0", "v😀", 0);
    assert_converts("v\0\x00\xdcw\0\x3d\xd8", "v?w?", 2);
    assert_converts("v\0\0\0\0\0\x11\0w\0\0\0", "v?w", 1);
    assert_converts("v\0\x3d\xd8\xff\xdb\xff\xdf", "v?\xf4\x8f\xbf\xbf", 1);
    assert_converts("v\0\0\0\x3d\xd8\0\0\x00\xde\0\0", "v??", 2);
    assert_null(geli_wide_encoding_of("v 1 2 3", 7));
    assert_null(geli_wide_encoding_of("\xef\xbb\xbfv", 4));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_keep_their_contents_and_alignment_as_they_grow),
        cmocka_unit_test(a_failure_sticks_and_leaks_nothing),
        cmocka_unit_test(a_size_that_would_wrap_saturates),
        cmocka_unit_test(exported_defaults_fill_a_struct_of_any_size),
        cmocka_unit_test(sets_are_numbered_by_their_least_members),
        cmocka_unit_test(an_error_is_printable_and_may_quote_itself),
        cmocka_unit_test(utf8_reads_back_every_character_and_nothing_else),
        cmocka_unit_test(wide_text_becomes_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
