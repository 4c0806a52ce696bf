/* Converts finishes to glTF materials, and embeds their textures. */
#ifndef GELATIN_RECORD_GLB_MATERIAL_H
#define GELATIN_RECORD_GLB_MATERIAL_H

#include "record/destination.h"
#include "record/glb/gltf.h"
#include "record/materials.h"

/* Returns the material's index. */
int glb_add_material(gltf *document, const destination *to, const surface_material *from);

/* glTF's colours are in linear light. */
float glb_srgb_to_linear(float srgb);

#endif
