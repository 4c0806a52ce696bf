#include "mesh/source.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    WINDOW_SIZE = 128 << 10, /* stays in the second-level cache */
    LONGEST_LINE = 256 << 20,
    LARGEST_FILE_GB = 16
};

void geli_refuse_unreadable(geli_job *job, const char *path, int cause)
{
    char buffer[128];
    geli_refuse(job, GEL_ERROR_FILE, (geli_place){path, 0}, "cannot be read: %s",
                strerror_r(cause, buffer, sizeof buffer));
}

static void check_file_size(const geli_source *source, uint64_t size)
{
    if (size > (uint64_t)LARGEST_FILE_GB << 30)
        geli_refuse(source->job, GEL_ERROR_LIMIT, (geli_place){source->place.file, 0},
                    "the file is larger than the limit of %d GB; use a simpler model", LARGEST_FILE_GB);
}

static void check_line_length(const geli_source *source, size_t length)
{
    if (length >= LONGEST_LINE)
        geli_refuse(source->job, GEL_ERROR_LIMIT, (geli_place){source->place.file, source->place.line + 1},
                    "the line is longer than the limit of %d MB", LONGEST_LINE >> 20);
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
        ssize_t got = read(source->file, out + count, wanted - count);
        if (got == 0)
            break;
        if (got > 0)
            count += (size_t)got;
        else if (errno != EINTR)
            geli_refuse_unreadable(source->job, source->place.file, errno);
    }
    return count;
}

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

bool geli_source_refill(geli_source *source)
{
    if (source->exhausted)
        return false;
    size_t left = (size_t)(source->end - source->at);
    memmove(source->window, source->at, left);
    if (left > source->capacity / 2) {
        source->capacity *= 2;
        source->window = geli_rescratch(source->job, source->window, source->capacity + GELI_WINDOW_PADDING, 1);
    }
    size_t got = read_bytes(source, source->window + left, source->capacity - left);
    source->bytes_read += got;
    check_file_size(source, source->bytes_read);
    source->exhausted = left + got < source->capacity;
    memset(source->window + left + got, 0, GELI_WINDOW_PADDING);
    source->at = source->window;
    source->end = source->window + left + got;

    /* A CR at the very end may be half of a CRLF. */
    const char *last = source->end - (!source->exhausted && source->end[-1] == '\r');
    while (last > source->at && !is_line_end(last[-1]) && !source->is_binary)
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
    struct stat facts;
    uint64_t size = fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) ? (uint64_t)facts.st_size : 0;
    return open_window((geli_source){.job = job, .place = {name, 0}, .file = file, .size = size});
}

geli_source geli_source_from_memory(geli_job *job, const char *name, const void *data, size_t size)
{
    const char *bytes = size ? data : "";
    return open_window(
        (geli_source){.job = job, .place = {name, 0}, .file = -1, .memory = {bytes, bytes + size}, .size = size});
}

void geli_source_drop(const geli_source *source)
{
    geli_drop(source->job, source->window);
    geli_drop(source->job, source->joined.items);
}

/* Which byte of each pair is the high one, or -1 if the text is not UTF-16. Without a byte-order mark, it is if it
 * starts with ASCII in every other byte. */
static int utf16_high_byte(const unsigned char *bytes, size_t size)
{
    enum {
        TELLING_BYTES = 16
    };
    for (int high = 0; high < 2; high++) {
        if (size >= 2 && bytes[high] == 0xfe && bytes[1 - high] == 0xff)
            return high;
        int alike = 0;
        for (int i = 0; i < TELLING_BYTES && size >= TELLING_BYTES; i += 2)
            alike += bytes[i + high] == 0 && bytes[i + 1 - high] >= '\t' && bytes[i + 1 - high] < 0x7f;
        if (alike == TELLING_BYTES / 2)
            return high;
    }
    return -1;
}

static uint32_t utf16_unit(const char *at, int high)
{
    return (uint32_t)(unsigned char)at[high] << 8 | (unsigned char)at[1 - high];
}

/* Converts what the window holds, but for a character that its end cuts. */
static char *convert_utf16(geli_source *source, int high, char *out)
{
    while (source->end - source->at >= (source->exhausted ? 2 : 4)) {
        uint32_t code = utf16_unit(source->at, high), next = utf16_unit(source->at + 2, high);
        source->at += 2;
        if (code >> 10 == 0xd800 >> 10 && next >> 10 == 0xdc00 >> 10 && source->end - source->at >= 2) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            source->at += 2;
        }
        out = geli_put_character(out, code >= 0xd800 && code < 0xe000 ? '?' : code);
    }
    return out;
}

void geli_source_decode(geli_source *source)
{
    int high = utf16_high_byte((const unsigned char *)source->at, (size_t)(source->end - source->at));
    if (high < 0)
        return;
    char *text = NULL;
    size_t size = 0, room = 0;
    do {
        if (room < size + 2 * source->capacity) {
            room = 2 * (size + source->capacity);
            text = geli_rescratch(source->job, text, room, 1);
        }
        size = (size_t)(convert_utf16(source, high, text + size) - text);
    } while (geli_source_refill(source));
    geli_source_drop(source);
    *source = geli_source_from_memory(source->job, source->place.file, text, size);
}

static bool take_physical_line(geli_source *source, geli_span *line)
{
    while (source->at >= source->lines_end && geli_source_refill(source))
        if (source->at == source->lines_end)
            check_line_length(source, (size_t)(source->end - source->at));
    const char *at = source->at;
    while (at < source->end && !is_line_end(*at))
        at++;
    *line = (geli_span){source->at, at};
    source->line_ended = at < source->end;
    if (!source->line_ended && at == source->at)
        return false;
    source->at = at + source->line_ended + (at[0] == '\r' && at[1] == '\n');
    source->place.line += source->place.line < UINT32_MAX;
    /* Files that were joined together have byte-order marks further down too. */
    while (geli_starts_with(*line, "\xef\xbb\xbf"))
        line->at += 3;
    return true;
}

/* Takes off the backslash that continues a line. One at the end of a comment is only the end of a Windows path. */
static bool is_continued(geli_span *line)
{
    geli_span text = geli_trim(*line);
    if (geli_is_empty(text) || text.end[-1] != '\\' || memchr(text.at, '#', geli_length(text)))
        return false;
    line->end = text.end - 1;
    return true;
}

static void join(geli_source *source, geli_span line)
{
    check_line_length(source, source->joined.count + geli_length(line));
    GELI_RESERVE(source->job, source->joined, geli_length(line) + 1);
    memcpy(source->joined.items + source->joined.count, line.at, geli_length(line));
    source->joined.count += (uint32_t)geli_length(line);
    source->joined.items[source->joined.count++] = ' ';
}

bool geli_take_line(geli_source *source, geli_span *line, geli_place *place)
{
    if (!take_physical_line(source, line))
        return false;
    *place = source->place;
    if (!is_continued(line))
        return true;
    source->joined.count = 0;
    join(source, *line);
    for (bool more = true; more && take_physical_line(source, line);) {
        more = is_continued(line);
        join(source, *line);
    }
    *line = (geli_span){source->joined.items, source->joined.items + source->joined.count};
    return true;
}
