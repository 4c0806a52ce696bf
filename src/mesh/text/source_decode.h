/* Converts a UTF-16 or UTF-32 source to UTF-8 before it is parsed. */
#ifndef GELATIN_MESH_TEXT_SOURCE_DECODE_H
#define GELATIN_MESH_TEXT_SOURCE_DECODE_H

#include "mesh/text/source.h"

/* Leaves any other source as it is. A converted source is held whole in scratch memory. */
void geli_source_decode(geli_source *source);

#endif
