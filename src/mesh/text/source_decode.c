#include "mesh/text/source_decode.h"

#include "base/system.h"

enum {
    SAMPLE_BYTES = 4096,
    MIN_ASCII_UNITS = 8
};

static bool is_ascii(uint32_t unit)
{
    return unit >= '\t' && unit < 0x7f;
}

/* Binary formats can start as wide text does. Without a byte order mark, a model must start with ASCII and be mostly
 * that, padding aside. */
static bool is_text(const geli_source *source, const geli_wide_encoding *encoding)
{
    uint32_t first = geli_wide_unit(encoding, source->at), ascii = 0, others = 0;
    if (!is_ascii(first))
        return first == GELI_BYTE_ORDER_MARK;
    size_t size = (size_t)(source->end - source->at);
    for (size_t i = 0; i < SAMPLE_BYTES && i + encoding->unit_size <= size; i += encoding->unit_size) {
        uint32_t unit = geli_wide_unit(encoding, source->at + i);
        ascii += is_ascii(unit);
        others += unit && !is_ascii(unit);
    }
    return ascii >= MIN_ASCII_UNITS && ascii > others;
}

void geli_source_decode(geli_source *source)
{
    const geli_wide_encoding *encoding = geli_wide_encoding_of(source->at, (size_t)(source->end - source->at));
    if (!encoding || !is_text(source, encoding))
        return;
    source->is_binary = true;
    while (geli_source_refill(source)) /* nothing is taken, so the window grows to hold the whole file */
        continue;
    size_t size = (size_t)(source->end - source->at), invalid = 0;
    char *text = geli_scratch(source->job, size, 2);
    if (!geli_wide_to_utf8(encoding, source->at, &size, text, &invalid))
        geli_job_fail(source->job, GEL_ERROR_FORMAT, source->location,
                      "this system cannot convert %s; save the file as UTF-8", encoding->name);
    geli_source_free(source);
    *source = geli_source_from_memory(source->job, source->location.file, text, size);
}
