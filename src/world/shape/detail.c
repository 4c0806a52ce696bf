/* Chooses a solid's detail: how many cells lie along its longest side. */
#include <gelatin/world.h>

#include "world/shape/builder.h"

enum {
    USUAL_DETAIL = 12,
    MIN_AUTO_DETAIL = 8,
    MAX_AUTO_DETAIL = 2 * USUAL_DETAIL,
    CELL_BUDGET = 560
};

/* How many of the eight octants of a cell hold any of these voxels. */
static uint32_t count_octants(uint64_t voxels)
{
    voxels |= voxels >> 1;
    voxels |= voxels >> 4;
    voxels |= voxels >> 16;
    return (uint32_t)__builtin_popcountll(voxels & 0x0000050500000505u);
}

/* A model's cells go as the square of the detail for its surface, and as the cube for its bulk. Counts at the usual
 * detail and at twice that give both terms. */
static uint32_t detail_within_budget(const geli_voxels *voxels)
{
    float cells = 0, halves = 0;
    for (uint32_t i = 0; i < voxels->cells[0] * voxels->cells[1] * voxels->cells[2]; i++) {
        cells += (float)(voxels->material[i] != 0);
        halves += (float)count_octants(voxels->material[i]);
    }
    uint32_t detail = MIN_AUTO_DETAIL;
    for (; detail < MAX_AUTO_DETAIL; detail++) {
        float ratio = (float)(detail + 1) / (float)USUAL_DETAIL;
        if (ratio * ratio * (cells + (halves / 4 - cells) * (ratio - 1)) > (float)CELL_BUDGET)
            break;
    }
    return detail;
}

/* Every model gets about as many cells, so a bulky one has large cells and a thin one small. */
bool geli_voxelise_at_detail(const geli_builder *builder, const geli_triangle_soup *soup, geli_voxels *voxels)
{
    int32_t asked = builder->shape->key.detail;
    if (!geli_voxelise(builder, soup, asked == GEL_AUTO ? USUAL_DETAIL : (uint32_t)asked, voxels))
        return false;
    if (asked != GEL_AUTO)
        return true;
    uint32_t detail = detail_within_budget(voxels);
    return detail == USUAL_DETAIL || geli_voxelise(builder, soup, detail, voxels);
}
