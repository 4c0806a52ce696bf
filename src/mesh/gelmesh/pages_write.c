/* Packs arrays, and writes them as checksummed .gelmesh pages. */
#include "mesh/gelmesh/pages.h"

#include "base/bytes.h"
#include "base/sizes.h"

static uint64_t stir(uint64_t state, uint64_t word)
{
    state = (state ^ word) * 0x9e3779b97f4a7c15u;
    return state << 29 | state >> 35;
}

/* Every step is invertible, so a change within any one word is always detected. Four lanes keep the multiplier busy. */
uint64_t geli_page_checksum(const void *page, size_t size, uint64_t offset, uint64_t body_size)
{
    uint64_t a = offset, b = body_size, c = 2, d = 3;
    unsigned char last[32] = {0};
    memcpy(last, (const unsigned char *)page + size / 32 * 32, size % 32);
    for (size_t at = 0; at < size; at += 32) {
        const unsigned char *words = size - at < 32 ? last : (const unsigned char *)page + at;
        a = stir(a, geli_load64(words));
        b = stir(b, geli_load64(words + 8));
        c = stir(c, geli_load64(words + 16));
        d = stir(d, geli_load64(words + 24));
    }
    return stir(stir(stir(stir(0, a), b), c), d);
}

void geli_write_bytes(geli_page_writer *writer, const void *bytes, size_t size)
{
    if (size == 0)
        return;
    if (writer->size + size > writer->capacity) {
        writer->capacity = size_with(size, 2, writer->size);
        writer->body = geli_scratch_resize(writer->job, writer->body, writer->capacity, 1);
    }
    memcpy(writer->body + writer->size, bytes, size);
    writer->size += size;
}

static void write_number(geli_page_writer *writer, uint64_t number, size_t size)
{
    number = geli_little_endian(number);
    geli_write_bytes(writer, &number, size);
}

void geli_write_word(geli_page_writer *writer, uint32_t word)
{
    write_number(writer, word, 4);
}

void geli_write_double(geli_page_writer *writer, double value)
{
    write_number(writer, geli_double_bits(value), 8);
}

void geli_write_text(geli_page_writer *writer, const char *text)
{
    geli_write_word(writer, (uint32_t)strlen(text));
    geli_write_bytes(writer, text, strlen(text));
}

/* word[i] = base + step * i + (field[i] << shift), modulo 2^32, in fields of `width` bits. */
typedef struct packing {
    uint32_t base, step, shift, width;
} packing;

static packing fit_packing(const uint32_t *words, uint32_t count, uint32_t step)
{
    /* Measured from the first word, so that GEL_NONE lies next to 0. */
    int32_t min_offset = 0;
    for (uint32_t i = 0; i < count; i++) {
        int32_t offset = (int32_t)(words[i] - step * i - words[0]);
        min_offset = offset < min_offset ? offset : min_offset;
    }
    packing format = {.base = words[0] + (uint32_t)min_offset, .step = step};
    uint32_t bits = 0;
    for (uint32_t i = 0; i < count; i++)
        bits |= words[i] - step * i - format.base;
    if (bits) {
        format.shift = (uint32_t)__builtin_ctz(bits);
        format.width = 32 - (uint32_t)__builtin_clz(bits) - format.shift;
    }
    return format;
}

static void write_run(geli_page_writer *writer, const uint32_t *words, uint32_t count)
{
    packing format = fit_packing(words, count, 0);
    uint32_t step = count > 1 ? (words[count - 1] - words[0]) / (count - 1) : 0;
    if (step && step <= UINT8_MAX && fit_packing(words, count, step).width < format.width)
        format = fit_packing(words, count, step);
    geli_write_word(writer, format.base);
    write_number(writer, format.step | format.shift << 8 | format.width << 16, 3);
    unsigned char fields[4 * GELI_RUN_LENGTH + 8];
    uint64_t pending = 0;
    uint32_t size = 0, bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        pending |= (uint64_t)((words[i] - format.step * i - format.base) >> format.shift) << bits;
        geli_store64(&fields[size], pending);
        bits += format.width;
        size += bits / 8;
        pending >>= bits / 8 * 8;
        bits %= 8;
    }
    geli_write_bytes(writer, fields, size + (bits > 0));
}

void geli_write_words(geli_page_writer *writer, const void *words, size_t count)
{
    uint32_t run[GELI_RUN_LENGTH];
    for (size_t done = 0; done < count; done += GELI_RUN_LENGTH) {
        size_t length = geli_run_length(done, count);
        memcpy(run, (const char *)words + done * sizeof *run, length * sizeof *run);
        write_run(writer, run, (uint32_t)length);
    }
}

size_t geli_paged_size(size_t body_size)
{
    return GELI_HEADER_SIZE + body_size + (body_size + GELI_PAGE_SIZE - 1) / GELI_PAGE_SIZE * GELI_CHECKSUM_SIZE;
}

void geli_write_pages(unsigned char *out, const unsigned char *body, size_t body_size, uint32_t version)
{
    geli_store64(out, geli_load64(GELI_MAGIC));
    geli_store64(out + 8, version);
    geli_store64(out + 16, body_size);
    out += GELI_HEADER_SIZE;
    for (size_t offset = 0; offset < body_size; offset += GELI_PAGE_SIZE) {
        size_t size = body_size - offset < GELI_PAGE_SIZE ? body_size - offset : GELI_PAGE_SIZE;
        memcpy(out, body + offset, size);
        geli_store64(out + size, geli_page_checksum(out, size, offset, body_size));
        out += size + GELI_CHECKSUM_SIZE;
    }
}
