/* Meshes made from a drawing or from another mesh. Each result is a new mesh in the source's units and axes, and keeps
 * its colours, finishes and groups. base.h has the rules for errors and growth. */
#ifndef GELATIN_MODELLING_H
#define GELATIN_MODELLING_H

#include "mesh.h"

#define GEL_MIN_REMESH 2
#define GEL_MAX_REMESH 400
#define GEL_MAX_DRAWING_PIXELS 64000000u

/* A closed surface of even quads round the source's faces, with `edges` of them along its longest side. Holes are
 * closed, parts that overlap or nearly touch merge, and a lone sheet becomes a thin slab. */
GEL_API gel_status gel_mesh_remesh(const gel_context *context, const gel_mesh *source, uint32_t edges,
                                   const gel_mesh **mesh, gel_error *error);

/* A picture to be given depth. Its shapes are the pixels with at least half of its greatest alpha. */
typedef struct gel_drawing {
    uint32_t struct_size;
    const char *name;      /* for messages */
    const uint8_t *pixels; /* sRGB red, green, blue and straight alpha; the top row comes first */
    uint32_t width, height;
    double pixel_size; /* in the mesh's units (1) */
    float depth;       /* over the height of the shapes, 0.01 to 10 (0.3) */
    bool colored;      /* the vertices take the pixels' colours (false) */
} gel_drawing;

static inline gel_drawing gel_default_drawing(void)
{
    gel_drawing drawing = {sizeof(gel_drawing), "drawing", NULL, 0, 0, 1, 0.3f, false};
    return drawing;
}

GEL_API void gel_drawing_init(gel_drawing *drawing, size_t size);

/* A closed body of even quads with round edges, which stands on the origin and faces +z. Its UVs span its front. The
 * quads are small enough to keep the shapes and their holes apart, as far as about 100,000 of them can. */
GEL_API gel_status gel_mesh_extrude(const gel_context *context, const gel_drawing *drawing, const gel_mesh **mesh,
                                    gel_error *error);

/* ---- Pieces. Their `origins` say where on the source each particle was. ---- */

/* Which cut faces a piece gets. */
typedef enum gel_caps {
    GEL_CAPS_NONE,
    GEL_CAPS_SHAPELY, /* where the cut goes all the way round, unless the surface has collapsed there */
    GEL_CAPS_CLOSED,  /* wherever it goes all the way round */
    GEL_CAPS_SOLID    /* there, and where holes in the surface leave only small gaps */
} gel_caps;

typedef struct gel_slice_def {
    uint32_t struct_size;
    const gel_vec3 *places; /* of the source's particles, however they are bent; NULL for its `positions` */
    gel_vec3 point, normal; /* of the plane, among those places; the piece is what the normal points to */
    bool other_side;        /* keep the rest instead, with cut faces that match (false) */
    gel_caps caps;          /* (GEL_CAPS_SOLID) */

    /* A particle that is within this fraction of an edge from the plane, up to 0.4, slides on to it. That leaves no
     * very short edges, and changes the shape a little. (0) */
    float snap;
} gel_slice_def;

static inline gel_slice_def gel_default_slice_def(void)
{
    gel_slice_def def = {sizeof(gel_slice_def), NULL, {0, 0, 0}, {0, 1, 0}, false, GEL_CAPS_SOLID, 0};
    return def;
}

GEL_API void gel_slice_def_init(gel_slice_def *def, size_t size);

/* What lies on one side of a plane, in its rest shape. `mesh` is set to NULL if nothing does. */
GEL_API gel_status gel_mesh_slice(const gel_context *context, const gel_mesh *source, const gel_slice_def *def,
                                  const gel_mesh **mesh, gel_error *error);

/* The connected parts for which `wanted`, with an item for each, is true. `mesh` is set to NULL if there are none. */
GEL_API gel_status gel_mesh_extract(const gel_context *context, const gel_mesh *source, const bool *wanted,
                                    const gel_mesh **mesh, gel_error *error);

#endif
