/* A job is one API call that makes a mesh. It owns every allocation and open file, so an error at any depth can end it
 * with longjmp and leak nothing. Functions that take a job return only on success. */
#ifndef GELATIN_MESH_CORE_JOB_H
#define GELATIN_MESH_CORE_JOB_H

#include "base/arena.h"
#include "mesh/core/span.h"

#include <gelatin/mesh.h>

#include <setjmp.h>
#include <stdatomic.h>

/* The reference-counted allocation behind a gel_mesh pointer. */
typedef struct geli_mesh_owner {
    gel_mesh mesh;
    atomic_uint ref_count;
    _Atomic uint64_t hash; /* 0 until gel_mesh_hash is first called */
    geli_arena arena;
    const gel_mesh *base; /* a retained mesh whose arrays this one shares, or NULL */
    bool is_split;        /* made by gel_mesh_split; a further split shares none of its own arrays */
} geli_mesh_owner;

/* A line of a file, for messages; line 0 is the whole file. */
typedef struct geli_location {
    const char *file;
    uint32_t line;
} geli_location;

/* A typed growing array in scratch memory. Start it zeroed. */
#define GELI_LIST(type)                                                                                                \
    struct {                                                                                                           \
        __typeof__(type) *items;                                                                                       \
        uint32_t count, capacity;                                                                                      \
    }

typedef GELI_LIST(uint32_t) geli_indices;

typedef struct geli_job {
    geli_mesh_owner *owner;
    gel_mesh *mesh; /* the one being made */
    geli_arena scratch;
    int model_file, mtl_file; /* descriptors, or -1 */
    GELI_LIST(const char *) warnings;
    gel_error *error;
    gel_status status;
    jmp_buf on_error;
} geli_job;

typedef void geli_job_fn(geli_job *job, const void *request);

/* Runs `work`, and hands over the mesh that it made unless `mesh` is NULL. */
gel_status geli_run_job(const gel_context *context, geli_job_fn *work, const void *request, const gel_mesh **mesh,
                        gel_error *error);

/* Ends the job with an error of the form "file:line: cause". */
_Noreturn void geli_job_fail(geli_job *job, gel_status status, geli_location location, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Adds to the mesh's warnings. */
void geli_job_warn(geli_job *job, geli_location location, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Fails the job if `count` is over `limit`. `things` is a plural noun for the message. */
void geli_check_limit(geli_job *job, geli_location location, uint64_t count, uint32_t limit, const char *things);

/* The location for a message about the whole model. */
static inline geli_location geli_whole_file(const geli_job *job)
{
    return (geli_location){job->mesh->name, 0};
}

/* Scratch blocks last until they are freed or the job ends. Only they may be passed to geli_scratch_resize,
 * geli_scratch_free and geli_owned_adopt. geli_scratch_indices gives indices that are all GEL_NONE. */
void *geli_scratch(geli_job *job, size_t count, size_t size) __attribute__((returns_nonnull));
void *geli_scratch_zeroed(geli_job *job, size_t count, size_t size) __attribute__((returns_nonnull));
uint32_t *geli_scratch_indices(geli_job *job, size_t count) __attribute__((returns_nonnull));
void *geli_scratch_resize(geli_job *job, void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void geli_scratch_free(geli_job *job, const void *block);

/* Fails the job if something that was given its scratch arena has run out of memory. */
void geli_check_scratch(geli_job *job);

/* Owned blocks last as long as the mesh. */
void *geli_owned_alloc(geli_job *job, size_t count, size_t size) __attribute__((returns_nonnull));
void geli_owned_free(geli_job *job, const void *block);

/* Resizes a scratch block, which may be NULL, to `count` items and hands it to the mesh. */
void *geli_owned_adopt(geli_job *job, void *block, size_t count, size_t size) __attribute__((returns_nonnull));

/* An owned array of `count` items, of which the first `old_count` are copied from `old`. */
void *geli_owned_extend(geli_job *job, const void *old, size_t old_count, size_t count, size_t size);

/* An owned array of 0, 1, 2 and so on. In a simple triangle mesh, several index arrays share one of these. */
const uint32_t *geli_owned_iota(geli_job *job, size_t count);

/* Terminated copies of text. The last is also cleaned by geli_to_printable. */
char *geli_scratch_strdup(geli_job *job, geli_span text);
const char *geli_owned_strdup(geli_job *job, const char *text);
const char *geli_owned_printable(geli_job *job, const char *text);

/* Grows a list's scratch array to at least `needed` items, geometrically. */
void *geli_grow(geli_job *job, void *items, uint32_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

#define GELI_RESERVE(job, list, more)                                                                                  \
    ((size_t)(list).count + (more) <= (list).capacity                                                                  \
         ? (void)0                                                                                                     \
         : (void)((list).items = geli_grow(job, (void *)(list).items, &(list).capacity, (size_t)(list).count + (more), \
                                           sizeof(__typeof__(*(list).items)))))

/* The new last item of a list, to be assigned to. */
#define GELI_PUSH(job, list) (*(GELI_RESERVE(job, list, 1), &(list).items[(list).count++]))

#endif
