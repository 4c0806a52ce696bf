/* Reads a model with assimp, and makes one mesh of all its instances. */
#ifndef GELATIN_IMPORT_ASSIMP_SCENE_H
#define GELATIN_IMPORT_ASSIMP_SCENE_H

#include "import/core/formats.h"
#include "import/core/sandbox.h"

const gel_mesh *scene_import(sandbox *box, model_format format, char *data, size_t size);

#endif
