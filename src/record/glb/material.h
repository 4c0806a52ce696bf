/* Converts finishes to glTF materials, and embeds their textures. */
#ifndef GELATIN_RECORD_GLB_MATERIAL_H
#define GELATIN_RECORD_GLB_MATERIAL_H

#include "record/destination.h"
#include "record/glb/gltf.h"
#include "record/materials.h"

/* What the document has for one of a table's materials, and for the texture that it is the first to have. */
typedef struct glb_added {
    bool has_material, tried_image, has_image;
    int material, image;
    gel_alpha_mode alpha_mode;
} glb_added;

typedef struct glb_materials {
    gltf *document;
    const destination *to;
    const material_table *table;
    glb_added *added; /* one for each of the table's items, and zeros at first */
} glb_materials;

/* The index in the document of one of the table's items, which is added the first time that it is asked for. */
int glb_material_index(glb_materials *materials, uint32_t item);

/* glTF's colours are in linear light. */
float glb_srgb_to_linear(float srgb);

#endif
