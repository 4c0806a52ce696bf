/* A refractive index that is sampled on a grid. */
#include <gelatin/light.h>

#include "base/trilinear.h"

_Static_assert(sizeof(gel_index_sample) == sizeof(gel_vec4), "a node is read as four floats");

gel_index_sample gel_sample_index_grid(const void *grid, gel_vec3 point)
{
    const gel_index_grid *own = grid;
    quad mixed =
        grid_mix(own->nodes, grid_cell_at(vec_scale(vec_sub(point, own->origin), 1 / own->spacing), own->counts));
    return mixed[3] >= 1 ? (gel_index_sample){quad_xyz(mixed), mixed[3]} : (gel_index_sample){vec_all(0), 1};
}
