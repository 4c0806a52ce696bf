/* The OBJ parser's fast path. */
#ifndef GELATIN_MESH_OBJ_OBJ_FAST_H
#define GELATIN_MESH_OBJ_OBJ_FAST_H

#include "mesh/process/raw_mesh.h"
#include "mesh/text/source.h"

/* Takes the plain `v`, `vt`, `vn` and `f` lines that make up nearly all of a file. It stops before any line that is
 * unusual, wrong or in need of more room, and leaves that to the general reader. */
void geli_read_plain_lines(geli_source *source, geli_draft *draft);

#endif
