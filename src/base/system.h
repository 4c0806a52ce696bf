/* All that the library asks of the operating system: a clock, text conversion, threads, huge pages and files. To
 * port the library, write these in system.c. Paths are UTF-8 on Windows, and any bytes elsewhere. */
#ifndef GELATIN_BASE_SYSTEM_H
#define GELATIN_BASE_SYSTEM_H

#include "base/wide_text.h"

/* Seconds on a monotonic clock. */
double geli_clock_seconds(void);

/* Converts `size` bytes to UTF-8 in `out`, which holds twice as many, and sets `size` to the new length. Each unit that
 * is not valid becomes '?' and is counted in `invalid`. False if the system cannot convert this encoding. */
bool geli_wide_to_utf8(const geli_wide_encoding *encoding, const char *bytes, size_t *size, char *out, size_t *invalid);

/* ---- Threads. Neither struct may move while it is in use. ---- */

typedef struct geli_thread {
    void (*run)(void *data);
    void *data;
    max_align_t handle; /* the system's */
} geli_thread;

/* A mutex with a condition variable. */
typedef struct geli_monitor {
    _Alignas(max_align_t) char storage[128]; /* the system's */
} geli_monitor;

/* Those that this process may use; at least 1. */
uint32_t geli_processor_count(void);

/* Calls `run` on a new thread, which takes no signals. False if the system has no thread to give. */
bool geli_thread_start(geli_thread *thread);
void geli_thread_join(geli_thread *thread);
void geli_thread_yield(void);

void geli_monitor_init(geli_monitor *monitor);
void geli_monitor_destroy(geli_monitor *monitor);
void geli_monitor_lock(geli_monitor *monitor);
void geli_monitor_unlock(geli_monitor *monitor);
void geli_monitor_wait(geli_monitor *monitor);
void geli_monitor_wake_all(geli_monitor *monitor);

/* ---- Huge pages ---- */

enum {
    GELI_HUGE_PAGE = 2 << 20 /* bytes */
};

/* If not, nothing can be mapped. */
bool geli_has_huge_pages(void);

static inline size_t geli_whole_huge_pages(size_t bytes)
{
    return (bytes + GELI_HUGE_PAGE - 1) / GELI_HUGE_PAGE * GELI_HUGE_PAGE;
}

/* Each returns NULL on failure. Mapping may raise `length`; remapping keeps the contents, and may move them. */
void *geli_map_pages(size_t *length);
void *geli_remap_pages(void *pages, size_t old_length, size_t length);
void geli_unmap_pages(void *pages, size_t length);

/* ---- Files ---- */

enum {
    GELI_PATH_SIZE = 4096,    /* bytes, with the terminator */
    GELI_MAX_ENTRY_NAME = 765 /* bytes: 255 UTF-16 units as UTF-8 */
};

/* What parts the names in a path. '/' always does. */
#ifdef _WIN32
#define GELI_SEPARATORS "/\\"
#else
#define GELI_SEPARATORS "/"
#endif

/* The length of what a path starts from: "/", or on Windows also "C:", "C:\" and "\\server\share\". 0 if it is
 * relative. */
size_t geli_root_length(const char *path);

/* Whether the path is absolute, and names no other computer. */
bool geli_is_local_absolute(const char *path);

typedef enum geli_file_kind {
    GELI_FILE_MISSING,
    GELI_FILE_REGULAR,
    GELI_FILE_OTHER
} geli_file_kind;

geli_file_kind geli_file_kind_at(const char *path);

/* The absolute form of a path, parted by '/'. It may fail for one that does not exist. */
bool geli_real_path(const char *path, char real[GELI_PATH_SIZE]);

/* Calls `visit` with the name of each entry, if the folder can be read. `visit` must return. */
void geli_list_folder(const char *path, void (*visit)(void *data, const char *name), void *data);

/* A descriptor for reading, or -1 with errno set. Only with `may_wait` does it wait for a pipe's writer. */
int geli_file_open(const char *path, bool may_wait);
void geli_file_close(int file);

/* False unless it is a regular file. */
bool geli_file_size(int file, uint64_t *size);

/* Reads up to `size` bytes, and returns how many: 0 at the end, or -1 with errno set. */
ptrdiff_t geli_file_read(int file, void *out, size_t size);

#endif
