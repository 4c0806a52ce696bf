/* Models that the library does not read: other formats through assimp, and words and drawings through Pango and
 * librsvg. Each call runs in a sandbox. */
#ifndef GELATIN_IMPORT_IMPORT_H
#define GELATIN_IMPORT_IMPORT_H

#include "import/core/formats.h"
#include "import/core/sandbox.h"

#define IMPORT_MAX_BYTES ((size_t)2000 << 20)

typedef struct import_source {
    model_format format;
    const char *name; /* the file's path; or what to call `data` */
    const void *data; /* NULL to read the file */
    size_t size;
    float depth; /* of an SVG; 0 for the default */
} import_source;

bool import_model(const import_source *source, imported *result, gel_error *error);

/* `font` is a family with any style after it, an absolute path, or NULL for the default. */
bool import_text(const char *name, const char *words, const char *font, float depth, imported *result,
                 gel_error *error);

/* Whether import_text could use it. */
bool import_check_font(const char *font, arena *arena, gel_error *error);

#endif
