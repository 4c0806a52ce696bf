/* Reads a model's MTL files, and matches the names that its faces use to their materials. */
#ifndef GELATIN_MESH_OBJ_MTL_RESOLVE_H
#define GELATIN_MESH_OBJ_MTL_RESOLVE_H

#include "mesh/obj/mtl.h"
#include "mesh/process/raw_mesh.h"

/* Records what follows `mtllib`, to be read by geli_resolve_materials. */
void geli_add_mtllib(geli_materials *materials, geli_span text, uint32_t line);

/* Reads the MTL files, and gives the built mesh the finishes that its faces use. */
void geli_resolve_materials(geli_materials *materials, const geli_raw_mesh *raw);

#endif
