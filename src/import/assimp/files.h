/* Has assimp read a model from memory. */
#ifndef GELATIN_IMPORT_ASSIMP_FILES_H
#define GELATIN_IMPORT_ASSIMP_FILES_H

#include <assimp/scene.h>

#include "import/core/formats.h"
#include "import/core/sandbox.h"

/* Files that the model names are looked for as an OBJ's are, and only regular ones are opened. */
const struct aiScene *read_assimp_scene(sandbox *box, model_format format, char *data, size_t size);

#endif
