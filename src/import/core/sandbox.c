#include "import/core/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/files.h"

/* The caps: so much at first, and so much more for each byte of input. Packed XML can take 200 times its size. */
#define FIRST_BYTES ((size_t)1 << 30)
#define BYTES_PER_BYTE 256
#define FIRST_SECONDS 10
#define BYTES_PER_SECOND 500000

/* Times that processor time, by the clock: a reader that is stuck waiting uses none. */
#define PATIENCE 10

/* The child writes records: a kind, a size_t, and that many bytes. Texts end in a NUL. */
typedef enum record_kind {
    RECORD_WARNING = 'W',
    RECORD_FILE = 'F',
    RECORD_ERROR = 'E',
    RECORD_DONE = 'D' /* with the mesh, if there is one */
} record_kind;

static void put_record(sandbox *box, record_kind kind, const void *bytes, size_t size)
{
    fputc((int)kind, box->out);
    fwrite(&size, sizeof size, 1, box->out);
    if (size)
        fwrite(bytes, 1, size, box->out);
    fflush(box->out);
}

void sandbox_pass_on(sandbox *box, const gel_error *error)
{
    put_record(box, RECORD_ERROR, error, sizeof *error);
    _exit(0);
}

static void describe(const sandbox *box, gel_error *said, size_t line, const char *format, va_list arguments)
{
    char cause[sizeof said->message], place[32] = "";
    vsnprintf(cause, sizeof cause, format, arguments);
    if (line)
        snprintf(place, sizeof place, ":%zu", line);
    set_error(said, said->status, "%.400s%s: %s", box->name, place, cause);
}

void sandbox_fail(sandbox *box, gel_status status, size_t line, const char *format, ...)
{
    gel_error error = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    describe(box, &error, line, format, arguments);
    va_end(arguments);
    sandbox_pass_on(box, &error);
}

void sandbox_warn(sandbox *box, const char *format, ...)
{
    gel_error warning = {0};
    va_list arguments;
    va_start(arguments, format);
    describe(box, &warning, 0, format, arguments);
    va_end(arguments);
    put_record(box, RECORD_WARNING, warning.message, strlen(warning.message) + 1);
}

static _Noreturn void run_out_of_memory(sandbox *box)
{
    sandbox_fail(box, GEL_ERROR_LIMIT, 0, "it needs more memory than a file of its size is allowed; it may be damaged");
}

void *sandbox_alloc(sandbox *box, size_t count, size_t size)
{
    void *block = geli_arena_zeroed(&box->arena, count, size);
    if (!block)
        run_out_of_memory(box);
    return block;
}

void sandbox_append(sandbox *box, geli_list *list, const void *item, size_t size)
{
    if (list->count < list->capacity)
        memcpy((char *)list->items + size * list->count++, item, size);
    else if (!geli_append(&box->arena, list, item, size))
        run_out_of_memory(box);
}

static void set_limit(unsigned resource, size_t value)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0) {
        limit.rlim_cur = value < limit.rlim_max ? value : limit.rlim_max;
        setrlimit(resource, &limit);
    }
}

void sandbox_note_input(sandbox *box, const char *path, size_t bytes)
{
    if (path)
        put_record(box, RECORD_FILE, path, strlen(path) + 1);
    box->input_bytes += bytes;
    size_t most = (size_t)sysconf(_SC_PHYS_PAGES) / 4 * 3 * (size_t)sysconf(_SC_PAGESIZE);
    size_t wanted = box->input_bytes < most / BYTES_PER_BYTE ? FIRST_BYTES + BYTES_PER_BYTE * box->input_bytes : most;
    set_limit(RLIMIT_AS, box->start_bytes + (wanted < most ? wanted : most));
    size_t seconds = FIRST_SECONDS + box->input_bytes / BYTES_PER_SECOND;
    set_limit(RLIMIT_CPU, seconds);
    alarm((unsigned)(PATIENCE * seconds));
}

/* The child starts with all of its parent's address space. */
static size_t bytes_mapped(void)
{
    char text[32] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = 0;
        fclose(file);
    }
    return strtoul(text, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

/* Encoding to learn the size takes as long as encoding, so it first tries a size that nearly always does. */
static void put_mesh(sandbox *box, const gel_mesh *mesh)
{
    for (uint32_t i = 0; i < mesh->warning_count; i++)
        put_record(box, RECORD_WARNING, mesh->warnings[i], strlen(mesh->warnings[i]) + 1);
    size_t size = 65536 + 32 * ((size_t)mesh->vertex_count + mesh->triangle_count), capacity = 0;
    gel_error error;
    while (size > capacity) {
        capacity = size;
        void *data = geli_arena_alloc(&box->arena, capacity, 1);
        if (data && gel_mesh_encode(NULL, mesh, NULL, data, capacity, &size, &error) == GEL_OK) {
            put_record(box, RECORD_DONE, data, size);
            return;
        }
    }
    run_out_of_memory(box);
}

static _Noreturn void be_the_child(sandbox *box, sandbox_fn *work, const void *request)
{
    int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (stream != fileno(box->out))
            dup2(nowhere, stream);
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    signal(SIGXCPU, SIG_DFL);
    signal(SIGALRM, SIG_DFL);
    set_limit(RLIMIT_CORE, 0);
    box->arena = (geli_arena){.context = gel_default_context(), .layout = ARENA_HUGE_PAGES};
    box->start_bytes = bytes_mapped();
    sandbox_note_input(box, NULL, 0);
    const gel_mesh *mesh = work(box, request);
    if (mesh)
        put_mesh(box, mesh);
    else
        put_record(box, RECORD_DONE, NULL, 0);
    _exit(0);
}

static bool explain_death(const char *name, int status, gel_error *error)
{
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (signal == SIGINT || signal == SIGTERM)
        return set_error(error, GEL_ERROR_FILE, "%s: reading it was interrupted", name);
    if (signal == SIGXCPU || signal == SIGALRM)
        return set_error(error, GEL_ERROR_LIMIT,
                         "%s: reading it takes too long for a file of its size; it may be damaged", name);
    return set_error(error, GEL_ERROR_FORMAT,
                     "%s: it is damaged or cut off, and its reader stopped (%s); export it again", name,
                     signal ? strsignal(signal) : "no result");
}

static void add_text(imported *result, string_list *list, const char *bytes, size_t size)
{
    string_list_add(list, arena_copy(result->arena, bytes, size));
}

static bool take_records(const sandbox *box, const char *at, const char *end, int status, imported *result,
                         gel_error *error)
{
    for (size_t size = 0; (size_t)(end - at) > sizeof size; at += size) {
        char kind = *at;
        memcpy(&size, at + 1, sizeof size);
        at += 1 + sizeof size;
        if (size > (size_t)(end - at))
            break;
        if (kind == RECORD_WARNING || kind == RECORD_FILE)
            add_text(result, kind == RECORD_FILE ? &result->files : &result->warnings, at, size);
        if (kind == RECORD_DONE)
            return size == 0 || gel_mesh_parse(NULL, at, size, box->name, box->folder, &result->mesh, error) == GEL_OK;
        if (kind == RECORD_ERROR && size == sizeof(gel_error)) {
            gel_error said;
            memcpy(&said, at, size);
            return set_error(error, said.status, "%.*s", (int)sizeof said.message - 1, said.message);
        }
    }
    return explain_death(box->name, status, error);
}

bool sandbox_run(sandbox_fn *work, const void *request, const char *name, const char *folder, imported *result,
                 gel_error *error)
{
    sandbox box = {.name = name, .folder = folder};
    int ends[2], status = 0;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return set_error(error, GEL_ERROR_FILE, "%s: cannot start its reader: %s", name, strerror(errno));
    pid_t child = fork();
    int failure = errno;
    close(ends[child != 0]);
    FILE *stream = or_exit(fdopen(ends[child == 0], child == 0 ? "w" : "r"));
    if (child == 0) {
        box.out = stream;
        be_the_child(&box, work, request);
    }
    size_t size = 0;
    char *bytes = child > 0 ? file_read_stream(stream, SIZE_MAX / 2, &size) : NULL;
    failure = child > 0 ? errno : failure;
    fclose(stream);
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    bool taken = bytes ? take_records(&box, bytes, bytes + size, status, result, error)
                       : set_error(error, GEL_ERROR_FILE, "%s: its reader failed: %s", name, strerror(failure));
    free(bytes);
    arena_own(result->arena, result->warnings.items ? result->warnings.items : calloc(1, 1));
    arena_own(result->arena, result->files.items ? result->files.items : calloc(1, 1));
    return taken;
}
