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

#endif
