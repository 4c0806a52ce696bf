#include "mesh/core/job.h"

#include "base/alloc.h"
#include "base/error.h"
#include "mesh/core/unicode.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_WARNINGS = 40,
    LONGEST_FILE_NAME = 500, /* bytes shown, which leaves a message room for its cause */
    MESSAGE_SIZE = sizeof((gel_error){0}.message)
};

static _Noreturn void run_out_of_memory(geli_job *job)
{
    geli_refuse(job, GEL_ERROR_MEMORY, geli_whole(job), "out of memory");
}

static void *resize_in(geli_job *job, geli_arena *arena, void *block, size_t count, size_t size)
{
    block = geli_arena_resize(arena, block, count, size);
    if (!block)
        run_out_of_memory(job);
    return block;
}

void *geli_rescratch(geli_job *job, void *block, size_t count, size_t size)
{
    return resize_in(job, &job->scratch, block, count, size);
}

void *geli_scratch(geli_job *job, size_t count, size_t size)
{
    return geli_rescratch(job, NULL, count, size);
}

void *geli_zeros(geli_job *job, size_t count, size_t size)
{
    return memset(geli_scratch(job, count, size), 0, count * size);
}

uint32_t *geli_nones(geli_job *job, size_t count)
{
    return memset(geli_scratch(job, count, sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}

void geli_drop(geli_job *job, const void *block)
{
    geli_arena_free(&job->scratch, block);
}

void geli_drop_kept(geli_job *job, const void *block)
{
    geli_arena_free(&job->owner->kept, block);
}

void *geli_keep(geli_job *job, void *block, size_t count, size_t size)
{
    if (block)
        geli_arena_transfer(&job->scratch, &job->owner->kept, block);
    return resize_in(job, &job->owner->kept, block, count, size);
}

void *geli_kept(geli_job *job, size_t count, size_t size)
{
    return geli_keep(job, NULL, count, size);
}

void *geli_extend(geli_job *job, const void *old, size_t old_count, size_t count, size_t size)
{
    void *items = geli_kept(job, count, size);
    return old_count ? memcpy(items, old, old_count * size) : items;
}

const uint32_t *geli_counting(geli_job *job, size_t count)
{
    uint32_t *numbers = geli_kept(job, count, sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (uint32_t)i;
    return numbers;
}

char *geli_scratch_text(geli_job *job, geli_span text)
{
    char *copy = memcpy(geli_scratch(job, geli_length(text) + 1, 1), text.at, geli_length(text));
    copy[geli_length(text)] = '\0';
    return copy;
}

const char *geli_keep_text(geli_job *job, const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(geli_kept(job, size, 1), text, size);
}

const char *geli_keep_printable(geli_job *job, const char *text)
{
    char clean[GELI_NAME_SIZE];
    geli_printable(clean, sizeof clean, geli_span_of(text));
    return geli_keep_text(job, clean);
}

void *geli_grow(geli_job *job, void *items, uint32_t *capacity, size_t needed, size_t size)
{
    if (needed > UINT32_MAX / 2)
        run_out_of_memory(job);
    size_t room = (size_t)*capacity + *capacity / 2 + 64;
    room = room > needed ? room : needed;
    items = geli_rescratch(job, items, room, size);
    *capacity = (uint32_t)room;
    return items;
}

__attribute__((format(printf, 3, 0))) static void compose(char *message, geli_place place, const char *format,
                                                          va_list arguments)
{
    char raw[MESSAGE_SIZE];
    int used = 0;
    if (place.file) {
        size_t length = strlen(place.file);
        const char *file = place.file + (length > LONGEST_FILE_NAME ? length - LONGEST_FILE_NAME : 0);
        used = place.line ? snprintf(raw, sizeof raw, "%s:%u: ", file, place.line)
                          : snprintf(raw, sizeof raw, "%s: ", file);
    }
    (void)vsnprintf(raw + used, sizeof raw - (size_t)used, format, arguments);
    geli_printable(message, MESSAGE_SIZE, geli_span_of(raw));
}

void geli_refuse(geli_job *job, gel_status status, geli_place place, const char *format, ...)
{
    if (job->error) {
        char message[MESSAGE_SIZE];
        va_list arguments;
        va_start(arguments, format);
        compose(message, place, format, arguments);
        va_end(arguments);
        geli_fail(job->error, status, "%s", message);
        job->error->line = place.line;
    }
    job->status = status;
    longjmp(job->escape, 1);
}

void geli_warn(geli_job *job, geli_place place, const char *format, ...)
{
    if (job->warnings.count > MAX_WARNINGS)
        return;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    if (job->warnings.count < MAX_WARNINGS)
        compose(message, place, format, arguments);
    else
        compose(message, geli_whole(job), "further warnings are left out", arguments);
    va_end(arguments);
    const char *kept = geli_keep_text(job, message);
    GELI_PUSH(job, job->warnings) = kept;
}

void geli_check_limit(geli_job *job, geli_place place, uint64_t count, uint32_t limit, const char *things)
{
    if (count > limit)
        geli_refuse(job, GEL_ERROR_LIMIT, place, "more %s than the limit of %u million; use a simpler model", things,
                    limit / 1000000);
}

/* Apart from geli_run_job so that no variable which changes lives in the frame that is jumped to. */
static __attribute__((noinline)) void attempt(geli_job *job, geli_job_fn *work, const void *request)
{
    if (setjmp(job->escape))
        return;
    work(job, request);
    if (job->warnings.count) {
        job->mesh->warning_count = job->warnings.count;
        job->mesh->warnings = geli_keep(job, (void *)job->warnings.items, job->warnings.count, sizeof(char *));
    }
}

gel_status geli_run_job(const gel_context *context, geli_job_fn *work, const void *request, const gel_mesh **mesh,
                        gel_error *error)
{
    gel_context whole = geli_context_copy(context);
    geli_mesh_owner *owner = geli_allocate_zeroed(&whole, 1, sizeof *owner);
    if (!owner)
        return geli_out_of_memory(error);
    atomic_init(&owner->owners, 1);
    owner->kept = (geli_arena){.context = whole, .layout = ARENA_HUGE_PAGES};

    geli_job job = {.owner = owner, .mesh = &owner->mesh, .model_file = -1, .library_file = -1, .error = error};
    job.scratch = owner->kept;
    attempt(&job, work, request);

    geli_arena_clear(&job.scratch);
    if (job.model_file >= 0)
        close(job.model_file);
    if (job.library_file >= 0)
        close(job.library_file);
    if (job.status == GEL_OK && mesh)
        *mesh = job.mesh;
    else
        gel_mesh_release(job.mesh);
    return job.status;
}

const gel_mesh *gel_mesh_retain(const gel_mesh *mesh)
{
    if (mesh)
        atomic_fetch_add(&((geli_mesh_owner *)mesh)->owners, 1);
    return mesh;
}

void gel_mesh_release(const gel_mesh *mesh)
{
    while (mesh && atomic_fetch_sub(&((geli_mesh_owner *)mesh)->owners, 1) == 1) {
        geli_mesh_owner *owner = (geli_mesh_owner *)mesh;
        gel_context context = owner->kept.context;
        mesh = owner->base;
        geli_arena_clear(&owner->kept);
        geli_free(&context, owner);
    }
}
