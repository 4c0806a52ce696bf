#include "render/shadows/height_map.h"

#include <string.h>

#include "base/vector.h"

/* Keeps a blur's long tails out of the denormal numbers, which are slow. */
#define DENORMAL_GUARD 1e-12f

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

void height_map_add(height_map *map, const coarse_mesh *coarse, uint32_t id, bool upper_only)
{
    texel_grid grid = map->grid;
    float scale = 1 / grid.texel;
    gel_vec3 *projected = coarse->scratch;
    for (uint32_t i = 0; i < coarse->particle_count; i++) {
        gel_vec3 p = coarse->positions[i];
        projected[i] = vec((vec_dot(p, map->axes[0]) - grid.x) * scale, vec_dot(p, map->axes[1]),
                           (vec_dot(p, map->axes[2]) - grid.z) * scale);
    }
    for (const uint32_t *t = coarse->triangles; t < coarse->triangles + (size_t)3 * coarse->triangle_count; t += 3) {
        const gel_vec3 p[3] = {projected[t[0]], projected[t[1]], projected[t[2]]};
        if (!upper_only || triangle_normal(p[0], p[1], p[2]).y > 0)
            fill_triangle(map, p, id);
    }
}

/* The fraction of its neighbour that a texel takes, so that two sweeps each way spread it by `width` texels. */
static float feedback_for(float width)
{
    float variance = width * width / 4;
    return 2 * variance / (2 * variance + 1 + sqrtf(4 * variance + 1));
}

static inline float4 step_toward(float4 texel, float4 previous, float feedback)
{
    return previous * feedback + (texel * (1 - feedback) + DENORMAL_GUARD);
}

/* Down the columns if `step` is a row's length, and up them if it is minus that. */
static inline void sweep_columns(texel_grid grid, float4 *texels, const float4 *feedbacks, float feedback, int step)
{
    int start = step > 0 ? 0 : (grid.rows - 1) * grid.columns;
    for (int row = 1; row < grid.rows; row++)
        for (int i = start + row * step, end = i + grid.columns; i < end; i++)
            texels[i] = step_toward(texels[i], texels[i - step], feedbacks ? feedbacks[i][0] : feedback);
}

/* Takes two rows at a time, so that one need not wait for its last texel. A last row on its own is paired with itself.
 */
static inline void sweep_rows(texel_grid grid, float4 *texels, const float4 *feedbacks, float feedback, int step)
{
    for (int row = 0; row < grid.rows; row += 2) {
        int i = row * grid.columns + (step > 0 ? 0 : grid.columns - 1), j = row + 1 < grid.rows ? i + grid.columns : i;
        float4 upper = texels[i], lower = texels[j];
        for (int column = 1; column < grid.columns; column++) {
            i += step;
            j += step;
            upper = step_toward(texels[i], upper, feedbacks ? feedbacks[i][0] : feedback);
            lower = step_toward(texels[j], lower, feedbacks ? feedbacks[j][0] : feedback);
            texels[i] = upper;
            texels[j] = lower;
        }
    }
}

void texel_grid_blur(texel_grid grid, float4 *texels, float width, float4 *extra)
{
    for (int i = 0; extra && i < grid.columns * grid.rows; i++)
        extra[i][0] = feedback_for(width + extra[i][0]);
    float feedback = feedback_for(width);
    for (int pass = 0; pass < 4; pass++) {
        int sign = pass == 0 || pass == 3 ? 1 : -1;
        /* With a constant NULL, the test for it is compiled out of the inner loops. */
        if (extra) {
            sweep_columns(grid, texels, extra, feedback, sign * grid.columns);
            sweep_rows(grid, texels, extra, feedback, sign);
        } else {
            sweep_columns(grid, texels, NULL, feedback, sign * grid.columns);
            sweep_rows(grid, texels, NULL, feedback, sign);
        }
    }
}
