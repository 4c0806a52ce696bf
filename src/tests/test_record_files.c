/* Output names, safe writing, numbers as text, and the CSV log. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/decimal.h"
#include "record/file.h"
#include "tests/support/record_fixture.h"
#include "util/frame_pattern.h"
#include "util/path.h"

static record_plan plan_of(const char *path, uint32_t fps)
{
    record_plan plan = {0};
    assert_int_equal(record_check(path, fps, &plan, NULL), GEL_OK);
    return plan;
}

static void the_extension_picks_the_plan(void **state)
{
    (void)state;
    assert_true(plan_of("a.PNG", 0).last_only && plan_of("a.PNG", 0).needs_picture);
    assert_true(plan_of("new/%d.obj", 0).sequence && !plan_of("new/%d.obj", 0).needs_picture);
    assert_true(plan_of("100%.csv", 0).needs_measures);
    assert_int_equal(plan_of("a.gelmesh", 0).format, RECORD_MESH);
    assert_int_equal(plan_of("a.mp4", 0).video_rate, 60);
    assert_int_equal(plan_of("a.webm", 24).video_rate, 24);
    assert_int_equal(plan_of("a.gif", 0).video_rate, 25);
    assert_int_equal(plan_of("a.gif", 60).video_rate, 50);
    assert_int_equal(plan_of("%d.png", 24).video_rate, 0);
    assert_int_equal(count_entries("."), 0);

    const char *wrong[] = {"a.xyz", "", "png", "a.png/", "a.png/b", "%04d.mp4", "%d/%d.png"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_int_equal(record_check(wrong[i], 0, &(record_plan){0}, NULL), GEL_ERROR_ARGUMENT);
}

static void a_pattern_is_text(void **state)
{
    (void)state;
    char path[FILE_PATH_SIZE];
    assert_true(pattern_expand("%s%n/%03d%.png", 7, path));
    assert_string_equal(path, "%s%n/007%.png");
    assert_true(pattern_expand("%2d.png", 12345, path));
    assert_string_equal(path, "12345.png");
    assert_false(pattern_expand("%99999999999999999999d.png", 1, path));
}

static void an_input_is_known_by_any_name(void **state)
{
    (void)state;
    plant_file("in/take10012.obj", "model");
    assert_int_equal(symlink("in", "alias") | link("in/take10012.obj", "twin.obj"), 0);
    const char *same[] = {"./in/../in//take10012.obj", "alias/take10012.obj",     "twin.obj",
                          "in/take1%04d.obj",          "new/../in/take10012.obj", "alias/take%d2.obj"};
    for (size_t i = 0; i < sizeof same / sizeof *same; i++)
        assert_true(record_would_write(&(record_plan){.path = same[i]}, "in/take10012.obj"));
    assert_false(record_would_write(&(record_plan){.path = "in/take%06d.obj"}, "in/take10012.obj"));
    assert_true(file_same("new/a.csv", "new/./deep/../a.csv"));
    assert_false(file_same("new/a.csv", "a.csv"));
}

static void a_fresh_name_overwrites_nothing(void **state)
{
    (void)state;
    char path[FILE_PATH_SIZE];
    plant_file("shot-001.png", "old");
    assert_int_equal(symlink("nowhere", "shot-002.png"), 0);
    assert_int_equal(file_fresh_name("shot", "png", path, NULL), GEL_OK);
    assert_string_equal(path, "shot-003.png");
}

static void replacing_is_whole_or_not_at_all(void **state)
{
    (void)state;
    static const char large[1 << 16];
    plant_file("deep/er/run.gel", "old");
    assert_int_equal(chmod("deep/er/run.gel", 0640) | symlink("deep/er/run.gel", "link.gel"), 0);
    gel_error error;
    limit_file_size(1 << 15);
    assert_int_equal(file_replace("link.gel", large, sizeof large, &error), GEL_ERROR_FILE);
    assert_string_equal(error.message, "link.gel: cannot write: File too large");
    assert_string_equal(recorded_bytes("link.gel", NULL), "old");
    assert_int_equal(count_entries("deep/er"), 1);

    plant_file("link.gel", "new");
    assert_string_equal(recorded_bytes("deep/er/run.gel", NULL), "new");
    struct stat found;
    assert_true(stat("link.gel", &found) == 0 && (found.st_mode & 0777) == 0640);
}

static void an_unwritable_place_is_refused_before_the_run(void **state)
{
    (void)state;
    record_plan plan;
    gel_error error;
    plant_file("file", "");
    assert_int_equal(record_check("file/a.csv", 0, &plan, &error), GEL_ERROR_FILE);
    assert_string_equal(error.message, "file/a.csv: cannot write: Not a directory");
    assert_int_equal(mkdir("folder.csv", 0777) | mkdir("locked", 0555) | chmod(".", 0755), 0);
    assert_int_equal(record_check("folder.csv", 0, &plan, NULL), GEL_ERROR_FILE);

    /* Root may write anywhere, so a child gives that up. */
    pid_t child = fork();
    if (child == 0) {
        bool plain_user = getuid() != 0 || setuid(65534) == 0;
        _exit(!(plain_user && record_check("locked/new/%d.png", 0, &plan, &error) == GEL_ERROR_FILE &&
                strstr(error.message, "Permission denied")));
    }
    int result = 1;
    waitpid(child, &result, 0);
    assert_int_equal(result, 0);
}

static const char *rounded(double value, int place)
{
    static char text[DECIMAL_SIZE + 1];
    *decimal_rounded(text, value, place) = '\0';
    return text;
}

static void numbers_read_back(void **state)
{
    (void)state;
    assert_string_equal(rounded(-0.00000001, -6), "0");
    assert_string_equal(rounded(-0.0125, -6), "-0.0125");
    assert_string_equal(rounded(5412345.678901, -4), "5412345.6789");
    assert_string_equal(rounded(1200, -3), "1200");
    assert_string_equal(rounded(1.5e-30, -36), "15e-31");
    assert_string_equal(rounded(-INFINITY, 0), "-inf");
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < 20000; i++) {
        double value = (erand48(seed) - 0.5) * pow(10, (erand48(seed) - 0.5) * (i % 2 ? 40 : 600));
        int digits = 1 + i % 24;
        double back = strtod(rounded(value, decimal_place(value, digits)), NULL);
        assert_true(fabs(back - value) <= fabs(value) * fmax(0.51 * pow(10, 1 - digits), 4e-15));
    }
}

static const gel_measures measures = {1.5, -2, 0.125, 1e-5, 0.25, 7, 1};

static void the_log_has_a_row_a_frame(void **state)
{
    (void)state;
    recorder *output = start_recording("log.csv", NULL);
    assert_int_equal(record_write(output, &(record_frame){.number = 0, .measures = &measures}, NULL), GEL_OK);
    assert_int_equal(record_write(output, &(record_frame){.number = 1, .measures = &measures}, NULL), GEL_OK);
    end_recording(output);
    assert_string_equal(recorded_bytes("log.csv", NULL),
                        "frame,time,kinetic,potential,volume,mean_strain,max_strain,contacts,awake\n"
                        "0,0,1.5,-2,0.125,0.00001,0.25,7,1\n1,0.01666666667,1.5,-2,0.125,0.00001,0.25,7,1\n");
}

static void a_full_disk_leaves_whole_rows(void **state)
{
    (void)state;
    recorder *output = start_recording("log.csv", NULL);
    record_frame frame = {.measures = &measures};
    limit_file_size(20000);
    while (frame.number < 1000 && record_write(output, &frame, NULL) == GEL_OK)
        frame.number++;
    end_recording(output);
    size_t size, lines = 0;
    const char *text = recorded_bytes("log.csv", &size);
    for (const char *c = text; *c; c++)
        lines += *c == '\n';
    assert_in_range(frame.number, 300, 999);
    assert_int_equal(lines, frame.number + 1);
    assert_int_equal(text[size - 1], '\n');
}

static void a_run_with_no_frame_touches_nothing(void **state)
{
    (void)state;
    for (record_format format = 0; format < RECORD_SCRIPT; format++) {
        char path[FILE_PATH_SIZE];
        path_print(path, "old.%s", record_extension(format));
        plant_file(path, "old");
        end_recording(start_recording(path, NULL));
        assert_string_equal(recorded_bytes(path, NULL), "old");
    }
    assert_int_equal(count_entries("."), RECORD_SCRIPT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(the_extension_picks_the_plan),
        recording_test(a_pattern_is_text),
        recording_test(an_input_is_known_by_any_name),
        recording_test(a_fresh_name_overwrites_nothing),
        recording_test(replacing_is_whole_or_not_at_all),
        recording_test(an_unwritable_place_is_refused_before_the_run),
        recording_test(numbers_read_back),
        recording_test(the_log_has_a_row_a_frame),
        recording_test(a_full_disk_leaves_whole_rows),
        recording_test(a_run_with_no_frame_touches_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
