/* The shapes of a drawing as a signed distance field, with the measures that choose how finely to mesh them. Lengths
 * are in pixels, y is up, and the shapes' bounds start at zero. */
#ifndef GELATIN_MESH_REMESH_OUTLINE_H
#define GELATIN_MESH_REMESH_OUTLINE_H

#include "mesh/process/raw_mesh.h"

#include <gelatin/modelling.h>

typedef struct geli_outline {
    const gel_drawing *drawing;
    uint32_t left, bottom;  /* of the shapes: a column and a row of the drawing */
    uint32_t width, height; /* of the shapes */
    float *distances;       /* negative inside */
    float area, perimeter;
    bool has_color_edges; /* within the shapes */
    int32_t euler;        /* the number of shapes, less that of their holes */
} geli_outline;

/* Fails the job if the drawing is blank. */
geli_outline geli_trace_outline(geli_job *job, const gel_drawing *drawing);

/* Interpolated between pixels. */
float geli_outline_distance(const geli_outline *outline, float x, float y);

/* The mean colour of the shapes in a square of this side, moved a little inside them. */
geli_color geli_outline_color(const geli_outline *outline, float x, float y, float side);

#endif
