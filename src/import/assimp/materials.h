/* Turns assimp's materials into finishes. */
#ifndef GELATIN_IMPORT_ASSIMP_MATERIALS_H
#define GELATIN_IMPORT_ASSIMP_MATERIALS_H

#include <assimp/scene.h>

#include <gelatin/mesh_def.h>

#include "import/core/formats.h"
#include "import/core/sandbox.h"

/* What a mesh needs to know of its material. */
typedef struct material_use {
    uint32_t finish; /* GEL_NONE for one that assimp made up */
    uint32_t uv_set;
    struct aiUVTransform uv_transform;
    float brightness; /* of its colour; 1 under a texture */
} material_use;

/* Sets the definition's finishes and images, and returns an item for each of the scene's materials. */
const material_use *convert_materials(sandbox *box, const struct aiScene *scene, const format_row *format,
                                      gel_mesh_def *def);

/* As a file of this format means it, in sRGB. */
float channel_in_srgb(const format_row *format, float value);

#endif
