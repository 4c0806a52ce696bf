/* Reading models in cmocka tests. */
#ifndef GELATIN_TESTS_SUPPORT_MESH_FIXTURE_H
#define GELATIN_TESTS_SUPPORT_MESH_FIXTURE_H

#include "tests/support/lib_mesh.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define CASES "src/tests/data/obj-cases"
#define EVERYTHING "src/tests/data/mesh/everything.obj"
#define TRIANGLE_POINTS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
#define TRIANGLE TRIANGLE_POINTS "f 1 2 3\n"
#define CUBE_POINTS "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
#define CUBE_FACES "f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 3 4 8 7\nf 1 5 8 4\nf 2 3 7 6\n"
#define CUBE CUBE_POINTS CUBE_FACES
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* cmocka's own failures are not marked as never returning, which misleads the static analyser. */
#define DEMAND(condition, ...)                                                                                         \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            print_error(__VA_ARGS__);                                                                                  \
            print_error("\n");                                                                                         \
            fail();                                                                                                    \
            abort();                                                                                                   \
        }                                                                                                              \
    } while (0)

#define assert_near(got, wanted, margin)                                                                               \
    DEMAND(fabs((double)(got) - (double)(wanted)) <= (margin), "%s is %.12g, not %.12g", #got, (double)(got),          \
           (double)(wanted))

static inline void assert_no_fault(const char *fault)
{
    DEMAND(!fault, "failed: %s", fault);
}

static inline const gel_mesh *checked_mesh(gel_status status, const gel_mesh *mesh, const gel_error *error)
{
    DEMAND(status == GEL_OK && mesh, "%s", error->message);
    assert_no_fault(mesh_check_topology(mesh));
    return mesh;
}

static inline const gel_mesh *loaded(const char *path)
{
    const gel_mesh *mesh = NULL;
    gel_error error;
    gel_status status = gel_mesh_load(NULL, path, &mesh, &error);
    return checked_mesh(status, mesh, &error);
}

static inline const gel_mesh *parsed_bytes(const void *data, size_t size, const char *folder)
{
    const gel_mesh *mesh = NULL;
    gel_error error;
    gel_status status = gel_mesh_parse(NULL, data, size, "test.obj", folder, &mesh, &error);
    return checked_mesh(status, mesh, &error);
}

static inline const gel_mesh *parsed(const char *text)
{
    return parsed_bytes(text, strlen(text), NULL);
}

static inline bool has_warning(const gel_mesh *mesh, const char *words)
{
    for (uint32_t i = 0; i < mesh->warning_count; i++)
        if (strstr(mesh->warnings[i], words))
            return true;
    return false;
}

static inline gel_error assert_rejected(const void *data, size_t size, const char *words)
{
    const gel_mesh *mesh = NULL;
    gel_error error = {0};
    DEMAND(gel_mesh_parse(NULL, data, size, "test.obj", NULL, &mesh, &error) != GEL_OK, "not refused: %s", words);
    DEMAND(!mesh && strstr(error.message, words), "\"%s\" lacks \"%s\"", error.message, words);
    return error;
}

/* An in-memory file that a test prints into, and then reads as a model. */
typedef struct memory_file {
    FILE *file;
    char *text;
    size_t size;
} memory_file;

static inline FILE *open_memory_file(memory_file *made)
{
    made->file = open_memstream(&made->text, &made->size);
    DEMAND(made->file, "out of memory");
    return made->file;
}

static inline const gel_mesh *parsed_memory_file(memory_file *made)
{
    fclose(made->file);
    const gel_mesh *mesh = parsed_bytes(made->text, made->size, NULL);
    free(made->text);
    return mesh;
}

/* Terminated; the caller frees it. */
static inline char *file_bytes(const char *path, size_t *size)
{
    memory_file copy;
    FILE *file = fopen(path, "rb"), *out = open_memory_file(&copy);
    DEMAND(file, "%s cannot be read", path);
    for (int c = getc(file); c != EOF; c = getc(file))
        putc(c, out);
    fclose(file);
    fclose(out);
    *size = copy.size;
    return copy.text;
}

/* From 0 up to 1. */
static inline double next_random(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (double)(*seed >> 11) / 9007199254740992.0;
}

#endif
