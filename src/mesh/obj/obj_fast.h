/* The OBJ parser's fast path. */
#ifndef GELATIN_MESH_OBJ_OBJ_FAST_H
#define GELATIN_MESH_OBJ_OBJ_FAST_H

#include "mesh/process/raw_mesh.h"
#include "mesh/text/source.h"

/* Parses the ordinary `v`, `vt`, `vn` and `f` lines that make up nearly all of a file. It stops before any line that is
 * unusual, is wrong or needs an array to grow, and leaves that to the general parser. */
void geli_read_fast_lines(geli_source *source, geli_raw_mesh *raw);

#endif
