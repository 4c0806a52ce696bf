/* Reading a large model: Gelatin's parser and whole load beside tinyobjloader's parser, and .gelmesh beside text.
 * Each reading is a fresh process on one thread, with the file in the page cache. Usage: bench_reader [MEGABYTES] */
#include "mesh/obj/obj.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Linked in only where tinyobjloader and a C++ compiler are installed. */
size_t peer_read_obj(const char *path) __attribute__((weak));

enum {
    ROUNDS = 5
};

typedef size_t reader_fn(const char *path);

typedef struct measurement {
    double seconds, peak_bytes;
    size_t faces;
} measurement;

typedef struct sample {
    const char *name;
    bool has_attributes, has_quads;
    double bytes_per_vertex; /* roughly */
} sample;

static void write_face(FILE *file, const sample *kind, const long *corners, int count)
{
    fputc('f', file);
    for (int i = 0; i < count; i++)
        if (kind->has_attributes)
            fprintf(file, " %ld/%ld/%ld", corners[i], corners[i], corners[i]);
        else
            fprintf(file, " %ld", corners[i]);
    fputc('\n', file);
}

/* A bumpy torus of n by n vertices, written as Blender writes. */
static void write_torus(FILE *file, const sample *kind, long n)
{
    for (int pass = 0; pass < (kind->has_attributes ? 3 : 1); pass++) {
        for (long i = 0; i < n * n; i++) {
            ldiv_t at = ldiv(i, n);
            double u = (double)at.quot / (double)n, v = (double)at.rem / (double)n, a = 2 * M_PI * u, b = 2 * M_PI * v;
            double tube = 1 + 0.1 * sin(9 * a) * sin(7 * b), radius = 3 + tube * cos(b);
            if (pass == 0)
                fprintf(file, "v %.6f %.6f %.6f\n", radius * cos(a), tube * sin(b), radius * sin(a));
            else if (pass == 1)
                fprintf(file, "vt %.6f %.6f\n", u, v);
            else
                fprintf(file, "vn %.4f %.4f %.4f\n", cos(b) * cos(a), sin(b), cos(b) * sin(a));
        }
    }
    for (long i = 0; i < n * n; i++) {
        long row = i / n * n, next_row = (row + n) % (n * n), next = (i + 1) % n;
        long ring[5] = {i + 1, row + next + 1, next_row + next + 1, next_row + i % n + 1, i + 1};
        write_face(file, kind, ring, kind->has_quads ? 4 : 3);
        if (!kind->has_quads)
            write_face(file, kind, ring + 2, 3);
    }
}

typedef struct parse_request {
    const char *path;
    size_t *faces;
} parse_request;

static void parse_job(geli_job *job, const void *request)
{
    const parse_request *given = request;
    job->model_file = open(given->path, O_RDONLY | O_CLOEXEC);
    geli_source source = geli_source_from_file(job, given->path, job->model_file);
    geli_raw_mesh raw = {0};
    geli_materials materials = {.job = job};
    geli_parse_obj(&source, &raw, &materials);
    *given->faces = geli_raw_face_count(&raw);
}

/* The part of loading that other readers do too: from text to arrays of numbers and indices. */
static size_t parse(const char *path)
{
    size_t faces = 0;
    geli_run_job(NULL, parse_job, &(parse_request){path, &faces}, NULL, NULL);
    return faces;
}

static size_t load(const char *path)
{
    const gel_mesh *mesh = NULL;
    return gel_mesh_load(NULL, path, &mesh, NULL) == GEL_OK ? mesh->face_count : 0;
}

/* Writes the .gelmesh to standard output. */
static size_t convert(const char *path)
{
    const gel_mesh *mesh = NULL;
    size_t size = 0;
    if (gel_mesh_load(NULL, path, &mesh, NULL) || gel_mesh_encode(NULL, mesh, NULL, NULL, 0, &size, NULL))
        return 0;
    void *data = malloc(size);
    bool written = data && !gel_mesh_encode(NULL, mesh, NULL, data, size, &size, NULL) &&
                   write(STDOUT_FILENO, data, size) == (ssize_t)size;
    free(data);
    return written ? mesh->face_count : 0;
}

static double processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static measurement measure(reader_fn *read_model, const char *path, int output)
{
    measurement *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    fflush(stdout);
    pid_t child = shared == MAP_FAILED ? -1 : fork();
    if (child == 0) {
        dup2(output, STDOUT_FILENO);
        double start = processor_seconds();
        shared->faces = read_model(path);
        shared->seconds = processor_seconds() - start;
        _exit(0);
    }
    struct rusage usage;
    if (child < 0 || wait4(child, NULL, 0, &usage) != child || shared->faces == 0) {
        fprintf(stderr, "%s could not be read\n", path);
        exit(1);
    }
    measurement result = {shared->seconds, 1024.0 * (double)usage.ru_maxrss, shared->faces};
    munmap(shared, sizeof *shared);
    return result;
}

static int compare_measurements(const void *first, const void *second)
{
    double a = ((const measurement *)first)->seconds, b = ((const measurement *)second)->seconds;
    return (a > b) - (a < b);
}

/* An unnamed temporary file, with a path by which it can be opened again. */
typedef struct scratch_file {
    FILE *file;
    char path[32];
} scratch_file;

static scratch_file make_scratch_file(void)
{
    scratch_file made = {.file = tmpfile()};
    if (!made.file) {
        perror("a temporary file");
        exit(1);
    }
    snprintf(made.path, sizeof made.path, "/proc/self/fd/%d", fileno(made.file));
    return made;
}

static double size_of(const scratch_file *scratch)
{
    struct stat info;
    return fflush(scratch->file) == 0 && fstat(fileno(scratch->file), &info) == 0 ? (double)info.st_size : 0;
}

static void run(const sample *kind, double megabytes)
{
    scratch_file text = make_scratch_file(), binary = make_scratch_file();
    write_torus(text.file, kind, lround(sqrt(1e6 * megabytes / kind->bytes_per_vertex)));
    double size = size_of(&text);
    size_t faces = measure(convert, text.path, fileno(binary.file)).faces;
    printf("\n%s: %.0f MB, %zu faces; as .gelmesh %.0f%% of that\n", kind->name, size / 1e6, faces,
           100 * size_of(&binary) / size);

    enum {
        PEER,
        PARSE,
        LOAD,
        BINARY,
        READERS
    };
    const char *names[] = {"tinyobjloader, parse", "Gelatin, parse", "Gelatin, to welded mesh",
                           "the same from .gelmesh"};
    reader_fn *readers[] = {peer_read_obj, parse, load, load};
    measurement measurements[READERS][ROUNDS] = {0};
    for (int round = 0; round < ROUNDS; round++)
        for (int r = peer_read_obj ? PEER : PARSE; r < READERS; r++)
            measurements[r][round] = measure(readers[r], r == BINARY ? binary.path : text.path, STDOUT_FILENO);
    for (int r = peer_read_obj ? PEER : PARSE; r < READERS; r++) {
        qsort(measurements[r], ROUNDS, sizeof(measurement), compare_measurements);
        measurement median = measurements[r][ROUNDS / 2];
        printf("  %-24s %6.1f ms (%.0f-%.0f) %6.0f MB/s  peak memory %.2f x text", names[r], 1e3 * median.seconds,
               1e3 * measurements[r][0].seconds, 1e3 * measurements[r][ROUNDS - 1].seconds, size / 1e6 / median.seconds,
               median.peak_bytes / size);
        if (r == BINARY || (r != PEER && peer_read_obj))
            printf("  %.1f x as fast as %s",
                   measurements[r == BINARY ? LOAD : PEER][ROUNDS / 2].seconds / median.seconds,
                   r == BINARY ? "text" : "tinyobjloader");
        puts(median.faces == faces ? "" : "  WRONG FACE COUNT");
    }
    fclose(text.file);
    fclose(binary.file);
}

int main(int argc, char **argv)
{
    static const sample samples[] = {{"Triangles, positions only", false, false, 77.5},
                                     {"Triangles, v/vt/vn", true, false, 202},
                                     {"Quads, v/vt/vn", true, true, 160}};
    double megabytes = argc > 1 ? strtod(argv[1], NULL) : 100;
    if (!(megabytes >= 1 && megabytes <= 2000)) {
        fputs("usage: bench_reader [MEGABYTES, 1 to 2000]\n", stderr);
        return 2;
    }
    printf("Processor time, the median of %d with its range. MB/s counts the text's bytes.\n", ROUNDS);
    if (!peer_read_obj)
        puts("tinyobjloader is skipped: it needs libtinyobjloader-dev and a C++ compiler.");
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++)
        run(&samples[i], megabytes);
    return 0;
}
