#include "render/optics/volume_grid.h"

#define MARGIN 2 /* nodes */
#define MAX_NODES 300000.0f
#define MAX_BLUR_PASSES 12.0f

/* A node with this fraction of the greatest weight is taken half way to 0. */
#define FAINT_WEIGHT 1e-5f

volume_grid volume_grid_make(geli_arena *arena, gel_box bounds, float spacing)
{
    gel_vec3 span = vec_add_scaled(vec_all(2 * MARGIN + 2), box_extent(bounds), 1 / spacing);
    if (span.x * span.y * span.z > MAX_NODES)
        return volume_grid_make(arena, bounds, 2 * spacing);
    gel_vec3 low = vec_scale(bounds.low, 1 / spacing);
    volume_grid grid = {vec_scale(vec(floorf(low.x) - MARGIN, floorf(low.y) - MARGIN, floorf(low.z) - MARGIN), spacing),
                        spacing,
                        {(uint32_t)span.x + 1, (uint32_t)span.y + 1, (uint32_t)span.z + 1},
                        NULL};
    grid.nodes = geli_arena_zeroed(arena, volume_grid_size(&grid), sizeof *grid.nodes);
    return grid;
}

size_t volume_grid_size(const volume_grid *grid)
{
    return (size_t)grid->counts[0] * grid->counts[1] * grid->counts[2];
}

gel_vec3 volume_grid_node(const volume_grid *grid, size_t index)
{
    size_t row = index / grid->counts[0], layer = row / grid->counts[1];
    return vec_add_scaled(grid->origin,
                          vec((float)(index % grid->counts[0]), (float)(row % grid->counts[1]), (float)layer),
                          grid->spacing);
}

void volume_grid_splat(volume_grid *grid, gel_vec3 point, quad value)
{
    grid_cell cell = volume_grid_cell(grid, point);
    gel_box shares = {vec_sub(vec_all(1), cell.fraction), cell.fraction};
    for (uint32_t corner = 0; corner < 8; corner++) {
        gel_vec3 share = box_vertex(shares, corner);
        gel_vec4 *node =
            &grid->nodes[cell.first + (corner & 1) + (corner & 2 ? cell.row : 0) + (corner & 4 ? cell.layer : 0)];
        quad_store(node, quad_load(node) + value * (share.x * share.y * share.z));
    }
}

/* The kernel 1 2 1, in place. */
static void blur_line(gel_vec4 *node, size_t stride, uint32_t count)
{
    quad before = quad_load(node);
    for (uint32_t i = 0; i < count; i++, node += stride) {
        quad own = quad_load(node), after = i + 1 < count ? quad_load(node + stride) : own;
        quad_store(node, (before + after) * 0.25f + own * 0.5f);
        before = own;
    }
}

void volume_grid_blur(volume_grid *grid, float deviation)
{
    float nodes = deviation / grid->spacing;
    int passes = (int)clamp(roundf(2 * nodes * nodes), 1, MAX_BLUR_PASSES);
    size_t size = volume_grid_size(grid);
    for (size_t axis = 0, stride = 1; axis < 3; stride *= grid->counts[axis++])
        for (size_t block = 0; block < size; block += stride * grid->counts[axis])
            for (size_t first = block; first < block + stride; first++)
                for (int pass = 0; pass < passes; pass++)
                    blur_line(&grid->nodes[first], stride, grid->counts[axis]);
}

void volume_grid_normalise(volume_grid *grid)
{
    size_t size = volume_grid_size(grid);
    float greatest = FLT_MIN / FAINT_WEIGHT;
    for (size_t i = 0; i < size; i++)
        greatest = max_f(greatest, grid->nodes[i].w);
    for (gel_vec4 *node = grid->nodes; node < grid->nodes + size; node++)
        quad_store(node, quad_load(node) / (node->w + FAINT_WEIGHT * greatest));
}

/* A cell's first and last points are at opposite corners. */
float material_point_spacing(const scene_body *body)
{
    float widest = 0;
    for (uint32_t i = 0; i + 8 <= body->point_count; i += 8)
        widest = max_f(widest, vec_peak(vec_sub(body->points[i + 7].rest, body->points[i].rest)));
    return clamp(widest, 1.0f / 48, 1.0f / 6);
}
