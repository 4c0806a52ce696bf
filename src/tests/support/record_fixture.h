/* For the tests of outputs: a scratch folder, bodies with no world behind them, and a disk that fills up. */
#ifndef GELATIN_TESTS_SUPPORT_RECORD_FIXTURE_H
#define GELATIN_TESTS_SUPPORT_RECORD_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "record/record.h"

/* The test runs in an empty folder of its own. */
#define recording_test(test) cmocka_unit_test_setup_teardown(test, recording_set_up, recording_tear_down)
int recording_set_up(void **state);
int recording_tear_down(void **state);

/* The result ends in an extra NUL, and lasts until the next call. `size` may be NULL. */
const char *recorded_bytes(const char *path, size_t *size);
uint32_t word_at(const char *bytes, size_t offset);
float float_at(const char *bytes, size_t offset);
void assert_recorded(const char *path, const char *part);
void plant_file(const char *path, const char *text);
size_t count_entries(const char *folder);

/* Files cannot grow past this until the test ends, or until it is set to 0. */
void limit_file_size(size_t bytes);

/* Everything that the outputs have told the user. */
const char *recording_notes(void);

/* `reserved_paths` is NULL or ends with NULL. Sequences take every frame. */
recorder *start_recording(const char *path, const char *const *reserved_paths);
recorder *start_recording_with(const char *path, record_settings settings);
void end_recording(recorder *output);
void record_one(const char *path, record_frame frame);

/* Three squares in a row, as an OBJ: two that meet at a slight angle, and one upright. */
#define BENT_STRIP                                                                                                     \
    "v 0 0 0\nv 0 0 1\nv 1 0 0\nv 1 0 1\nv 2 0.1 0\nv 2 0.1 1\nv 2 1 0\nv 2 1 1\n"                                     \
    "f 1 3 4 2\nf 3 5 6 4\nf 5 7 8 6\n"

/* A body at its start pose, whose positions the test may move. It lasts until the test ends. */
gel_body_view posed_body(const char *obj_text);
void lift_body(const gel_body_view *body, float file_units);

#endif
