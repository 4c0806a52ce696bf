/* Reads a text source line by line, with any line ends and with backslash continuations. */
#ifndef GELATIN_MESH_TEXT_SOURCE_LINES_H
#define GELATIN_MESH_TEXT_SOURCE_LINES_H

#include "mesh/text/source.h"

/* Takes a line, with its continuations. `location` is where it starts. False at the end. */
bool geli_take_line(geli_source *source, geli_span *line, geli_location *location);

#endif
