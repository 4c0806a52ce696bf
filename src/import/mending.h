/* Readies a file's bytes for its reader. assimp takes a cut-off STL or PLY file for a whole one, and stops at text as
 * editors save it, so those are checked and tidied first. */
#ifndef GELATIN_IMPORT_MENDING_H
#define GELATIN_IMPORT_MENDING_H

#include "import/core/formats.h"
#include "import/core/sandbox.h"

typedef struct model_bytes {
    char *data;
    size_t size;
} model_bytes;

/* It may change the bytes that it is given. */
model_bytes mend_model(sandbox *box, model_format format, model_bytes file);

#endif
