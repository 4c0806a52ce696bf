/* Trilinear interpolation on a cubic grid whose x runs fastest. */
#ifndef GELATIN_BASE_TRILINEAR_H
#define GELATIN_BASE_TRILINEAR_H

#include "base/quad.h"
#include "base/vector.h"

/* The cell round a point. */
typedef struct grid_cell {
    size_t first;      /* its lowest node */
    size_t row, layer; /* from a node to the next along y, and along z */
    gel_vec3 fraction;
} grid_cell;

/* `place` is in spacings from the first node, and is brought within the grid, which has at least 2 nodes each way. */
static inline grid_cell grid_cell_at(gel_vec3 place, const uint32_t counts[3])
{
    gel_vec3 last = vec((float)(counts[0] - 1), (float)(counts[1] - 1), (float)(counts[2] - 1));
    place = vec_min(vec_max(place, vec_all(0)), last);
    gel_vec3 inner = vec_min(place, vec_sub(last, vec_all(1)));
    int32_t x = (int32_t)inner.x, y = (int32_t)inner.y, z = (int32_t)inner.z;
    size_t row = counts[0], layer = row * counts[1];
    return (grid_cell){(size_t)x + (size_t)y * row + (size_t)z * layer, row, layer,
                       vec_sub(place, vec((float)x, (float)y, (float)z))};
}

static inline quad grid_row_mix(const gel_vec4 *pair, float fraction)
{
    quad first = quad_load(pair);
    return first + (quad_load(pair + 1) - first) * fraction;
}

/* Each node is four floats. */
static inline quad grid_mix(const void *nodes, grid_cell cell)
{
    const gel_vec4 *near = (const gel_vec4 *)nodes + cell.first, *far = near + cell.layer;
    quad low_near = grid_row_mix(near, cell.fraction.x), high_near = grid_row_mix(near + cell.row, cell.fraction.x);
    quad low_far = grid_row_mix(far, cell.fraction.x), high_far = grid_row_mix(far + cell.row, cell.fraction.x);
    quad in_near = low_near + (high_near - low_near) * cell.fraction.y;
    return in_near + (low_far + (high_far - low_far) * cell.fraction.y - in_near) * cell.fraction.z;
}

#endif
