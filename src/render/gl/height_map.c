#include "render/gl/height_map.h"

#include <string.h>

#include "base/vector.h"

/* Keeps a blur's long tails out of the denormal numbers, which are slow. */
#define TRACE 1e-12f

gel_box relief_shade_of(gel_box box, gel_vec3 light)
{
    gel_vec3 slide = vec(-light.x / light.y, 0, -light.z / light.y);
    gel_vec3 of_bottom = vec_scale(slide, box.low.y);
    gel_vec3 of_top = vec_scale(slide, box.high.y);
    box.low.y = box.high.y = 0;
    return (gel_box){vec_add(box.low, vec_min(of_bottom, of_top)), vec_add(box.high, vec_max(of_bottom, of_top))};
}

patch patch_over(gel_box area, int side)
{
    gel_vec3 extent = box_extent(area);
    float least = max_f(max_f(extent.x, extent.z), 1e-6f) / (float)(side - 2);
    float texel = exp2f(ceilf(4 * log2f(least)) / 4);
    return (patch){(int)clamp(extent.x / texel + 2, 2, (float)side), (int)clamp(extent.z / texel + 2, 2, (float)side),
                   floorf(area.low.x / texel) * texel, floorf(area.low.z / texel) * texel, texel};
}

void relief_start(relief *relief, patch patch, const gel_vec3 axes[3])
{
    relief->patch = patch;
    memcpy(relief->axes, axes, sizeof relief->axes);
    for (int i = 0; i < patch.columns * patch.rows; i++) {
        relief->top[i] = -FLT_MAX;
        relief->bottom[i] = FLT_MAX;
        relief->highest[i] = relief->lowest[i] = GEL_NONE;
    }
}

/* The first texel whose centre is at or past a place; this also tames NaN and huge values. */
static int first_from(float place, int count)
{
    float within = clamp(place - 0.5f, 0, (float)count);
    int whole = (int)within;
    return whole + ((float)whole < within);
}

/* From here on, a point's x and z count texels, and its y is still the height. */
static void fill_row(relief *relief, int row, gel_vec3 a, gel_vec3 b, uint32_t thing)
{
    int first = first_from(min_f(a.x, b.x), relief->patch.columns);
    int end = first_from(max_f(a.x, b.x), relief->patch.columns);
    if (first >= end)
        return;
    float slope = (b.y - a.y) / (b.x - a.x);
    for (int column = first; column < end; column++) {
        int i = row * relief->patch.columns + column;
        float height = a.y + slope * ((float)column + 0.5f - a.x);
        relief->highest[i] = height > relief->top[i] ? thing : relief->highest[i];
        relief->top[i] = max_f(relief->top[i], height);
        relief->lowest[i] = height < relief->bottom[i] ? thing : relief->lowest[i];
        relief->bottom[i] = min_f(relief->bottom[i], height);
    }
}

static gel_vec3 crossing(gel_vec3 from, gel_vec3 to, float z)
{
    return vec_mix(from, to, (z - from.z) / (to.z - from.z));
}

static void fill_triangle(relief *relief, const gel_vec3 p[3], uint32_t thing)
{
    int first = first_from(min_f(p[0].z, min_f(p[1].z, p[2].z)), relief->patch.rows);
    int end = first_from(max_f(p[0].z, max_f(p[1].z, p[2].z)), relief->patch.rows);
    for (int row = first; row < end; row++) {
        /* One corner lies alone on its side of the row, and the row crosses that corner's two edges. */
        float z = (float)row + 0.5f;
        bool past[3] = {p[0].z > z, p[1].z > z, p[2].z > z};
        int alone = past[1] == past[2] ? 0 : past[0] == past[2] ? 1 : 2;
        fill_row(relief, row, crossing(p[alone], p[(alone + 1) % 3], z), crossing(p[alone], p[(alone + 2) % 3], z),
                 thing);
    }
}

void relief_add(relief *relief, const proxy *proxy, uint32_t thing)
{
    patch patch = relief->patch;
    float scale = 1 / patch.texel;
    gel_vec3 *placed = proxy->scratch;
    for (uint32_t i = 0; i < proxy->particle_count; i++) {
        gel_vec3 p = proxy->positions[i];
        placed[i] = vec((vec_dot(p, relief->axes[0]) - patch.x) * scale, vec_dot(p, relief->axes[1]),
                        (vec_dot(p, relief->axes[2]) - patch.z) * scale);
    }
    for (const uint32_t *t = proxy->triangles; t < proxy->triangles + (size_t)3 * proxy->triangle_count; t += 3)
        fill_triangle(relief, (gel_vec3[]){placed[t[0]], placed[t[1]], placed[t[2]]}, thing);
}

/* The share of its neighbour that a texel takes, for two sweeps each way to spread it by `width` texels. */
static float carry_for(float width)
{
    float variance = width * width / 4;
    return 2 * variance / (2 * variance + 1 + sqrtf(4 * variance + 1));
}

/* Sweeps `count` lines side by side, so that no texel waits for the one before. */
static void sweep(quad *texels, const quad *carries, float carry, int length, int step, int count, int gap)
{
    int start = step > 0 ? 0 : (1 - length) * step;
    for (int along = 1; along < length; along++) {
        int i = start + along * step;
        for (int line = 0; line < count; line++, i += gap)
            texels[i] += (texels[i - step] - texels[i]) * (carries ? carries[i][0] : carry) + TRACE;
    }
}

void patch_blur(patch patch, quad *texels, float width, quad *extra)
{
    for (int i = 0; extra && i < patch.columns * patch.rows; i++)
        extra[i][0] = carry_for((width + extra[i][0]) / patch.texel);
    float carry = carry_for(width / patch.texel);
    for (int pass = 0; pass < 4; pass++) {
        int sign = pass == 0 || pass == 3 ? 1 : -1;
        sweep(texels, extra, carry, patch.rows, sign * patch.columns, patch.columns, 1);
        for (int row = 0; row < patch.rows; row += 4) {
            int first = row * patch.columns;
            sweep(texels + first, extra ? extra + first : NULL, carry, patch.columns, sign,
                  patch.rows - row < 4 ? patch.rows - row : 4, patch.columns);
        }
    }
}
