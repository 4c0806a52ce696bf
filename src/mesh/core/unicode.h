/* Converts names to terminated UTF-8. Any byte that is not valid UTF-8 is read as Windows-1252. */
#ifndef GELATIN_MESH_CORE_UNICODE_H
#define GELATIN_MESH_CORE_UNICODE_H

#include "mesh/core/span.h"

enum {
    GELI_MAX_NAME_LENGTH = 4096, /* bytes; the rest of a longer name is ignored */
    GELI_NAME_SIZE = 2 * GELI_MAX_NAME_LENGTH + 1
};

void geli_to_utf8(char *out, size_t size, geli_span text);

/* Also turns control characters into '?'. */
void geli_to_printable(char *out, size_t size, geli_span text);

/* A key for comparing names, which ignores case and accents and treats a space as an underscore. */
void geli_to_folded(char *out, size_t size, geli_span text);

#endif
