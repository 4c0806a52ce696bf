/* The OBJ parser: from text to a raw mesh. */
#ifndef GELATIN_MESH_OBJ_OBJ_H
#define GELATIN_MESH_OBJ_OBJ_H

#include "mesh/obj/mtl.h"
#include "mesh/process/raw_mesh.h"
#include "mesh/text/source.h"

/* Parses the whole source into a zeroed raw mesh. Material statements go to `materials`. */
void geli_parse_obj(geli_source *source, geli_raw_mesh *raw, geli_materials *materials);

#endif
