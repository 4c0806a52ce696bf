/* Reads a model's MTL files, and matches the names that its faces use to their materials. */
#ifndef GELATIN_MESH_OBJ_MTL_RESOLVE_H
#define GELATIN_MESH_OBJ_MTL_RESOLVE_H

#include "mesh/obj/mtl.h"
#include "mesh/process/raw_mesh.h"

/* Records what follows `mtllib`, to be read by geli_resolve_materials. */
void geli_note_library(geli_materials *materials, geli_span text, uint32_t line);

/* Reads the libraries, and gives the built mesh the finishes that its faces use. */
void geli_apply_materials(geli_materials *materials, const geli_draft *draft);

#endif
