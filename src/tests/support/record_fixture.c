#include "tests/support/record_fixture.h"

#include <dirent.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/file.h"

static struct {
    char folder[32], home[FILE_PATH_SIZE], notes[4096];
    char *bytes, *search_path;
    gel_body_view bodies[8];
    size_t body_count;
} current;

int recording_set_up(void **state)
{
    (void)state;
    memset(&current, 0, sizeof current);
    snprintf(current.folder, sizeof current.folder, "/tmp/gelatin-test-XXXXXX");
    const char *search_path = getenv("PATH");
    current.search_path = strdup(search_path ? search_path : "/usr/bin");
    signal(SIGXFSZ, SIG_IGN);
    return getcwd(current.home, sizeof current.home) && mkdtemp(current.folder) ? chdir(current.folder) : -1;
}

static int remove_entry(const char *path, const struct stat *found, int kind, struct FTW *walk)
{
    (void)found, (void)kind, (void)walk;
    return remove(path);
}

int recording_tear_down(void **state)
{
    (void)state;
    limit_file_size(0);
    setenv("PATH", current.search_path, 1);
    for (size_t i = 0; i < current.body_count; i++) {
        gel_mesh_release(current.bodies[i].mesh);
        free((void *)current.bodies[i].positions);
    }
    free(current.bytes);
    free(current.search_path);
    return chdir(current.home) || nftw(current.folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *recorded_bytes(const char *path, size_t *size)
{
    struct stat found = {0};
    if (stat(path, &found) != 0)
        fail_msg("%s is not there", path);
    free(current.bytes);
    current.bytes = calloc((size_t)found.st_size + 1, 1);
    FILE *file = fopen(path, "rb");
    assert_int_equal(fread(current.bytes, 1, (size_t)found.st_size, file), found.st_size);
    fclose(file);
    if (size)
        *size = (size_t)found.st_size;
    return current.bytes;
}

uint32_t word_at(const char *bytes, size_t offset)
{
    uint32_t word;
    memcpy(&word, bytes + offset, sizeof word);
    return word;
}

float float_at(const char *bytes, size_t offset)
{
    float value;
    memcpy(&value, bytes + offset, sizeof value);
    return value;
}

void assert_recorded(const char *path, const char *part)
{
    if (!strstr(recorded_bytes(path, NULL), part))
        fail_msg("%s lacks \"%s\" in:\n%.2000s", path, part, current.bytes);
}

void plant_file(const char *path, const char *text)
{
    assert_int_equal(file_replace(path, text, strlen(text), NULL), GEL_OK);
}

size_t count_entries(const char *folder)
{
    DIR *listing = opendir(folder);
    size_t count = 0;
    while (listing && readdir(listing))
        count++;
    assert_true(listing && closedir(listing) == 0);
    return count - 2;
}

void limit_file_size(size_t bytes)
{
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = bytes ? bytes : limit.rlim_max;
    setrlimit(RLIMIT_FSIZE, &limit);
}

const char *recording_notes(void)
{
    return current.notes;
}

static void take_note(void *listener, const char *message)
{
    (void)listener;
    size_t length = strlen(current.notes);
    snprintf(current.notes + length, sizeof current.notes - length, "%s\n", message);
}

recorder *start_recording_with(const char *path, record_settings settings)
{
    settings.last = UINT64_MAX;
    settings.notify = take_note;
    record_plan plan;
    recorder *output = NULL;
    gel_error error;
    if (record_check(path, 0, &plan, &error) != GEL_OK || record_open(&plan, &settings, &output, &error) != GEL_OK)
        fail_msg("%s", error.message);
    return output;
}

recorder *start_recording(const char *path, const char *const *reserved_paths)
{
    record_settings settings = {.reserved_paths = reserved_paths};
    while (reserved_paths && reserved_paths[settings.reserved_count])
        settings.reserved_count++;
    return start_recording_with(path, settings);
}

void end_recording(recorder *output)
{
    gel_error error;
    if (record_finish(output, &error) != GEL_OK)
        fail_msg("%s", error.message);
}

void record_one(const char *path, record_frame frame)
{
    recorder *output = start_recording(path, NULL);
    assert_int_equal(record_write(output, &frame, NULL), GEL_OK);
    end_recording(output);
}

gel_body_view posed_body(const char *obj_text)
{
    gel_body_view *body = &current.bodies[current.body_count++];
    gel_error error;
    if (gel_mesh_parse(NULL, obj_text, strlen(obj_text), "shape.obj", ".", &body->mesh, &error) != GEL_OK)
        fail_msg("%s", error.message);
    size_t size = body->mesh->particle_count * sizeof(gel_vec3);
    body->positions = memcpy(malloc(size), body->mesh->positions, size);
    body->scale = 1;
    return *body;
}

void lift_body(const gel_body_view *body, float file_units)
{
    for (uint32_t p = 0; p < body->mesh->particle_count; p++)
        ((gel_vec3 *)body->positions)[p].y += file_units / (float)body->mesh->unit;
}
