#include "render/gl/height_map.h"

#include <string.h>

#include "base/vector.h"

/* Keeps a blur's long tails out of the denormal numbers, which are slow. */
#define DENORMAL_GUARD 1e-12f

gel_box shadow_footprint(gel_box box, gel_vec3 light)
{
    gel_vec3 slide = vec(-light.x / light.y, 0, -light.z / light.y);
    gel_vec3 of_bottom = vec_scale(slide, box.low.y);
    gel_vec3 of_top = vec_scale(slide, box.high.y);
    box.low.y = box.high.y = 0;
    return (gel_box){vec_add(box.low, vec_min(of_bottom, of_top)), vec_add(box.high, vec_max(of_bottom, of_top))};
}

texel_grid texel_grid_over(gel_box area, int side)
{
    gel_vec3 extent = box_extent(area);
    float min_texel = max_f(max_f(extent.x, extent.z), 1e-6f) / (float)(side - 2);
    float texel = exp2f(ceilf(4 * log2f(min_texel)) / 4);
    return (texel_grid){(int)clamp(extent.x / texel + 2, 2, (float)side),
                        (int)clamp(extent.z / texel + 2, 2, (float)side), floorf(area.low.x / texel) * texel,
                        floorf(area.low.z / texel) * texel, texel};
}

void height_map_clear(height_map *map, texel_grid grid, const gel_vec3 axes[3])
{
    map->grid = grid;
    memcpy(map->axes, axes, sizeof map->axes);
    for (int i = 0; i < grid.columns * grid.rows; i++) {
        map->top[i] = -FLT_MAX;
        map->bottom[i] = FLT_MAX;
        map->highest[i] = map->lowest[i] = GEL_NONE;
    }
}

/* The first texel whose centre is at or past a position. NaN and huge values are clamped. */
static int first_from(float position, int count)
{
    float within = clamp(position - 0.5f, 0, (float)count);
    int whole = (int)within;
    return whole + ((float)whole < within);
}

/* From here on, a point's x and z count texels, and its y is still the height. */
static void fill_row(height_map *map, int row, gel_vec3 a, gel_vec3 b, uint32_t id)
{
    int first = first_from(min_f(a.x, b.x), map->grid.columns);
    int end = first_from(max_f(a.x, b.x), map->grid.columns);
    if (first >= end)
        return;
    float slope = (b.y - a.y) / (b.x - a.x);
    for (int column = first; column < end; column++) {
        int i = row * map->grid.columns + column;
        float height = a.y + slope * ((float)column + 0.5f - a.x);
        map->highest[i] = height > map->top[i] ? id : map->highest[i];
        map->top[i] = max_f(map->top[i], height);
        map->lowest[i] = height < map->bottom[i] ? id : map->lowest[i];
        map->bottom[i] = min_f(map->bottom[i], height);
    }
}

static gel_vec3 crossing(gel_vec3 from, gel_vec3 to, float z)
{
    return vec_mix(from, to, (z - from.z) / (to.z - from.z));
}

static void fill_triangle(height_map *map, const gel_vec3 p[3], uint32_t id)
{
    int first = first_from(min_f(p[0].z, min_f(p[1].z, p[2].z)), map->grid.rows);
    int end = first_from(max_f(p[0].z, max_f(p[1].z, p[2].z)), map->grid.rows);
    for (int row = first; row < end; row++) {
        /* One corner lies alone on its side of the row, and the row crosses that corner's two edges. */
        float z = (float)row + 0.5f;
        bool past[3] = {p[0].z > z, p[1].z > z, p[2].z > z};
        int alone = past[1] == past[2] ? 0 : past[0] == past[2] ? 1 : 2;
        fill_row(map, row, crossing(p[alone], p[(alone + 1) % 3], z), crossing(p[alone], p[(alone + 2) % 3], z), id);
    }
}

void height_map_add(height_map *map, const coarse_mesh *coarse, uint32_t id)
{
    texel_grid grid = map->grid;
    float scale = 1 / grid.texel;
    gel_vec3 *projected = coarse->scratch;
    for (uint32_t i = 0; i < coarse->particle_count; i++) {
        gel_vec3 p = coarse->positions[i];
        projected[i] = vec((vec_dot(p, map->axes[0]) - grid.x) * scale, vec_dot(p, map->axes[1]),
                           (vec_dot(p, map->axes[2]) - grid.z) * scale);
    }
    for (const uint32_t *t = coarse->triangles; t < coarse->triangles + (size_t)3 * coarse->triangle_count; t += 3)
        fill_triangle(map, (gel_vec3[]){projected[t[0]], projected[t[1]], projected[t[2]]}, id);
}

/* The fraction of its neighbour that a texel takes, so that two sweeps each way spread it by `width` texels. */
static float feedback_for(float width)
{
    float variance = width * width / 4;
    return 2 * variance / (2 * variance + 1 + sqrtf(4 * variance + 1));
}

/* Sweeps `count` lines side by side, so that no texel waits for the one before. */
static void sweep(float4 *texels, const float4 *feedbacks, float feedback, int length, int step, int count, int gap)
{
    int start = step > 0 ? 0 : (1 - length) * step;
    for (int along = 1; along < length; along++) {
        int i = start + along * step;
        for (int line = 0; line < count; line++, i += gap)
            texels[i] += (texels[i - step] - texels[i]) * (feedbacks ? feedbacks[i][0] : feedback) + DENORMAL_GUARD;
    }
}

void texel_grid_blur(texel_grid grid, float4 *texels, float width, float4 *extra)
{
    for (int i = 0; extra && i < grid.columns * grid.rows; i++)
        extra[i][0] = feedback_for((width + extra[i][0]) / grid.texel);
    float feedback = feedback_for(width / grid.texel);
    for (int pass = 0; pass < 4; pass++) {
        int sign = pass == 0 || pass == 3 ? 1 : -1;
        sweep(texels, extra, feedback, grid.rows, sign * grid.columns, grid.columns, 1);
        for (int row = 0; row < grid.rows; row += 4) {
            int first = row * grid.columns;
            sweep(texels + first, extra ? extra + first : NULL, feedback, grid.columns, sign,
                  grid.rows - row < 4 ? grid.rows - row : 4, grid.columns);
        }
    }
}
