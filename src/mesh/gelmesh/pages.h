/* The container of a .gelmesh file: a header, then checksummed pages of numbers, texts and packed arrays. docs/files.md
 * describes the format. Pages are checked before they are used, and one at a time, so a file is never held whole. */
#ifndef GELATIN_MESH_GELMESH_PAGES_H
#define GELATIN_MESH_GELMESH_PAGES_H

#include "mesh/core/unicode.h"
#include "mesh/text/source.h"

#define GELI_MAGIC "\x89GELMESH"

enum {
    GELI_FORMAT_VERSION = 3, /* the latest */
    GELI_HEADER_SIZE = 24,
    GELI_PAGE_SIZE = 32768,
    GELI_CHECKSUM_SIZE = 8,
    GELI_RUN_LENGTH = 256, /* words that share one set of packing parameters */
    GELI_RUN_HEADER_SIZE = 7
};

/* The length of the next run, after `done` of an array's `count` words. */
static inline size_t geli_run_length(size_t done, size_t count)
{
    return count - done < GELI_RUN_LENGTH ? count - done : GELI_RUN_LENGTH;
}

/* The checksum of the page at `offset` in a body of `body_size` bytes. */
uint64_t geli_page_checksum(const void *page, size_t size, uint64_t offset, uint64_t body_size);

/* Starts zeroed but for the job. */
typedef struct geli_page_writer {
    geli_job *job;
    unsigned char *body;
    size_t size, capacity;
} geli_page_writer;

void geli_write_bytes(geli_page_writer *writer, const void *bytes, size_t size);
void geli_write_word(geli_page_writer *writer, uint32_t word);
void geli_write_double(geli_page_writer *writer, double value);
void geli_write_text(geli_page_writer *writer, const char *text);

/* Packs 32-bit words, which may be floats' bits. */
void geli_write_words(geli_page_writer *writer, const void *words, size_t count);

size_t geli_paged_size(size_t body_size);

/* Writes the whole file: the header, and the body in pages. */
void geli_write_pages(unsigned char *out, const unsigned char *body, size_t body_size, uint32_t version);

typedef struct geli_page_reader {
    geli_source *source;
    uint64_t version;
    uint64_t body_size, offset; /* the offset is that of the next page */
    unsigned char *buffer;
    const unsigned char *at, *end;
} geli_page_reader;

/* Each fails the job if the file is damaged. */
geli_page_reader geli_open_pages(geli_source *source);
void geli_close_pages(geli_page_reader *reader);
void geli_require(const geli_page_reader *reader, bool is_valid);

/* Fails if the rest of the file could not hold `count` words. Call it before allocating for them. */
void geli_require_words(const geli_page_reader *reader, uint64_t count);

void geli_read_bytes(geli_page_reader *reader, void *bytes, size_t size);
uint32_t geli_read_word(geli_page_reader *reader);
double geli_read_double(geli_page_reader *reader);
void geli_read_text(geli_page_reader *reader, char text[GELI_NAME_SIZE]);

/* The first unpacks up to GELI_RUN_LENGTH words, and the second any number, which may be floats' bits. */
void geli_read_run(geli_page_reader *reader, uint32_t *words, size_t count);
void geli_read_words(geli_page_reader *reader, void *words, size_t count);

#endif
