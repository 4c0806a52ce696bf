/* A body from an SVG drawing, in its pixels. */
#ifndef GELATIN_IMPORT_FLAT_SVG_H
#define GELATIN_IMPORT_FLAT_SVG_H

#include "import/core/sandbox.h"

/* A `depth` of 0 is the default. */
const gel_mesh *svg_extrude(sandbox *box, const void *data, size_t size, float depth);

#endif
