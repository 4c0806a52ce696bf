/* A body's topology: what is simulated for a mesh, and the maps between the two. A shape never changes, and bodies and
 * snapshots share it. Its lengths are in body units: y is up, and the bounds are centred with a longest side of 1.
 *
 * The solver's particles lie in slots: the skin first, then the core's nodes.
 */
#ifndef GELATIN_WORLD_SHAPE_SHAPE_H
#define GELATIN_WORLD_SHAPE_SHAPE_H

#include <stdatomic.h>

#include <gelatin/mesh.h>
#include <gelatin/shell.h>
#include <gelatin/spline.h>

#include "base/containers.h"
#include "base/mesh_size.h"
#include "base/vector.h"

typedef enum geli_structure {
    STRUCTURE_EDGES,    /* the mesh's own particles and sides */
    STRUCTURE_CLOTH,    /* those, with soft diagonals and bending */
    STRUCTURE_MEMBRANE, /* the same with firm diagonals */
    STRUCTURE_SOLID     /* a lattice, which carries an evenly sampled skin, which carries the mesh */
} geli_structure;

/* Equal keys give equal shapes. */
typedef struct geli_shape_key {
    const gel_mesh *source;
    uint32_t subdivide;
    int32_t detail, glue;
    bool z_up;
    geli_structure structure;
    uint32_t remesh;
} geli_shape_key;

/* A point of the mesh's surface, as a mix of its particles. */
typedef struct geli_barycentric {
    uint32_t particles[3];
    float weights[3];
} geli_barycentric;

/* Where a particle lies on the model that it was made from, in the units of that model's positions. */
typedef struct geli_binding {
    geli_barycentric on;
    gel_vec3 offset;
} geli_binding;

/* The connected components of a core. All fields are zero if there is only one. */
typedef struct geli_components {
    uint32_t count;
    const uint32_t *slots, *start; /* component i has slots[start[i]] to slots[start[i + 1] - 1] */
} geli_components;

/* The lattice of cubic cells inside a solid, and how the skin and the mesh are attached to it. */
typedef struct geli_core {
    gel_spline_lattice lattice; /* its nodes are counted from the first slot after the skin */
    const gel_splines *splines;
    gel_embedding skin;
    float cell_size;
    float volume;           /* of the material */
    float *volumes;         /* the part of it whose mass each node carries */
    gel_symmetric thinness; /* its inverse covariance scaled to a trace of 1, minus a ball's */
    gel_vec3 *centres;      /* of the material in each cell */
    gel_vec3 *outward;      /* the skin's unit normal in each cell, or zero */
    float *swell;           /* each cell's weight in an inflation, 1 on average */

    /* For drawing the cells. A corner lies at the mean of the eight nodes round it. */
    uint32_t corner_count;
    uint32_t *cell_corners, *corner_nodes; /* 8 a cell, and 8 a corner */

    geli_barycentric *skin_points; /* of each skin particle */
    gel_rider *riders;             /* of each particle of the mesh; their points are not where it rests */
    geli_components components;
} geli_core;

/* Triangles and the rims of their holes. */
typedef struct geli_capped_surface {
    const uint32_t *triangles;
    uint32_t triangle_count;
    const gel_rim *rims;
    uint32_t rim_count;
    float volume; /* at rest, capped */
} geli_capped_surface;

typedef struct geli_shape {
    atomic_uint ref_count;
    geli_arena arena;
    geli_shape_key key;
    const gel_mesh *mesh;      /* after remeshing, subdividing and tearing */
    struct geli_shape *untorn; /* the shape before tearing, or NULL */
    uint32_t revision;

    gel_vec3 centre; /* of the mesh once y is up, in the mesh's units */
    float longest;   /* its longest side, in the same units */
    gel_vec3 extent;

    uint32_t skin_count, slot_count;
    gel_vec3 *rest;        /* of each slot */
    uint32_t *slots;       /* for each particle of the mesh, its own slot or that of the skin particle nearest to it */
    float *mass_fractions; /* of the skin's mass, for each of its particles; NULL if all are equal */
    uint32_t *edges;       /* pairs of slots */
    uint32_t edge_count;
    geli_capped_surface skin;  /* over slots */
    geli_capped_surface drawn; /* over the mesh's particles, if a solid has few enough to measure each frame */
    float area, spacing;       /* the second is the skin's mean edge */
    bool needs_symmetry;       /* its edges may be stiff triangles; see gel_tuning */

    const gel_edges *edge_batches;  /* compliances are multiples of the material's */
    const gel_trusses *trusses;     /* likewise, of the edges that those leave out; or NULL */
    size_t edge_bytes, truss_bytes; /* of those */
    const gel_faces *face_batches;
    geli_core core;

    /* These are of cloth and membranes, and the stitches of any shell. */
    geli_neighbours neighbours; /* of each slot, along edges and diagonals */
    const gel_plate *plate;
    const gel_stitch *stitches;
    uint32_t stitch_count;

    /* These are of a model with a rig. */
    geli_binding *bindings; /* of each particle of the mesh */
    uint32_t *leaders;      /* for each node, the skin particle that it is posed by */
} geli_shape;

/* `mesh` is what the key makes of its source, or a split of the mesh of `untorn`; or NULL, to have it made. */
typedef struct geli_shape_def {
    geli_shape_key key;
    uint32_t revision;
    const gel_mesh *mesh;
    geli_shape *untorn;
} geli_shape_def;

gel_status geli_shape_create(const gel_context *context, const geli_shape_def *def, geli_shape **shape,
                             gel_error *error);
geli_shape *geli_shape_retain(geli_shape *shape);
void geli_shape_release(geli_shape *shape);

/* Groups a mesh's connected parts into `count` pieces, as `glue` would for a solid, and returns the piece of each; NULL
 * if memory runs out. A part that is marked as `severed` is never taken for a detail of another. */
const uint32_t *geli_find_pieces(geli_arena *arena, const gel_mesh *mesh, int32_t glue, const bool *severed,
                                 uint32_t *count);

static inline bool geli_has_core(const geli_shape *shape)
{
    return shape->key.structure == STRUCTURE_SOLID;
}

/* The first slot that has inertia; so have all after it. A solid's skin has none. */
static inline uint32_t geli_first_inertial_slot(const geli_shape *shape)
{
    return geli_has_core(shape) ? shape->skin_count : 0;
}

/* A model with no faces counts as a ribbon. */
static inline float geli_shell_area(const geli_shape *shape)
{
    return max_f(shape->area, 0.01f);
}

static inline uint32_t geli_component_count(const geli_shape *shape)
{
    return shape->core.components.count > 0 ? shape->core.components.count : 1;
}

/* A component's skin comes first among its slots. */
static inline uint32_t geli_component_skin_count(const geli_shape *shape, uint32_t component)
{
    const geli_components *components = &shape->core.components;
    uint32_t first = components->start[component], end = first;
    while (end < components->start[component + 1] && components->slots[end] < shape->skin_count)
        end++;
    return end - first;
}

static inline gel_vec3 geli_to_y_up(gel_vec3 point, bool z_up)
{
    return z_up ? (gel_vec3){point.x, point.z, -point.y} : point;
}

/* Where a particle of the mesh rests. */
static inline gel_vec3 geli_rest_point(const geli_shape *shape, uint32_t particle)
{
    return vec_scale(vec_sub(geli_to_y_up(shape->mesh->positions[particle], shape->key.z_up), shape->centre),
                     1 / shape->longest);
}

/* The side of the square that each of the mesh's particles stands for. */
float geli_coarseness(const geli_shape *shape);

/* The volume that the surface encloses with its points at these positions. */
float geli_capped_volume(const geli_capped_surface *capped, const gel_vec3 *points);

#endif
