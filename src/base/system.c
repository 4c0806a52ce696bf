/* The library's only calls to the operating system: for Windows, and then for POSIX, which Emscripten also provides. */
#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <process.h>
#include <windows.h>

#include "base/utf8.h"

typedef HANDLE native_thread;

typedef struct native_monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE condition;
} native_monitor;

#else

#include <dirent.h>
#include <iconv.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

typedef pthread_t native_thread;

typedef struct native_monitor {
    pthread_mutex_t lock;
    pthread_cond_t condition;
} native_monitor;

#endif

_Static_assert(sizeof(native_thread) <= sizeof(max_align_t), "a thread's handle must fit");
_Static_assert(sizeof(native_monitor) <= sizeof(geli_monitor), "a monitor must fit");

static native_thread *handle_of(geli_thread *thread)
{
    return (void *)&thread->handle;
}

static native_monitor *native(geli_monitor *monitor)
{
    return (void *)monitor->storage;
}

#ifdef _WIN32 /* ---- Windows ---- */

double geli_clock_seconds(void)
{
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}

static bool is_low_surrogate(uint32_t unit)
{
    return unit >= 0xdc00 && unit < 0xe000;
}

/* Windows has no iconv, and no call at all for UTF-32. */
bool geli_wide_to_utf8(const geli_wide_encoding *encoding, const char *bytes, size_t *size, char *out, size_t *invalid)
{
    size_t step = encoding->unit_size;
    *invalid = 0;
    char *to = out;
    for (const char *at = bytes, *end = bytes + *size / step * step; at < end; at += step) {
        uint32_t code = geli_wide_unit(encoding, at);
        bool is_high = code >= 0xd800 && code < 0xdc00;
        if (is_high && step == 2 && at + step < end && is_low_surrogate(geli_wide_unit(encoding, at + step))) {
            at += step;
            code = 0x10000 + ((code - 0xd800) << 10) + (geli_wide_unit(encoding, at) - 0xdc00);
        } else if (is_high || is_low_surrogate(code) || code > 0x10ffff) {
            code = '?';
            ++*invalid;
        }
        to = geli_utf8_encode(to, code);
    }
    *size = (size_t)(to - out);
    return true;
}

uint32_t geli_processor_count(void)
{
    DWORD_PTR usable = 0, all = 0;
    bool known = GetProcessAffinityMask(GetCurrentProcess(), &usable, &all) && usable;
    return known ? (uint32_t)__builtin_popcountll(usable) : 1;
}

static unsigned __stdcall run_thread(void *data)
{
    const geli_thread *thread = data;
    thread->run(thread->data);
    return 0;
}

bool geli_thread_start(geli_thread *thread)
{
    *handle_of(thread) = (HANDLE)_beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    return *handle_of(thread) != NULL;
}

void geli_thread_join(geli_thread *thread)
{
    WaitForSingleObject(*handle_of(thread), INFINITE);
    CloseHandle(*handle_of(thread));
}

void geli_thread_yield(void)
{
    SwitchToThread();
}

void geli_monitor_init(geli_monitor *monitor)
{
    InitializeSRWLock(&native(monitor)->lock);
    InitializeConditionVariable(&native(monitor)->condition);
}

void geli_monitor_destroy(geli_monitor *monitor)
{
    (void)monitor; /* neither part holds anything */
}

void geli_monitor_lock(geli_monitor *monitor)
{
    AcquireSRWLockExclusive(&native(monitor)->lock);
}

void geli_monitor_unlock(geli_monitor *monitor)
{
    ReleaseSRWLockExclusive(&native(monitor)->lock);
}

void geli_monitor_wait(geli_monitor *monitor)
{
    SleepConditionVariableSRW(&native(monitor)->condition, &native(monitor)->lock, INFINITE, 0);
}

void geli_monitor_wake_all(geli_monitor *monitor)
{
    WakeAllConditionVariable(&native(monitor)->condition);
}

static bool is_separator(char c)
{
    return c == '/' || c == '\\';
}

static bool has_drive(const char *path)
{
    return (*path | 0x20) >= 'a' && (*path | 0x20) <= 'z' && path[1] == ':';
}

size_t geli_root_length(const char *path)
{
    if (has_drive(path))
        return is_separator(path[2]) ? 3 : 2;
    if (!is_separator(path[0]) || !is_separator(path[1]))
        return is_separator(path[0]);
    size_t length = 2;
    for (int names = 0; names < 2; names++) {
        length += strcspn(path + length, GELI_SEPARATORS);
        length += path[length] != '\0';
    }
    return length;
}

bool geli_is_local_absolute(const char *path)
{
    return has_drive(path) && is_separator(path[2]);
}

static bool widen(const char *path, wchar_t wide[GELI_PATH_SIZE])
{
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, GELI_PATH_SIZE))
        return true;
    errno = GetLastError() == ERROR_INSUFFICIENT_BUFFER ? ENAMETOOLONG : EILSEQ;
    return false;
}

static bool narrow(const wchar_t *wide, char path[GELI_PATH_SIZE])
{
    return WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, path, GELI_PATH_SIZE, NULL, NULL) != 0;
}

geli_file_kind geli_file_kind_at(const char *path)
{
    wchar_t wide[GELI_PATH_SIZE];
    DWORD attributes = widen(path, wide) ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return GELI_FILE_MISSING;
    return attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_DEVICE) ? GELI_FILE_OTHER : GELI_FILE_REGULAR;
}

bool geli_real_path(const char *path, char real[GELI_PATH_SIZE])
{
    wchar_t wide[GELI_PATH_SIZE], full[GELI_PATH_SIZE];
    DWORD length = widen(path, wide) ? GetFullPathNameW(wide, GELI_PATH_SIZE, full, NULL) : 0;
    if (length == 0 || length >= GELI_PATH_SIZE || !narrow(full, real))
        return false;
    for (char *c = strchr(real, '\\'); c; c = strchr(c, '\\'))
        *c = '/';
    return true;
}

void geli_list_folder(const char *path, void (*visit)(void *data, const char *name), void *data)
{
    wchar_t pattern[GELI_PATH_SIZE + 2];
    WIN32_FIND_DATAW entry;
    HANDLE search = widen(path, pattern) ? FindFirstFileW(wcscat(pattern, L"/*"), &entry) : INVALID_HANDLE_VALUE;
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        char name[GELI_PATH_SIZE];
        if (narrow(entry.cFileName, name))
            visit(data, name);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
}

int geli_file_open(const char *path, bool may_wait)
{
    (void)may_wait; /* opening a pipe never waits here */
    wchar_t wide[GELI_PATH_SIZE];
    return widen(path, wide) ? _wopen(wide, _O_RDONLY | _O_BINARY | _O_NOINHERIT) : -1;
}

void geli_file_close(int file)
{
    _close(file);
}

bool geli_file_size(int file, uint64_t *size)
{
    struct _stat64 info;
    if (_fstat64(file, &info) != 0 || !S_ISREG(info.st_mode))
        return false;
    *size = (uint64_t)info.st_size;
    return true;
}

ptrdiff_t geli_file_read(int file, void *out, size_t size)
{
    return _read(file, out, size < INT_MAX ? (unsigned)size : INT_MAX);
}

#else /* ---- POSIX ---- */

double geli_clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool geli_wide_to_utf8(const geli_wide_encoding *encoding, const char *bytes, size_t *size, char *out, size_t *invalid)
{
    iconv_t converter = iconv_open("UTF-8", encoding->name);
    if ((intptr_t)converter == -1)
        return false;
    char *in = (char *)bytes, *end = out;
    size_t left = *size - *size % encoding->unit_size, capacity = 2 * *size;
    for (*invalid = 0; iconv(converter, &in, &left, &end, &capacity) == (size_t)-1; ++*invalid) {
        in += encoding->unit_size;
        left -= encoding->unit_size;
        *end++ = '?';
        capacity--;
    }
    iconv_close(converter);
    *size = (size_t)(end - out);
    return true;
}

uint32_t geli_processor_count(void)
{
#ifdef __linux__
    cpu_set_t usable;
    long count = sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 1;
#else
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#endif
    return count > 1 ? (uint32_t)count : 1;
}

static void *run_thread(void *data)
{
    const geli_thread *thread = data;
    thread->run(thread->data);
    return NULL;
}

bool geli_thread_start(geli_thread *thread)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(handle_of(thread), NULL, run_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void geli_thread_join(geli_thread *thread)
{
    pthread_join(*handle_of(thread), NULL);
}

void geli_thread_yield(void)
{
    sched_yield();
}

void geli_monitor_init(geli_monitor *monitor)
{
    pthread_mutex_init(&native(monitor)->lock, NULL);
    pthread_cond_init(&native(monitor)->condition, NULL);
}

void geli_monitor_destroy(geli_monitor *monitor)
{
    pthread_cond_destroy(&native(monitor)->condition);
    pthread_mutex_destroy(&native(monitor)->lock);
}

void geli_monitor_lock(geli_monitor *monitor)
{
    pthread_mutex_lock(&native(monitor)->lock);
}

void geli_monitor_unlock(geli_monitor *monitor)
{
    pthread_mutex_unlock(&native(monitor)->lock);
}

void geli_monitor_wait(geli_monitor *monitor)
{
    pthread_cond_wait(&native(monitor)->condition, &native(monitor)->lock);
}

void geli_monitor_wake_all(geli_monitor *monitor)
{
    pthread_cond_broadcast(&native(monitor)->condition);
}

size_t geli_root_length(const char *path)
{
    return *path == '/';
}

bool geli_is_local_absolute(const char *path)
{
    return *path == '/';
}

geli_file_kind geli_file_kind_at(const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return GELI_FILE_MISSING;
    return S_ISREG(info.st_mode) ? GELI_FILE_REGULAR : GELI_FILE_OTHER;
}

bool geli_real_path(const char *path, char real[GELI_PATH_SIZE])
{
    _Static_assert(PATH_MAX <= GELI_PATH_SIZE, "realpath's answer must fit");
    return realpath(path, real) != NULL;
}

void geli_list_folder(const char *path, void (*visit)(void *data, const char *name), void *data)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        visit(data, entry->d_name);
    closedir(folder);
}

int geli_file_open(const char *path, bool may_wait)
{
    return open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | (may_wait ? 0 : O_NONBLOCK));
}

void geli_file_close(int file)
{
    close(file);
}

bool geli_file_size(int file, uint64_t *size)
{
    struct stat info;
    if (fstat(file, &info) != 0 || !S_ISREG(info.st_mode))
        return false;
    *size = (uint64_t)info.st_size;
    return true;
}

ptrdiff_t geli_file_read(int file, void *out, size_t size)
{
    for (;;) {
        ssize_t got = read(file, out, size);
        if (got >= 0 || errno != EINTR)
            return got;
    }
}

#endif

#ifdef __linux__ /* ---- Huge pages, which only Linux gives to any program ---- */

bool geli_has_huge_pages(void)
{
    return true;
}

/* The kernel aligns only a mapping of whole huge pages. The rest of the last is given back, or it would be filled too.
 */
void *geli_map_pages(size_t *length)
{
    size_t whole = geli_whole_huge_pages(*length);
    void *pages = mmap(NULL, whole, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    if (mremap(pages, whole, *length, 0) == MAP_FAILED)
        *length = whole;
    (void)madvise(pages, *length, MADV_HUGEPAGE);
    return pages;
}

void *geli_remap_pages(void *pages, size_t old_length, size_t length)
{
    void *moved = mremap(pages, old_length, length, MREMAP_MAYMOVE);
    return moved == MAP_FAILED ? NULL : moved;
}

void geli_unmap_pages(void *pages, size_t length)
{
    (void)munmap(pages, length);
}

#else

bool geli_has_huge_pages(void)
{
    return false;
}

void *geli_map_pages(size_t *length)
{
    (void)length;
    return NULL;
}

void *geli_remap_pages(void *pages, size_t old_length, size_t length)
{
    (void)pages, (void)old_length, (void)length;
    return NULL;
}

void geli_unmap_pages(void *pages, size_t length)
{
    (void)pages, (void)length;
}

#endif
