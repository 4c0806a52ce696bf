/* The steps that build a shape. Each takes lasting memory from the shape's arena and the rest from `scratch`, and
 * returns false if either runs out. */
#ifndef GELATIN_WORLD_SHAPE_BUILDER_H
#define GELATIN_WORLD_SHAPE_BUILDER_H

#include "base/matrix.h"
#include "world/shape/shape.h"

typedef struct geli_builder {
    geli_shape *shape;
    geli_arena *arena, *scratch;
    const gel_mesh *mesh;
    const gel_vec3 *points; /* the mesh's particles, in body units */
    const bool *severed;    /* for each of its parts, whether a knife has just cut it; or NULL */
} geli_builder;

static inline bool geli_has_memory(const geli_builder *builder)
{
    return !builder->arena->failed && !builder->scratch->failed;
}

/* Makes the skin from the mesh's own particles, and builds its edges. */
bool geli_build_shell(const geli_builder *builder);

/* Follows the key's `glue`, for a shell that has its slots. */
bool geli_sew_parts(const geli_builder *builder);

/* Makes the skin by sampling the mesh evenly, and builds the core under it. */
bool geli_build_solid(const geli_builder *builder);

/* Builds the edge batches from the skin's edges and these further pairs, which have their own compliance. */
bool geli_build_edges(const geli_builder *builder, const geli_list *diagonals, float diagonal_compliance);

/* Finds the rims of a surface's holes, and its volume. If `open` is given, only points marked in it can lie on a rim.
 */
bool geli_cap_surface(const geli_builder *builder, geli_capped_surface *capped, const gel_vec3 *points,
                      uint32_t point_count, const bool *open);

/* For a finished shape whose model has a rig. */
bool geli_bind_to_rig(const geli_builder *builder);

/* ---- Solids ---- */

/* The mesh as triangles. A segment or a lone point is a triangle with repeated corners. */
typedef struct geli_triangle_soup {
    const gel_vec3 *points; /* the mesh's particles come first */
    uint32_t point_count;
    const uint32_t *triangles;
    uint32_t triangle_count;
    const geli_barycentric *barycentrics; /* of the points past the mesh's own */
} geli_triangle_soup;

bool geli_make_soup(geli_arena *arena, const gel_mesh *mesh, const gel_vec3 *points, geli_triangle_soup *soup);

/* Splits edges longer than `max_length`, or as near to that as a bounded number of triangles allows. */
bool geli_refine(const geli_builder *builder, geli_triangle_soup *soup, float max_length);

/* The nearest points of two surfaces. */
typedef struct geli_joint {
    gel_vec3 from, to;
    uint32_t particle; /* one of the piece that they are in */
} geli_joint;

/* A piece is one or more of the mesh's connected parts that hold together. Each becomes a component of the core. */
typedef struct geli_pieces {
    uint32_t count;
    const uint32_t *of_part;
    geli_list joints; /* where details are glued on across a gap */
} geli_pieces;

/* Follows the key's `glue`. */
bool geli_group_parts(const geli_builder *builder, const geli_triangle_soup *soup, geli_pieces *pieces);

static inline uint32_t geli_piece_of(const geli_builder *builder, const geli_pieces *pieces, uint32_t particle)
{
    return pieces->of_part[builder->mesh->particle_part[particle]];
}

/* A solid's surface in the forms that its steps need. */
typedef struct geli_surfaces {
    geli_triangle_soup soup, refined;
    geli_pieces pieces;
} geli_surfaces;

/* Gives each of the mesh's particles its skinning weights on the skin's particles. */
bool geli_embed_riders(const geli_builder *builder, const gel_vec3 *skin);

/* Twice the signed area of a, b and a ray, seen along it. Swapping a and b negates it exactly. */
static inline double geli_edge_side(const double a[2], const double b[2], const double ray[2])
{
    return (a[0] - ray[0]) * (b[1] - ray[1]) - (a[1] - ray[1]) * (b[0] - ray[0]);
}

enum {
    VOXELS_PER_SIDE = 4 /* of a cell */
};

/* The surface and what it encloses, sampled on a grid finer than the cells. Voxel (x, y, z) of a cell is bit
 * x + 4y + 16z of its masks. */
typedef struct geli_voxels {
    uint32_t cells[3];
    gel_vec3 low;
    float cell_size;
    uint64_t *inside;   /* the voxel's centre is enclosed */
    uint64_t *material; /* that, or the surface passes through it */
} geli_voxels;

bool geli_voxelise(const geli_builder *builder, const geli_triangle_soup *soup, uint32_t detail, geli_voxels *voxels);

/* Makes the masks of a grid whose cells and place are set. */
bool geli_fill_voxels(geli_arena *arena, const geli_triangle_soup *soup, geli_voxels *voxels);

/* Voxelises at the detail asked for, or else at one that suits the model. */
bool geli_voxelise_at_detail(const geli_builder *builder, const geli_triangle_soup *soup, geli_voxels *voxels);

/* The cell that holds a point, and the bit of its voxel. */
uint32_t geli_voxel_at(const geli_voxels *voxels, gel_vec3 point, uint64_t *bit);

/* How much of something a cell holds, and where. Lengths are in cells, and all is zero where there is none. */
typedef struct geli_moments {
    float amount;
    gel_vec3 centroid;        /* from the cell's centre */
    gel_symmetric covariance; /* about the centroid; a full cell has 1/12 on the diagonal */
} geli_moments;

#define BULKY 3.0f

/* A connected part of one piece's material within one cell of the grid. It becomes a cell of the core, so limbs that
 * share a cell of the grid need not move together. One with no moments is a bridge, or carries a wire or a tip that is
 * too fine to measure. */
typedef struct geli_subcell {
    uint64_t voxels;
    uint32_t at[3];
    uint32_t nodes[8];
    geli_moments solid;   /* its amount is the filled fraction */
    geli_moments surface; /* its amount is the area of the faces that are not buried */
    float thickness;      /* of the material under those faces, in cells, up to BULKY */
    bool bridge;          /* it holds things together, and must be firm however little material it has */
} geli_subcell;

typedef struct geli_subcells {
    geli_subcell *items;
    uint32_t count, node_count;
    uint32_t *of_point; /* for each refined point, its subcell, which it may overhang by a quarter of a cell */
    const uint32_t *point_pieces; /* and its piece */
    const uint32_t *of_skin;      /* for each skin particle, its subcell */
} geli_subcells;

bool geli_make_subcells(const geli_builder *builder, const geli_surfaces *surfaces, const geli_voxels *voxels,
                        geli_subcells *subcells);

/* Picks the skin's particles from the refined points, nearly a cell apart or nearer on thin parts, and triangulates
 * them. Sets `of_skin`, and returns their rest positions; the shape's `rest` is made later, with the nodes. */
const gel_vec3 *geli_sample_skin(const geli_builder *builder, const geli_surfaces *surfaces, geli_subcells *subcells,
                                 float cell_size);

/* Gives each subcell's cell its material, and no nodes yet. */
bool geli_fill_cells(const geli_builder *builder, const geli_subcells *subcells, gel_spline_cell *cells);

/* Finds how a finished core swells and rounds out when it is inflated. */
bool geli_find_swelling(const geli_builder *builder);

/* Makes the core from the subcells and embeds the skin in it. */
bool geli_build_core(const geli_builder *builder, const geli_voxels *voxels, const geli_subcells *subcells,
                     const gel_vec3 *skin);

/* Finds the connected components of a finished core. */
bool geli_find_components(const geli_builder *builder);

#endif
