/* Importing beside assimp alone, and then remeshing and cutting the mould, or each OBJ file that is named. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <gelatin/gelatin.h>

#include "base/clock.h"
#include "import/import.h"

enum {
    TAKES = 5, /* the quickest counts */
    ROUND_RING = 1000,
    ROUND_TUBE = 500,
    REMESH_EDGES = 64
};

static gel_error failure;

static void must(bool succeeded)
{
    if (succeeded)
        return;
    fprintf(stderr, "%s\n", *failure.message ? failure.message : "a file or a process failed");
    exit(1);
}

static gel_vec3 on_torus(int i, int j)
{
    double u = 2 * M_PI * (i % ROUND_RING) / (double)ROUND_RING, v = 2 * M_PI * (j % ROUND_TUBE) / (double)ROUND_TUBE;
    return (gel_vec3){(float)((2 + cos(v)) * cos(u)), (float)sin(v), (float)((2 + cos(v)) * sin(u))};
}

static void write_stl(FILE *file)
{
    fwrite((uint32_t[STL_HEADER_SIZE / 4]){[20] = 2 * ROUND_RING * ROUND_TUBE}, STL_HEADER_SIZE, 1, file);
    for (int i = 0; i < ROUND_RING; i++) {
        for (int j = 0; j < ROUND_TUBE; j++) {
            /* A normal, three corners, and two spare bytes. */
            const gel_vec3 triangles[2][5] = {{{0, 0, 0}, on_torus(i, j), on_torus(i + 1, j + 1), on_torus(i + 1, j)},
                                              {{0, 0, 0}, on_torus(i, j), on_torus(i, j + 1), on_torus(i + 1, j + 1)}};
            fwrite(triangles[0], STL_TRIANGLE_SIZE, 1, file);
            fwrite(triangles[1], STL_TRIANGLE_SIZE, 1, file);
        }
    }
    must(fclose(file) == 0);
}

static bool read_by_assimp(const char *path)
{
    return aiImportFile(path, 0);
}

static bool weld_by_assimp(const char *path)
{
    return aiImportFile(path, aiProcess_JoinIdenticalVertices);
}

static bool read_by_gelatin(const char *path)
{
    return import_model(&(import_source){.format = FORMAT_STL, .name = path}, &(imported){.arena = &(arena){0}},
                        &failure);
}

static bool make_word(const char *word)
{
    return import_text(word, word, NULL, 0, &(imported){.arena = &(arena){0}}, &failure);
}

/* Each take is a new process, so that none finds its memory already mapped. */
static void time_reader(const char *label, bool (*reader)(const char *), const char *input)
{
    double best = INFINITY;
    for (int take = 0; take < TAKES; take++) {
        double start = seconds_now();
        int status = 0;
        pid_t child = fork();
        if (child == 0)
            _exit(!reader(input));
        must(child > 0 && waitpid(child, &status, 0) == child && status == 0);
        best = fmin(best, seconds_now() - start);
    }
    printf("%-52s %7.0f ms\n", label, 1e3 * best);
}

static double time_remesh(const gel_mesh *source)
{
    const gel_mesh *mesh = NULL;
    double start = seconds_now();
    must(gel_mesh_remesh(NULL, source, REMESH_EDGES, &mesh, &failure) == GEL_OK);
    double seconds = seconds_now() - start;
    gel_mesh_release(mesh);
    return seconds;
}

/* Through the middle, as it lands. */
static double time_cut(const gel_mesh *mesh)
{
    gel_world *world = NULL;
    gel_body body = 0;
    must(gel_world_create(NULL, NULL, &world, &failure) == GEL_OK &&
         gel_world_add_body(world, mesh, NULL, &body, &failure) == GEL_OK);
    for (int frame = 0; frame < 22; frame++)
        must(gel_world_step(world, &failure) == GEL_OK);
    double start = seconds_now();
    must(gel_body_cut(world, body, (gel_vec3){0, 0.3f, 0}, (gel_vec3){1, 0.3f, 0.5f}, NULL, &failure) == GEL_OK);
    double seconds = seconds_now() - start;
    gel_world_destroy(world);
    return seconds;
}

static void bench_model(const char *path)
{
    const gel_mesh *mesh = NULL;
    must(gel_mesh_load(NULL, path, &mesh, &failure) == GEL_OK);
    double remesh = INFINITY, cut = INFINITY;
    for (int take = 0; take < TAKES; take++) {
        remesh = fmin(remesh, time_remesh(mesh));
        cut = fmin(cut, time_cut(mesh));
    }
    printf("%s: remesh %d in %.0f ms; cut as jelly in %.0f ms\n", path, REMESH_EDGES, 1e3 * remesh, 1e3 * cut);
    gel_mesh_release(mesh);
}

int main(int argc, char **argv)
{
    char path[] = "/tmp/gelatin-XXXXXX.stl";
    int made = mkstemps(path, 4);
    FILE *file = made < 0 ? NULL : fdopen(made, "wb");
    must(file);
    write_stl(file);
    time_reader("A million triangles of STL, welded and repaired", read_by_gelatin, path);
    time_reader("assimp alone, welding them", weld_by_assimp, path);
    time_reader("assimp alone, leaving them apart", read_by_assimp, path);
    unlink(path);
    time_reader("text:JELLY", make_word, "JELLY");
    for (int i = argc > 1; i < argc; i++)
        bench_model(i ? argv[i] : "models/mould.obj");
    return 0;
}
