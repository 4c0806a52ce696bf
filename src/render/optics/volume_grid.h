/* A cubic grid of four floats a node, for smoothing scattered samples into a field. */
#ifndef GELATIN_RENDER_OPTICS_VOLUME_GRID_H
#define GELATIN_RENDER_OPTICS_VOLUME_GRID_H

#include "base/arena.h"
#include "base/trilinear.h"
#include "render/scene/scene.h"

typedef struct volume_grid {
    gel_vec3 origin;
    float spacing; /* m */
    uint32_t counts[3];
    gel_vec4 *nodes; /* x runs fastest; NULL if memory ran out */
} volume_grid;

/* Zeroed, with a margin round the bounds. Nodes lie at multiples of the spacing, so that they stay put as a body moves.
 * The spacing is doubled if the grid would be very large. */
volume_grid volume_grid_make(geli_arena *arena, gel_box bounds, float spacing);

size_t volume_grid_size(const volume_grid *grid);
gel_vec3 volume_grid_node(const volume_grid *grid, size_t index);

/* Shares a value among the eight nodes round a point. */
void volume_grid_splat(volume_grid *grid, gel_vec3 point, quad value);

/* A near-Gaussian blur, whose standard deviation is in metres. */
void volume_grid_blur(volume_grid *grid, float deviation);

/* Divides x, y and z by w, which is the weight that was splatted with them. Where there is none they fade to 0. */
void volume_grid_normalise(volume_grid *grid);

static inline grid_cell volume_grid_cell(const volume_grid *grid, gel_vec3 point)
{
    return grid_cell_at(vec_scale(vec_sub(point, grid->origin), 1 / grid->spacing), grid->counts);
}

/* About how far apart a solid's material points are at rest, as a fraction of its size. */
float material_point_spacing(const scene_body *body);

#endif
