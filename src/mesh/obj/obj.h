/* The OBJ reader: from text to a draft. */
#ifndef GELATIN_MESH_OBJ_OBJ_H
#define GELATIN_MESH_OBJ_OBJ_H

#include "mesh/obj/mtl.h"
#include "mesh/process/raw_mesh.h"
#include "mesh/text/source.h"

/* Reads the whole source into a zeroed draft. Material statements go to `materials`. */
void geli_read_obj(geli_source *source, geli_draft *draft, geli_materials *materials);

#endif
