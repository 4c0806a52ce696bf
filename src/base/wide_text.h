/* UTF-16 and UTF-32, which models and scripts may be saved in. */
#ifndef GELATIN_BASE_WIDE_TEXT_H
#define GELATIN_BASE_WIDE_TEXT_H

#include <gelatin/base.h>

typedef struct geli_wide_encoding {
    const char *name;   /* as iconv knows it */
    uint32_t unit_size; /* bytes */
    bool big_endian;
} geli_wide_encoding;

enum {
    GELI_BYTE_ORDER_MARK = 0xfeff
};

uint32_t geli_wide_unit(const geli_wide_encoding *encoding, const char *at);

/* The encoding in which the first character is a byte order mark or in Latin-1; NULL if there is none. */
const geli_wide_encoding *geli_wide_encoding_of(const char *bytes, size_t size);

#endif
