/* The broad phase, against testing every pair. */
#include "tests/support/testing.h"

#include <stdlib.h>
#include <string.h>

#include <gelatin/collision.h>

#include "base/vector.h"
#include "tests/support/lib_collision.h"

enum {
    BOXES = 400
};

/* From a millimetre to a hundred metres wide, and some flat. */
static gel_box random_box(uint32_t *seed, float spread)
{
    gel_vec3 low = vec_all(0);
    low.x = collision_random(seed) - 0.5f;
    low.y = collision_random(seed) - 0.5f;
    low.z = collision_random(seed) - 0.5f;
    low = vec_scale(low, spread);
    float width = 0.001f * powf(10, 5 * collision_random(seed));
    return (gel_box){low, vec_add(low, vec(width, collision_random(seed) < 0.2f ? 0 : width / 2, width / 3))};
}

static void check_pairs(const gel_hash *hash, const gel_box *boxes)
{
    static bool seen[BOXES][BOXES];
    static uint32_t pairs[BOXES * BOXES];
    memset(seen, 0, sizeof seen);
    size_t count = gel_hash_pairs(hash, NULL, 0);
    assert_true(count > 0);
    assert_int_equal(gel_hash_pairs(hash, pairs, count), count);
    for (size_t i = 0; i < 2 * count; i += 2) {
        assert_true(pairs[i] < pairs[i + 1]);
        assert_false(seen[pairs[i]][pairs[i + 1]]);
        seen[pairs[i]][pairs[i + 1]] = true;
    }
    for (uint32_t a = 0; a < BOXES; a++)
        for (uint32_t b = a + 1; b < BOXES; b++)
            assert_int_equal(seen[a][b], box_overlaps(boxes[a], boxes[b]));
}

static void check_query(const gel_hash *hash, const gel_box *boxes, gel_box box)
{
    uint32_t found[BOXES];
    size_t count = gel_hash_query(hash, box, found, BOXES);
    size_t expected = 0;
    for (uint32_t i = 0; i < BOXES; i++)
        expected += box_overlaps(boxes[i], box);
    assert_int_equal(count, expected);
    bool seen[BOXES] = {false};
    for (size_t i = 0; i < count; i++) {
        assert_true(box_overlaps(boxes[found[i]], box));
        assert_false(seen[found[i]]);
        seen[found[i]] = true;
    }
}

TEST(finds_every_overlap_once)
{
    void *memory = test_malloc(gel_hash_size(BOXES));
    void *moved = test_malloc(gel_hash_size(BOXES));
    for (uint32_t round = 1; round <= 8; round++) {
        uint32_t seed = round;
        float spread = (float)(1 << round);
        gel_box boxes[BOXES];
        for (uint32_t i = 0; i < BOXES; i++)
            boxes[i] = random_box(&seed, spread);
        const gel_hash *hash = memcpy(moved, gel_hash_fill(memory, boxes, BOXES), gel_hash_size(BOXES));
        memset(memory, 0xFF, gel_hash_size(BOXES)); /* the copy must not point into the original */
        check_pairs(hash, boxes);
        for (uint32_t i = 0; i < 50; i++)
            check_query(hash, boxes, random_box(&seed, spread));
    }
    test_free(memory);
    test_free(moved);
}

TEST(copes_with_odd_boxes)
{
    const gel_box boxes[] = {{vec_all(-FLT_MAX), vec_all(FLT_MAX)},
                             {vec_all(1e30f), vec_all(1e30f)},
                             {vec_all(NAN), vec_all(1)},
                             {vec_all(0), vec_all(INFINITY)},
                             box_empty(),
                             {vec_all(0), vec_all(0)}};
    void *memory = test_malloc(gel_hash_size(6));
    uint32_t pairs[4] = {9, 9, 9, 9};
    assert_int_equal(gel_hash_pairs(gel_hash_fill(memory, boxes, 6), pairs, 1), 2);
    assert_memory_equal(pairs, ((uint32_t[]){0, 1, 9, 9}), sizeof pairs);
    assert_int_equal(gel_hash_query(memory, boxes[2], pairs, 4), 0);
    assert_int_equal(gel_hash_pairs(gel_hash_fill(memory, NULL, 0), pairs, 2), 0);
    assert_int_equal(gel_hash_query(memory, boxes[0], pairs, 4), 0);
    test_free(memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_every_overlap_once),
                                       cmocka_unit_test(copes_with_odd_boxes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
