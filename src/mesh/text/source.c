#include "mesh/text/source.h"

#include "base/system.h"
#include "mesh/text/words.h"

#include <errno.h>
#include <string.h>

enum {
    WINDOW_SIZE = 128 << 10, /* stays in the second-level cache */
    MAX_FILE_GB = 16
};

void geli_fail_unreadable(geli_job *job, const char *path, int cause)
{
    geli_job_fail(job, GEL_ERROR_FILE, (geli_location){path, 0}, "cannot be read: %s", strerror(cause));
}

static void check_file_size(const geli_source *source, uint64_t size)
{
    if (size > (uint64_t)MAX_FILE_GB << 30)
        geli_job_fail(source->job, GEL_ERROR_LIMIT, (geli_location){source->location.file, 0},
                      "the file is larger than the limit of %d GB; use a simpler model", MAX_FILE_GB);
}

static size_t read_bytes(geli_source *source, char *out, size_t wanted)
{
    if (source->file < 0) {
        size_t count = wanted < geli_length(source->memory) ? wanted : geli_length(source->memory);
        memcpy(out, source->memory.at, count);
        source->memory.at += count;
        return count;
    }
    size_t count = 0;
    while (count < wanted) {
        ptrdiff_t got = geli_file_read(source->file, out + count, wanted - count);
        if (got < 0)
            geli_fail_unreadable(source->job, source->location.file, errno);
        if (got == 0)
            break;
        count += (size_t)got;
    }
    return count;
}

bool geli_source_refill(geli_source *source)
{
    if (source->at_eof)
        return false;
    size_t left = (size_t)(source->end - source->at);
    memmove(source->window, source->at, left);
    if (left > source->capacity / 2) {
        source->capacity *= 2;
        source->window = geli_scratch_resize(source->job, source->window, source->capacity + GELI_WINDOW_PADDING, 1);
    }
    size_t got = read_bytes(source, source->window + left, source->capacity - left);
    source->bytes_read += got;
    check_file_size(source, source->bytes_read);
    source->at_eof = left + got < source->capacity;
    memset(source->window + left + got, 0, GELI_WINDOW_PADDING);
    source->at = source->window;
    source->end = source->window + left + got;

    /* A CR at the very end may be half of a CRLF. */
    const char *last = source->end - (!source->at_eof && source->end[-1] == '\r');
    while (last > source->at && !geli_is_line_end(last[-1]) && !source->is_binary)
        last--;
    source->lines_end = last;
    return true;
}

static geli_source open_window(geli_source source)
{
    check_file_size(&source, source.size);
    source.capacity = source.size && source.size < WINDOW_SIZE ? (size_t)source.size + 1 : WINDOW_SIZE;
    source.window = geli_scratch(source.job, source.capacity + GELI_WINDOW_PADDING, 1);
    source.at = source.end = source.window;
    geli_source_refill(&source);
    return source;
}

geli_source geli_source_from_file(geli_job *job, const char *name, int file)
{
    uint64_t size = 0;
    geli_file_size(file, &size);
    return open_window((geli_source){.job = job, .location = {name, 0}, .file = file, .size = size});
}

geli_source geli_source_from_memory(geli_job *job, const char *name, const void *data, size_t size)
{
    const char *bytes = size ? data : "";
    return open_window(
        (geli_source){.job = job, .location = {name, 0}, .file = -1, .memory = {bytes, bytes + size}, .size = size});
}

void geli_source_free(const geli_source *source)
{
    geli_scratch_free(source->job, source->window);
    geli_scratch_free(source->job, source->joined.items);
}
