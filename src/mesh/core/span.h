/* A view of some bytes of text, which need not be terminated. */
#ifndef GELATIN_MESH_CORE_SPAN_H
#define GELATIN_MESH_CORE_SPAN_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct geli_span {
    const char *at, *end;
} geli_span;

static inline size_t geli_length(geli_span text)
{
    return (size_t)(text.end - text.at);
}

static inline bool geli_is_empty(geli_span text)
{
    return text.at == text.end;
}

static inline geli_span geli_span_of(const char *text)
{
    return (geli_span){text, text + strlen(text)};
}

/* Where these bytes, of which there is at least one, first appear; or NULL. */
static inline const char *geli_find_bytes(geli_span text, const char *bytes, size_t size)
{
    for (; geli_length(text) >= size; text.at++) {
        text.at = memchr(text.at, *bytes, geli_length(text) - size + 1);
        if (!text.at || memcmp(text.at, bytes, size) == 0)
            return text.at;
    }
    return NULL;
}

#endif
