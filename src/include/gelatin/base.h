/* What every part of libgelatin shares: vectors, errors, and the context that carries memory, threads and SIMD.
 *
 * These rules hold for every function unless its comment says otherwise.
 *   Units      SI: metres, seconds, kilograms. y is up.
 *   Ownership  Arguments are borrowed for the call. What a function creates is the caller's to destroy or release.
 *   Errors     A function that can fail returns a gel_status, describes the fault in `error` (which may be NULL), and
 *              leaves its objects as they were. Nothing exits or prints.
 *   Threads    There is no global state. Calls on different objects may run at once, and so may calls that take the
 *              same object as const.
 *   Paths      UTF-8 on Windows; elsewhere, the bytes that the system takes.
 *   Sizes      A gel_*_size that a size_t cannot hold comes out as SIZE_MAX, which no allocator grants.
 *   Growth     A struct that starts with `struct_size` comes from its gel_default_* function and may gain fields at
 *              its end. So may a mesh and the views, which only the library makes. All others keep their layout.
 *   Bindings   Each gel_default_NAME is inline, and has an exported gel_NAME_init for other languages. Its `size` is
 *              that of the struct as the caller declares it, and it writes no more than that.
 */
#ifndef GELATIN_BASE_H
#define GELATIN_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GEL_VERSION "1.0.0"

/* Rises whenever the same inputs come to give other motion or another gel_world_hash. */
#define GEL_SOLVER_REVISION 2

#if defined(__GNUC__) && !defined(_WIN32)
#define GEL_VISIBLE __attribute__((visibility("default")))
#else
#define GEL_VISIBLE
#endif

#ifdef __cplusplus
#define GEL_API extern "C" GEL_VISIBLE
#else
#define GEL_API GEL_VISIBLE
#endif

/* An index that refers to nothing. */
#define GEL_NONE UINT32_MAX

typedef struct gel_vec3 {
    float x, y, z;
} gel_vec3;

typedef struct gel_vec4 {
    float x, y, z, w;
} gel_vec4;

/* An axis-aligned bounding box. */
typedef struct gel_box {
    gel_vec3 low, high;
} gel_box;

typedef enum gel_status {
    GEL_OK = 0,
    GEL_ERROR_MEMORY,   /* the allocator refused */
    GEL_ERROR_ARGUMENT, /* a value is out of range, or names something that is not there */
    GEL_ERROR_FILE,     /* a file could not be read or written */
    GEL_ERROR_FORMAT,   /* a file's content is broken */
    GEL_ERROR_LIMIT     /* the input is past a documented limit */
} gel_status;

typedef struct gel_error {
    gel_status status;
    uint32_t line;      /* from 1; 0 if the fault has no line */
    char message[1016]; /* UTF-8 with no control characters; "file:line: cause" for a fault in a file */
} gel_error;

/* Every choice gives the same bits. */
typedef enum gel_simd {
    GEL_SIMD_AUTO = 0, /* the fastest that this processor has */
    GEL_SIMD_SCALAR,
    GEL_SIMD_SSE2,
    GEL_SIMD_AVX2,
    GEL_SIMD_NEON,
    GEL_SIMD_COUNT
} gel_simd;

/* Like realloc, with a size of 0 meaning free. Blocks are aligned as malloc's are. It is only called on the thread
 * that called the library. */
typedef void *gel_allocate_fn(void *allocator, void *block, size_t size);

/* One of a stage's independent pieces of work. */
typedef void gel_task_fn(void *job, uint32_t index);

/* Calls task(job, i) once for each i below count, on any threads and in any order, and returns when all have ended.
 * The library never calls it from inside a task. */
typedef void gel_schedule_fn(void *scheduler, gel_task_fn *task, void *job, uint32_t count);

/* Wherever a context is asked for, NULL stands for the default one. */
typedef struct gel_context {
    uint32_t struct_size;
    gel_simd simd;             /* one that the processor lacks falls back to GEL_SIMD_AUTO */
    gel_allocate_fn *allocate; /* NULL: the C library's */
    void *allocator;
    gel_schedule_fn *schedule; /* NULL: the calling thread does all the work; see gel_pool_schedule */
    void *scheduler;
} gel_context;

static inline gel_context gel_default_context(void)
{
    gel_context context = {sizeof(gel_context), GEL_SIMD_AUTO, NULL, NULL, NULL, NULL};
    return context;
}

GEL_API void gel_context_init(gel_context *context, size_t size);

/* The version of the library that is linked, as "major.minor.patch". */
GEL_API const char *gel_version(void);

/* "auto", "scalar", "sse2" and so on; NULL past the last. */
GEL_API const char *gel_simd_name(gel_simd simd);

GEL_API bool gel_simd_available(gel_simd simd);

/* The path that a context will really use. */
GEL_API gel_simd gel_simd_chosen(const gel_context *context);

#endif
