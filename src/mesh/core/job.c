#include "mesh/core/job.h"

#include "base/alloc.h"
#include "base/error.h"
#include "base/system.h"
#include "mesh/core/unicode.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_WARNINGS = 40,
    MAX_FILE_NAME = 500, /* bytes shown, so that the cause still fits the message */
    MESSAGE_SIZE = sizeof((gel_error){0}.message)
};

static _Noreturn void run_out_of_memory(geli_job *job)
{
    geli_job_fail(job, GEL_ERROR_MEMORY, geli_whole_file(job), "out of memory");
}

static void *resize_in(geli_job *job, geli_arena *arena, void *block, size_t count, size_t size)
{
    block = geli_arena_resize(arena, block, count, size);
    if (!block)
        run_out_of_memory(job);
    return block;
}

void *geli_scratch_resize(geli_job *job, void *block, size_t count, size_t size)
{
    return resize_in(job, &job->scratch, block, count, size);
}

void *geli_scratch(geli_job *job, size_t count, size_t size)
{
    return geli_scratch_resize(job, NULL, count, size);
}

void *geli_scratch_zeroed(geli_job *job, size_t count, size_t size)
{
    return memset(geli_scratch(job, count, size), 0, count * size);
}

uint32_t *geli_scratch_indices(geli_job *job, size_t count)
{
    return memset(geli_scratch(job, count, sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}

void geli_scratch_free(geli_job *job, const void *block)
{
    geli_arena_free(&job->scratch, block);
}

void geli_check_scratch(geli_job *job)
{
    if (job->scratch.failed)
        run_out_of_memory(job);
}

void geli_owned_free(geli_job *job, const void *block)
{
    geli_arena_free(&job->owner->arena, block);
}

void *geli_owned_adopt(geli_job *job, void *block, size_t count, size_t size)
{
    if (block)
        geli_arena_transfer(&job->scratch, &job->owner->arena, block);
    return resize_in(job, &job->owner->arena, block, count, size);
}

void *geli_owned_alloc(geli_job *job, size_t count, size_t size)
{
    return geli_owned_adopt(job, NULL, count, size);
}

void *geli_owned_extend(geli_job *job, const void *old, size_t old_count, size_t count, size_t size)
{
    void *items = geli_owned_alloc(job, count, size);
    return old_count ? memcpy(items, old, old_count * size) : items;
}

const uint32_t *geli_owned_iota(geli_job *job, size_t count)
{
    uint32_t *numbers = geli_owned_alloc(job, count, sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (uint32_t)i;
    return numbers;
}

char *geli_scratch_strdup(geli_job *job, geli_span text)
{
    char *copy = memcpy(geli_scratch(job, geli_length(text) + 1, 1), text.at, geli_length(text));
    copy[geli_length(text)] = '\0';
    return copy;
}

const char *geli_owned_strdup(geli_job *job, const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(geli_owned_alloc(job, size, 1), text, size);
}

const char *geli_owned_printable(geli_job *job, const char *text)
{
    char clean[GELI_NAME_SIZE];
    geli_to_printable(clean, sizeof clean, geli_span_of(text));
    return geli_owned_strdup(job, clean);
}

void *geli_grow(geli_job *job, void *items, uint32_t *capacity, size_t needed, size_t size)
{
    if (needed > UINT32_MAX / 2)
        run_out_of_memory(job);
    size_t grown = (size_t)*capacity + *capacity / 2 + 64;
    grown = grown > needed ? grown : needed;
    items = geli_scratch_resize(job, items, grown, size);
    *capacity = (uint32_t)grown;
    return items;
}

__attribute__((format(printf, 3, 0))) static void format_message(char *message, geli_location location,
                                                                 const char *format, va_list arguments)
{
    char raw[MESSAGE_SIZE];
    int used = 0;
    if (location.file) {
        size_t length = strlen(location.file);
        const char *file = location.file + (length > MAX_FILE_NAME ? length - MAX_FILE_NAME : 0);
        used = location.line ? snprintf(raw, sizeof raw, "%s:%u: ", file, location.line)
                             : snprintf(raw, sizeof raw, "%s: ", file);
    }
    (void)vsnprintf(raw + used, sizeof raw - (size_t)used, format, arguments);
    geli_to_printable(message, MESSAGE_SIZE, geli_span_of(raw));
}

void geli_job_fail(geli_job *job, gel_status status, geli_location location, const char *format, ...)
{
    if (job->error) {
        char message[MESSAGE_SIZE];
        va_list arguments;
        va_start(arguments, format);
        format_message(message, location, format, arguments);
        va_end(arguments);
        geli_fail(job->error, status, "%s", message);
        job->error->line = location.line;
    }
    job->status = status;
    longjmp(job->on_error, 1);
}

void geli_job_warn(geli_job *job, geli_location location, const char *format, ...)
{
    if (job->warnings.count > MAX_WARNINGS)
        return;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    if (job->warnings.count < MAX_WARNINGS)
        format_message(message, location, format, arguments);
    else
        format_message(message, geli_whole_file(job), "further warnings are left out", arguments);
    va_end(arguments);
    for (uint32_t i = 0; i < job->warnings.count; i++)
        if (strcmp(job->warnings.items[i], message) == 0)
            return;
    const char *copy = geli_owned_strdup(job, message);
    GELI_PUSH(job, job->warnings) = copy;
}

void geli_check_limit(geli_job *job, geli_location location, uint64_t count, uint32_t limit, const char *things)
{
    if (count > limit)
        geli_job_fail(job, GEL_ERROR_LIMIT, location, "more %s than the limit of %u million; use a simpler model",
                      things, limit / 1000000);
}

/* Separate from geli_run_job, so that no variable which changes lives in the frame that calls setjmp. */
static __attribute__((noinline)) void run_guarded(geli_job *job, geli_job_fn *work, const void *request)
{
    if (setjmp(job->on_error))
        return;
    work(job, request);
    if (job->warnings.count) {
        job->mesh->warning_count = job->warnings.count;
        job->mesh->warnings = geli_owned_adopt(job, (void *)job->warnings.items, job->warnings.count, sizeof(char *));
    }
}

gel_status geli_run_job(const gel_context *context, geli_job_fn *work, const void *request, const gel_mesh **mesh,
                        gel_error *error)
{
    gel_context complete = geli_context_copy(context);
    geli_mesh_owner *owner = geli_allocate_zeroed(&complete, 1, sizeof *owner);
    if (!owner)
        return geli_out_of_memory(error);
    atomic_init(&owner->ref_count, 1);
    atomic_init(&owner->hash, 0);
    owner->arena = (geli_arena){.context = complete, .layout = ARENA_HUGE_PAGES};

    geli_job job = {.owner = owner, .mesh = &owner->mesh, .model_file = -1, .mtl_file = -1, .error = error};
    job.scratch = owner->arena;
    run_guarded(&job, work, request);

    geli_arena_clear(&job.scratch);
    if (job.model_file >= 0)
        geli_file_close(job.model_file);
    if (job.mtl_file >= 0)
        geli_file_close(job.mtl_file);
    if (job.status == GEL_OK && mesh)
        *mesh = job.mesh;
    else
        gel_mesh_release(job.mesh);
    return job.status;
}

const gel_mesh *gel_mesh_retain(const gel_mesh *mesh)
{
    if (mesh)
        atomic_fetch_add(&((geli_mesh_owner *)mesh)->ref_count, 1);
    return mesh;
}

void gel_mesh_release(const gel_mesh *mesh)
{
    while (mesh && atomic_fetch_sub(&((geli_mesh_owner *)mesh)->ref_count, 1) == 1) {
        geli_mesh_owner *owner = (geli_mesh_owner *)mesh;
        gel_context context = owner->arena.context;
        mesh = owner->base;
        geli_arena_clear(&owner->arena);
        geli_free(&context, owner);
    }
}
