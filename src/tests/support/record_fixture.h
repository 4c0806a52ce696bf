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
void assert_recorded(const char *path, const char *part);
void plant_file(const char *path, const char *text);
size_t count_entries(const char *folder);

/* Files cannot grow past this until the test ends, or until it is set to 0. */
void limit_file_size(size_t bytes);

/* Everything that the outputs have told the user. */
const char *recording_notes(void);

/* `reserved_paths` is NULL or ends with NULL. Sequences take every frame. */
recorder *start_recording(const char *path, const char *const *reserved_paths);
void end_recording(recorder *output);

/* A body at its start pose, whose positions the test may move. It lasts until the test ends. */
gel_body_view posed_body(const char *obj_text);
void lift_body(const gel_body_view *body, float file_units);

#endif
