/* The picture that words and drawings are drawn on, and its way to a mesh. */
#ifndef GELATIN_IMPORT_FLAT_CANVAS_H
#define GELATIN_IMPORT_FLAT_CANVAS_H

#include <cairo.h>

#include "import/core/sandbox.h"

#define DEFAULT_DEPTH 0.3f

/* In the units of what is drawn, with y down. */
typedef struct area {
    double x, y, width, height;
} area;

typedef struct canvas {
    cairo_t *cairo;
    double scale; /* pixels in a unit */
} canvas;

/* Clear, and fine enough for any shapes within `ink`, which is not empty. */
canvas canvas_create(sandbox *box, area ink);

/* `unit` is how many of those units make one of the mesh's. What is drawn all in black has no colour of its own. */
const gel_mesh *canvas_extrude(sandbox *box, canvas drawn, double unit, float depth);

#endif
