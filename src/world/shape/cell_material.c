/* The material that a subcell is given: what was measured in it, and some for surfaces and lines that enclose none. */
#include "world/shape/builder.h"

/* In cells: the least thickness of a closed model's parts, and of an open one's, whose inside is less sure; and the
 * thickness of a face that encloses nothing, such as a leaf. */
#define MIN_THICKNESS 0.06f
#define MIN_OPEN_THICKNESS 0.3f
#define SHEET_THICKNESS 0.6f

/* What a bridge between glued parts is given, spread through its cell. */
#define BRIDGE_FILL 0.08f

/* The fill of a cell that the surface only grazes, and its least variance along any axis, in cells². */
#define MIN_FILL 3e-4f
#define MIN_VARIANCE 1e-4f

/* A cell is at least this fraction as stout as its stoutest neighbour. */
#define GHOST_FRACTION 0.05f

static geli_moments combine(geli_moments a, geli_moments b)
{
    float amount = a.amount + b.amount, fraction = b.amount / amount;
    gel_vec3 apart = vec_sub(b.centroid, a.centroid);
    return (geli_moments){amount, vec_mix(a.centroid, b.centroid, fraction),
                          symmetric_add_scaled(symmetric_mix(a.covariance, b.covariance, fraction),
                                               symmetric_outer(apart, apart), fraction * (1 - fraction))};
}

/* Of the voxels that the model passes through. */
static geli_moments marked_moments(uint64_t voxels)
{
    const float side = 1.0f / (float)VOXELS_PER_SIDE;
    geli_moments sum = {0};
    for (; voxels; voxels &= voxels - 1) {
        int bit = __builtin_ctzll(voxels);
        gel_vec3 at = vec((float)(bit & 3), (float)(bit >> 2 & 3), (float)(bit >> 4));
        sum = combine(sum, (geli_moments){side * side * side, vec_scale(vec_sub(at, vec_all(1.5f)), side),
                                          symmetric_diagonal(side * side / 12)});
    }
    return sum;
}

/* Adds material round the surface until there is `amount` in all. */
static geli_moments thicken(const geli_subcell *subcell, float amount, float thickness)
{
    if (subcell->solid.amount >= amount)
        return subcell->solid;
    geli_moments extra = {
        amount - subcell->solid.amount, subcell->surface.centroid,
        symmetric_add_scaled(subcell->surface.covariance, symmetric_diagonal(1), thickness * thickness / 12)};
    return combine(subcell->solid, extra);
}

static geli_moments moments_of(const gel_mesh *mesh, const geli_subcell *subcell)
{
    float area = subcell->surface.amount;
    if (area == 0 && subcell->solid.amount == 0) {
        geli_moments marked = marked_moments(subcell->voxels);
        bool wire = mesh->segment_count > 0 || mesh->face_count == 0;
        marked.amount = wire ? marked.amount : 0;
        return marked;
    }
    if (!mesh->closed && subcell->solid.amount < 0.01f * area)
        return thicken(subcell, min_f(SHEET_THICKNESS * area, 1), SHEET_THICKNESS);
    float thickness = mesh->closed ? MIN_THICKNESS : MIN_OPEN_THICKNESS;
    return thicken(subcell, min_f(thickness * area / 2, 1), thickness);
}

static geli_moments spread_through_cell(float fill)
{
    return (geli_moments){fill, {0, 0, 0}, symmetric_diagonal(1.0f / 12)};
}

static geli_moments material_of(const gel_mesh *mesh, const geli_subcell *subcell)
{
    geli_moments moments = moments_of(mesh, subcell);
    if (subcell->bridge)
        moments = combine(moments, spread_through_cell(BRIDGE_FILL));
    return (geli_moments){max_f(moments.amount, MIN_FILL),
                          vec_min(vec_max(moments.centroid, vec_all(-0.5f)), vec_all(0.5f)),
                          symmetric_add_scaled(moments.covariance, symmetric_diagonal(1), MIN_VARIANCE)};
}

/* Its stiffness against its easiest bend. For a plate this is the thickness cubed, and for a full cell 1/3. */
static float stoutness(const geli_moments *material)
{
    gel_symmetric inverse = symmetric_inverse(material->covariance);
    return 12 * material->amount / (inverse.xx + inverse.yy + inverse.zz);
}

/* The far nodes of a cell that the surface only clips have next to no mass or stiffness, and a contact there would
 * fling them. As with the ghost penalty of cut finite elements, such a cell is given a little material throughout. */
bool geli_fill_cells(const geli_builder *builder, const geli_subcells *subcells, gel_spline_cell *cells)
{
    geli_moments *materials = geli_arena_alloc(builder->scratch, subcells->count, sizeof *materials);
    float *stoutest = geli_arena_zeroed(builder->scratch, subcells->node_count, sizeof *stoutest);
    if (!geli_has_memory(builder))
        return false;
    for (uint32_t i = 0; i < subcells->count; i++) {
        materials[i] = material_of(builder->mesh, &subcells->items[i]);
        const uint32_t *corners = subcells->items[i].nodes;
        for (uint32_t k = 0; k < 8; k++)
            stoutest[corners[k]] = max_f(stoutest[corners[k]], stoutness(&materials[i]));
    }
    for (uint32_t i = 0; i < subcells->count; i++) {
        float ghost = 0;
        for (uint32_t k = 0; k < 8; k++)
            ghost = max_f(ghost, GHOST_FRACTION * stoutest[subcells->items[i].nodes[k]] - stoutness(&materials[i]));
        geli_moments material = combine(materials[i], spread_through_cell(ghost));
        cells[i] = (gel_spline_cell){
            .fill = material.amount, .centroid = material.centroid, .covariance = material.covariance};
    }
    return true;
}
