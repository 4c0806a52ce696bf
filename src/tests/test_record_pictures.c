/* PNG and video, through the real ffmpeg and through fakes that fail. */
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/ffmpeg.h"
#include "tests/support/record_fixture.h"
#include "util/path.h"

enum {
    WIDTH = 65,
    HEIGHT = 49
};

static const char *const videos[] = {"-a: $(b) 'c'.mp4", "a.webm", "a.gif", "a.mov"};
static const uint8_t orange[] = {230, 90, 30, 128};

/* Orange above, and below a grey that tells the frame's number, or noise that will not compress. */
static record_frame painted(uint64_t number, bool noise)
{
    static uint8_t pixels[HEIGHT][WIDTH][4];
    static unsigned short seed[3];
    for (size_t y = 0; y < HEIGHT; y++)
        for (size_t x = 0; x < WIDTH; x++)
            for (size_t channel = 0; channel < 4; channel++)
                pixels[y][x][channel] =
                    y < HEIGHT / 2 ? orange[channel] : (uint8_t)(noise ? nrand48(seed) : 8 * (long)number);
    return (record_frame){.number = number, .picture = {pixels[0][0], WIDTH, HEIGHT, false}};
}

/* Stops at the first failure, and returns it. */
static gel_status record_painted(const char *path, uint64_t count, bool noise, gel_error *error)
{
    recorder *output = start_recording(path, NULL);
    gel_status status = GEL_OK;
    for (uint64_t number = 0; number < count && status == GEL_OK; number++) {
        record_frame frame = painted(number, noise);
        status = record_write(output, &frame, error);
    }
    gel_status finished = record_finish(output, error);
    assert_true(status == GEL_OK || finished == GEL_OK);
    return status == GEL_OK ? finished : status;
}

static void assert_near(const uint8_t *pixel, const uint8_t *expected, int tolerance)
{
    for (size_t channel = 0; channel < 3; channel++)
        if (abs(pixel[channel] - expected[channel]) > tolerance)
            fail_msg("channel %zu is %d, not %d", channel, pixel[channel], expected[channel]);
}

static void assert_png(const char *path, bool transparent)
{
    static uint8_t pixels[HEIGHT][WIDTH][4];
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, path));
    assert_true(image.width == WIDTH && image.height == HEIGHT);
    assert_int_equal(image.format, transparent ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB);
    image.format = PNG_FORMAT_RGBA;
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    assert_near(pixels[0][WIDTH - 1], orange, 0);
    assert_int_equal(pixels[0][0][3], transparent ? orange[3] : 255);
}

static void a_png_is_upright_and_keeps_alpha_if_asked(void **state)
{
    (void)state;
    record_plan plan;
    recorder *output = NULL;
    assert_int_equal(record_check("frames/%03d.png", 0, &plan, NULL), GEL_OK);
    assert_int_equal(record_open(&plan, &(record_settings){.first = 8, .last = 19}, &output, NULL), GEL_OK);
    for (uint64_t number = 0; number < 30; number++) {
        record_frame frame = painted(number, false);
        frame.picture.transparent = number == 19;
        assert_int_equal(record_write(output, &frame, NULL), GEL_OK);
    }
    end_recording(output);
    assert_int_equal(count_entries("frames"), 12);
    assert_png("frames/008.png", false);
    assert_png("frames/019.png", true);
}

static void a_full_disk_leaves_no_broken_png(void **state)
{
    (void)state;
    gel_error error;
    plant_file("0.png", "old");
    limit_file_size(4000);
    gel_status status = record_painted("%d.png", 20, true, &error);
    limit_file_size(0);
    assert_int_equal(status, GEL_ERROR_FILE);
    assert_string_equal(error.message, "0.png: cannot write: File too large");
    assert_string_equal(recorded_bytes("0.png", NULL), "old");
    assert_int_equal(count_entries("."), 1);
}

/* Plays a video at this rate, as a player would, and gives the top and bottom pixel of each frame. */
static const uint8_t *play(const char *path, uint32_t rate, size_t *frame_count)
{
    char options[FILE_PATH_SIZE];
    path_print(options, "-noxerror -i video -vf fps=%u,format=rgb24,scale=1:2:flags=neighbor -f rawvideo", rate);
    assert_int_equal(rename(path, "video"), 0);
    gel_error error;
    if (ffmpeg_run(&(ffmpeg_call){options, "played", {-1, -1, -1}, path}, &error) != GEL_OK)
        fail_msg("%s", error.message);
    const char *bytes = recorded_bytes("played", frame_count);
    *frame_count /= 6;
    return (const uint8_t *)bytes;
}

static void a_video_has_every_frame_in_its_colours_at_its_rate(void **state)
{
    (void)state;
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(record_painted(videos[i], 30, false, NULL), GEL_OK);
        size_t count;
        const uint8_t *pixels = play(videos[i], i == 2 ? 25 : 60, &count);
        assert_int_equal(count, 30);
        for (uint8_t frame = 0, grey = 0; frame < 30; frame++, grey += 8, pixels += 6) {
            assert_near(pixels, orange, 4);
            assert_near(pixels + 3, (uint8_t[]){grey, grey, grey}, 4);
        }
    }
    assert_int_equal(count_entries("."), 2);
}

static void a_finished_mp4_has_one_index_before_its_data(void **state)
{
    (void)state;
    assert_int_equal(record_painted("a.mp4", 30, false, NULL), GEL_OK);
    size_t size;
    const char *bytes = recorded_bytes("a.mp4", &size);
    const char *index = memmem(bytes, size, "moov", 4), *data = memmem(bytes, size, "mdat", 4);
    assert_true(index && data && index < data);
    assert_null(memmem(bytes, size, "moof", 4)); /* a fragment's header */
}

static void a_video_survives_a_resized_window(void **state)
{
    (void)state;
    recorder *output = start_recording("a.mp4", NULL);
    record_frame frame = painted(20, false);
    assert_int_equal(record_write(output, &frame, NULL), GEL_OK);
    frame.picture = (record_picture){.pixels = orange, .width = 1, .height = 1};
    assert_int_equal(record_write(output, &frame, NULL), GEL_OK);
    end_recording(output);
    size_t count;
    const uint8_t *pixels = play("a.mp4", 60, &count);
    assert_int_equal(count, 2);
    assert_near(pixels + 9, orange, 8);
}

static void a_video_lays_a_transparent_picture_on_white(void **state)
{
    (void)state;
    recorder *output = start_recording("a.mp4", NULL);
    record_frame frame = painted(0, false);
    frame.picture.transparent = true;
    assert_int_equal(record_write(output, &frame, NULL), GEL_OK);
    end_recording(output);
    size_t count;
    const uint8_t *pixels = play("a.mp4", 60, &count);
    assert_near(pixels, (uint8_t[]){242, 172, 142}, 4);
    assert_near(pixels + 3, (uint8_t[]){255, 255, 255}, 4);
}

static void a_mov_keeps_a_transparent_picture(void **state)
{
    (void)state;
    recorder *output = start_recording("a.mov", NULL);
    record_frame frame = painted(0, false);
    frame.picture.transparent = true;
    assert_int_equal(record_write(output, &frame, NULL), GEL_OK);
    end_recording(output);
    const char *options = "-i a.mov -pix_fmt rgba -f rawvideo";
    assert_int_equal(ffmpeg_run(&(ffmpeg_call){options, "played", {-1, -1, -1}, "a.mov"}, NULL), GEL_OK);
    size_t size;
    const uint8_t *pixels = (const uint8_t *)recorded_bytes("played", &size);
    assert_int_equal(size, WIDTH * HEIGHT * 4);
    assert_near(pixels, orange, 2);
    assert_in_range(pixels[3], orange[3] - 1, orange[3] + 1);
    assert_int_equal(pixels[size - 1], 0);
}

static void a_full_disk_leaves_a_video_that_plays(void **state)
{
    (void)state;
    for (size_t i = 0; i < 4; i++) {
        gel_error error;
        limit_file_size(i == 3 ? 600000 : 150000);
        gel_status status = record_painted(videos[i], 400, true, &error);
        limit_file_size(0);
        assert_int_equal(status, GEL_ERROR_FILE);
        assert_non_null(strstr(error.message, "File too large"));
        size_t count;
        assert_near(play(videos[i], 60, &count), orange, 12);
        assert_in_range(count, 10, 399);
    }
}

/* Puts a script ahead of ffmpeg, which it can still reach under the PATH that it is given. */
static void fake_ffmpeg(const char *script)
{
    char text[FILE_PATH_SIZE], here[FILE_PATH_SIZE];
    const char *search_path = getenv("PATH");
    if (search_path && strncmp(search_path, "bin:", 4) != 0 && path_print(here, "bin:%s", search_path))
        setenv("PATH", here, 1);
    path_print(text, "#!/bin/sh\nPATH=${PATH#bin:}\n%s\n", script);
    plant_file("bin/ffmpeg", text);
    assert_int_equal(chmod("bin/ffmpeg", 0755), 0);
}

static void a_failing_ffmpeg_is_reported_and_spares_the_old_file(void **state)
{
    (void)state;
    const char *const cases[][2] = {{"echo 'Unknown encoder' >&2; exit 1", "Unknown encoder"},
                                    {"kill -9 $$", "ffmpeg died"},
                                    {"cat >/dev/null; exit 3", "status 3"},
                                    {"cat >/dev/null", "wrote nothing"},
                                    {"exit 0", "stopped early"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fake_ffmpeg(cases[i][0]);
        for (size_t video = 0; video < 3; video++) {
            gel_error error;
            plant_file(videos[video], "old");
            assert_int_equal(record_painted(videos[video], 300, false, &error), GEL_ERROR_FILE);
            assert_non_null(strstr(error.message, cases[i][1]));
            assert_string_equal(recorded_bytes(videos[video], NULL), "old");
        }
    }
    assert_int_equal(count_entries("."), 4);
}

static void an_ffmpeg_killed_midway_leaves_a_video_that_plays(void **state)
{
    (void)state;
    for (size_t i = 0; i < 3; i++) {
        /* It is killed, and only once, when it has been given 200 frames. */
        fake_ffmpeg("case $* in *-encoders | *'-f null'*) exec ffmpeg \"$@\";; esac\n"
                    "rm bin/ffmpeg; mkfifo feed; ffmpeg \"$@\" <feed & exec 4>feed\n"
                    "case $* in *rgb0*) size=12740;; *) size=4950;; esac\n"
                    "head -c $((200 * size)) >&4; rm feed; kill -9 $! $$");
        gel_error error;
        assert_int_equal(record_painted(videos[i], 1000, true, &error), GEL_ERROR_FILE);
        assert_non_null(strstr(error.message, "ffmpeg died"));
        size_t count;
        play(videos[i], i == 2 ? 25 : 60, &count);
        assert_in_range(count, 50, 200);
    }
}

static void an_mp4_takes_another_encoder_if_that_works(void **state)
{
    (void)state;
    fake_ffmpeg(
        "case $* in *-encoders) printf 'Encoders:\\n V..... libx264rgb libx264 RGB\\n V..... libopenh264 O\\n';;\n"
        "*'-c:v libopenh264'*) test -e library && echo \"$*\" >asked;; *) exit 1;; esac");
    record_plan plan;
    gel_error error;
    assert_int_equal(record_check("a.mp4", 0, &plan, &error), GEL_ERROR_FILE);
    assert_non_null(strstr(error.message, "no working libx264 or libopenh264 encoder; install"));
    plant_file("library", "");
    record_painted("a.mp4", 1, false, NULL);
    assert_recorded("asked", "-f mp4");
}

static void a_missing_encoder_is_known_before_the_run(void **state)
{
    (void)state;
    fake_ffmpeg("printf 'Encoders:\\n V..... gif GIF\\n V..... vp9_vaapi VP9\\n V..... png PNG\\n'");
    const char *const missing[] = {"libx264", "libvpx-vp9", "utvideo", "prores_ks"};
    for (size_t i = 0; i < 4; i++) {
        gel_error error;
        assert_int_equal(record_check(videos[i], 0, &(record_plan){0}, &error), GEL_ERROR_FILE);
        assert_non_null(strstr(error.message, missing[i]));
    }
}

static void a_missing_ffmpeg_is_known_before_the_run(void **state)
{
    (void)state;
    gel_error error;
    setenv("PATH", "/nowhere:", 1);
    assert_int_equal(record_check("a.gif", 0, &(record_plan){0}, &error), GEL_ERROR_FILE);
    assert_non_null(strstr(error.message, "needs ffmpeg"));
    assert_int_equal(record_check("a.png", 0, &(record_plan){0}, NULL), GEL_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(a_png_is_upright_and_keeps_alpha_if_asked),
        recording_test(a_full_disk_leaves_no_broken_png),
        recording_test(a_video_has_every_frame_in_its_colours_at_its_rate),
        recording_test(a_finished_mp4_has_one_index_before_its_data),
        recording_test(a_video_survives_a_resized_window),
        recording_test(a_video_lays_a_transparent_picture_on_white),
        recording_test(a_mov_keeps_a_transparent_picture),
        recording_test(a_full_disk_leaves_a_video_that_plays),
        recording_test(a_failing_ffmpeg_is_reported_and_spares_the_old_file),
        recording_test(an_ffmpeg_killed_midway_leaves_a_video_that_plays),
        recording_test(an_mp4_takes_another_encoder_if_that_works),
        recording_test(a_missing_encoder_is_known_before_the_run),
        recording_test(a_missing_ffmpeg_is_known_before_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
