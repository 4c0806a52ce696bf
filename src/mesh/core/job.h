/* One call that makes a mesh. The job owns every block and open file, so a fault at any depth can end it with a jump
 * and leak nothing: the functions that take a job return only when they have succeeded. */
#ifndef GELATIN_MESH_CORE_JOB_H
#define GELATIN_MESH_CORE_JOB_H

#include "base/arena.h"
#include "mesh/core/span.h"

#include <gelatin/mesh.h>

#include <setjmp.h>
#include <stdatomic.h>

/* What stands behind a gel_mesh pointer. */
typedef struct geli_mesh_owner {
    gel_mesh mesh;
    atomic_uint owners;
    geli_arena kept;
    const gel_mesh *base; /* a retained mesh whose arrays this one shares, or NULL */
    bool is_split;        /* then it owns only arrays that a further split makes afresh */
} geli_mesh_owner;

/* A line of a file, for messages; line 0 is the whole file. */
typedef struct geli_place {
    const char *file;
    uint32_t line;
} geli_place;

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
    int model_file, library_file; /* descriptors, or -1 */
    GELI_LIST(const char *) warnings;
    gel_error *error;
    gel_status status;
    jmp_buf escape;
} geli_job;

typedef void geli_job_fn(geli_job *job, const void *request);

/* Runs `work`, and hands over the mesh that it made unless `mesh` is NULL. */
gel_status geli_run_job(const gel_context *context, geli_job_fn *work, const void *request, const gel_mesh **mesh,
                        gel_error *error);

_Noreturn void geli_refuse(geli_job *job, gel_status status, geli_place place, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
void geli_warn(geli_job *job, geli_place place, const char *format, ...) __attribute__((format(printf, 3, 4)));
void geli_check_limit(geli_job *job, geli_place place, uint64_t count, uint32_t limit, const char *things);

/* The model as a whole. */
static inline geli_place geli_whole(const geli_job *job)
{
    return (geli_place){job->mesh->name, 0};
}

/* Scratch blocks last until they are dropped or the job ends. Only they may be resized, dropped or kept. */
void *geli_scratch(geli_job *job, size_t count, size_t size) __attribute__((returns_nonnull));
void *geli_zeros(geli_job *job, size_t count, size_t size) __attribute__((returns_nonnull));
uint32_t *geli_nones(geli_job *job, size_t count) __attribute__((returns_nonnull));
void *geli_rescratch(geli_job *job, void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void geli_drop(geli_job *job, const void *block);

/* Kept blocks last as long as the mesh. */
void *geli_kept(geli_job *job, size_t count, size_t size) __attribute__((returns_nonnull));
void geli_drop_kept(geli_job *job, const void *block);

/* Trims a scratch block, which may be NULL, and gives it to the mesh. */
void *geli_keep(geli_job *job, void *block, size_t count, size_t size) __attribute__((returns_nonnull));

/* A kept array of `count` items that starts with a copy of `old_count` of them. */
void *geli_extend(geli_job *job, const void *old, size_t old_count, size_t count, size_t size);

/* 0, 1, 2 and so on, kept with the mesh. Several of a plain triangle mesh's arrays can be this one. */
const uint32_t *geli_counting(geli_job *job, size_t count);

/* Terminated copies of text. The last is also cleaned by geli_printable. */
char *geli_scratch_text(geli_job *job, geli_span text);
const char *geli_keep_text(geli_job *job, const char *text);
const char *geli_keep_printable(geli_job *job, const char *text);

/* Room for `needed` items and more to come. */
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
