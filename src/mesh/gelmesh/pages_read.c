/* Reads a .gelmesh file's pages, verifying their checksums, and unpacks their arrays. */
#include "mesh/gelmesh/pages.h"

#include "base/bytes.h"

enum {
    MAX_TAKE = 16384 /* bytes in one call of take() */
};

static _Noreturn void fail_damaged(const geli_page_reader *reader, const char *fault)
{
    geli_job_fail(reader->source->job, GEL_ERROR_FORMAT, geli_whole_file(reader->source->job),
                  "the .gelmesh file is damaged: %s; copy it again, or convert the model again", fault);
}

void geli_require(const geli_page_reader *reader, bool is_valid)
{
    if (!is_valid)
        fail_damaged(reader, "its contents do not fit together");
}

void geli_require_words(const geli_page_reader *reader, uint64_t count)
{
    uint64_t left = reader->body_size - reader->offset + (uint64_t)(reader->end - reader->at);
    geli_require(reader, count / GELI_RUN_LENGTH * GELI_RUN_HEADER_SIZE <= left);
}

static const char *take_from_file(const geli_page_reader *reader, size_t size)
{
    geli_source *source = reader->source;
    while ((size_t)(source->end - source->at) < size)
        if (!geli_source_refill(source))
            fail_damaged(reader, "it is cut off");
    source->at += size;
    return source->at - size;
}

geli_page_reader geli_open_pages(geli_source *source)
{
    geli_page_reader reader = {.source = source};
    source->is_binary = true;
    const char *header = take_from_file(&reader, GELI_HEADER_SIZE);
    reader.version = geli_load64(header + 8);
    if (reader.version < 1 || reader.version > GELI_FORMAT_VERSION)
        geli_job_fail(
            source->job, GEL_ERROR_FORMAT, geli_whole_file(source->job),
            "the .gelmesh file is damaged, or from a later Gelatin: this one reads versions 1 to %d, not %llu",
            GELI_FORMAT_VERSION, (unsigned long long)reader.version);
    reader.body_size = geli_load64(header + 16);
    if (source->size && reader.body_size > source->size)
        fail_damaged(&reader, "it is cut off");
    reader.buffer = geli_scratch_zeroed(source->job, MAX_TAKE + GELI_PAGE_SIZE + GELI_WINDOW_PADDING, 1);
    reader.at = reader.end = reader.buffer;
    return reader;
}

void geli_close_pages(geli_page_reader *reader)
{
    geli_require(reader, reader->at == reader->end && reader->offset == reader->body_size);
    geli_source_refill(reader->source);
    if (reader->source->at != reader->source->end)
        fail_damaged(reader, "something follows its end");
}

static void load_next_page(geli_page_reader *reader)
{
    uint64_t unread = reader->body_size - reader->offset;
    size_t size = unread < GELI_PAGE_SIZE ? (size_t)unread : GELI_PAGE_SIZE, left = (size_t)(reader->end - reader->at);
    geli_require(reader, size > 0);
    const char *page = take_from_file(reader, size + GELI_CHECKSUM_SIZE);
    if (geli_load64(page + size) != geli_page_checksum(page, size, reader->offset, reader->body_size))
        fail_damaged(reader, "a checksum is wrong");
    memmove(reader->buffer, reader->at, left);
    memcpy(reader->buffer + left, page, size);
    reader->at = reader->buffer;
    reader->end = reader->buffer + left + size;
    reader->offset += size;
}

/* The bytes last until the next take, and the padding lets a reader load somewhat past them. */
static const unsigned char *take(geli_page_reader *reader, size_t size)
{
    while ((size_t)(reader->end - reader->at) < size)
        load_next_page(reader);
    reader->at += size;
    return reader->at - size;
}

void geli_read_bytes(geli_page_reader *reader, void *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += MAX_TAKE) {
        size_t length = size - done < MAX_TAKE ? size - done : MAX_TAKE;
        memcpy((char *)bytes + done, take(reader, length), length);
    }
}

uint32_t geli_read_word(geli_page_reader *reader)
{
    return (uint32_t)geli_load64(take(reader, 4));
}

double geli_read_double(geli_page_reader *reader)
{
    uint64_t bits = geli_load64(take(reader, 8));
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void geli_read_text(geli_page_reader *reader, char text[GELI_NAME_SIZE])
{
    uint32_t length = geli_read_word(reader);
    geli_require(reader, length < GELI_NAME_SIZE);
    geli_read_bytes(reader, text, length);
    text[length] = '\0';
}

/* With a constant width, eight fields are at constant offsets and shifts. */
static inline __attribute__((always_inline)) void unpack(uint32_t *restrict fields, const unsigned char *restrict bytes,
                                                         size_t count, unsigned width)
{
    for (size_t done = 0; done < count; done += 8, bytes += width) {
#pragma GCC unroll 8
        for (unsigned i = 0; i < 8; i++)
            fields[done + i] =
                (uint32_t)(geli_load64(bytes + i * width / 8) >> i * width % 8 & (((uint64_t)1 << width) - 1));
    }
}

void geli_read_run(geli_page_reader *reader, uint32_t *words, size_t count)
{
    const unsigned char *header = take(reader, GELI_RUN_HEADER_SIZE);
    uint32_t base = (uint32_t)geli_load64(header), step = header[4], shift = header[5], width = header[6];
    geli_require(reader, shift < 32 && shift + width <= 32);
    const unsigned char *bytes = take(reader, (count * width + 7) / 8);
    uint32_t fields[GELI_RUN_LENGTH];
#define UNPACK(bits)                                                                                                   \
    case bits:                                                                                                         \
        unpack(fields, bytes, count, bits);                                                                            \
        break;
#define UNPACK_4(bits) UNPACK(bits) UNPACK((bits) + 1) UNPACK((bits) + 2) UNPACK((bits) + 3)
#define UNPACK_16(bits) UNPACK_4(bits) UNPACK_4((bits) + 4) UNPACK_4((bits) + 8) UNPACK_4((bits) + 12)
    switch (width) {
        UNPACK_16(1)
        UNPACK_16(17)
    default:
        memset(fields, 0, sizeof fields);
    }
    for (size_t i = 0; i < count; i++, base += step)
        words[i] = base + (fields[i] << shift);
}

void geli_read_words(geli_page_reader *reader, void *words, size_t count)
{
    uint32_t run[GELI_RUN_LENGTH];
    for (size_t done = 0; done < count; done += GELI_RUN_LENGTH) {
        geli_read_run(reader, run, geli_run_length(done, count));
        memcpy((char *)words + done * sizeof *run, run, geli_run_length(done, count) * sizeof *run);
    }
}
