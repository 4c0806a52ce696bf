#include "mesh/remesh/outline.h"

#include "base/vector.h"

#include <stdlib.h>

enum {
    MARGIN = 16,
    COLOR_EDGE = 48, /* levels, between neighbouring pixels */
    SMOOTHING_ROUNDS = 2
};

#define FAR 1e18f
#define COLOR_INSET 1.5f

static const uint8_t *drawn_pixel(const gel_drawing *drawing, size_t column, size_t row)
{
    return &drawing->pixels[4 * (row * drawing->width + column)];
}

/* Returns the least alpha of a pixel that is in a shape. */
static uint8_t find_bounds(geli_job *job, geli_outline *outline)
{
    const gel_drawing *drawing = outline->drawing;
    uint8_t peak = 0;
    for (size_t i = 0; i < (size_t)drawing->width * drawing->height; i++)
        peak = drawing->pixels[4 * i + 3] > peak ? drawing->pixels[4 * i + 3] : peak;
    if (peak == 0)
        geli_job_fail(job, GEL_ERROR_FORMAT, geli_whole_file(job), "the drawing is blank: nothing in it shows");
    uint32_t right = 0, top = drawing->height;
    outline->left = drawing->width;
    for (uint32_t row = 0; row < drawing->height; row++) {
        for (uint32_t column = 0; column < drawing->width; column++) {
            if (drawn_pixel(drawing, column, row)[3] <= peak / 2)
                continue;
            outline->left = column < outline->left ? column : outline->left;
            right = column > right ? column : right;
            top = row < top ? row : top;
            outline->bottom = row;
        }
    }
    outline->width = right + 1 - outline->left;
    outline->height = outline->bottom + 1 - top;
    return (uint8_t)(peak / 2 + 1);
}

/* Clear beyond the shapes' bounds. */
static const uint8_t *pixel_at(const geli_outline *outline, int64_t x, int64_t y)
{
    static const uint8_t clear[4] = {0, 0, 0, 0};
    if (x < 0 || y < 0 || x >= outline->width || y >= outline->height)
        return clear;
    return drawn_pixel(outline->drawing, outline->left + (size_t)x, outline->bottom - (size_t)y);
}

static bool differ(const uint8_t *a, const uint8_t *b)
{
    return a[3] == 255 && b[3] == 255 && abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]) > COLOR_EDGE;
}

/* By the corners of the shapes in each block of 2 x 2 pixels (Gray, 1971). */
static void measure(geli_outline *outline, uint8_t threshold)
{
    int64_t corners = 0, area = 0, sides = 0;
    for (int64_t y = -1; y < outline->height; y++) {
        for (int64_t x = -1; x < outline->width; x++) {
            const uint8_t *block[4] = {pixel_at(outline, x, y), pixel_at(outline, x + 1, y),
                                       pixel_at(outline, x, y + 1), pixel_at(outline, x + 1, y + 1)};
            bool in[4];
            for (int k = 0; k < 4; k++)
                in[k] = block[k][3] >= threshold;
            int count = in[0] + in[1] + in[2] + in[3];
            corners += count == 1 ? 1 : count == 3 ? -1 : count == 2 && in[0] == in[3] ? -2 : 0;
            area += in[0];
            sides += (in[0] != in[1]) + (in[0] != in[2]);
            outline->has_color_edges |= differ(block[0], block[3]);
        }
    }
    outline->euler = (int32_t)(corners / 4);
    outline->area = (float)area;
    outline->perimeter = (float)sides;
}

typedef struct envelope {
    uint32_t *apexes;
    double *starts, *heights;
} envelope;

/* The lower envelope of parabolas: Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions" (2012). */
static void transform_line(const envelope *hull, float *values, size_t stride, uint32_t length)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < length; i++) {
        double height = values[i * stride], start = -FAR;
        if (height >= FAR)
            continue;
        for (; count > 0; count--) {
            double apex = hull->apexes[count - 1];
            start = (height + (double)i * i - hull->heights[count - 1] - apex * apex) / (2 * (i - apex));
            if (start > hull->starts[count - 1])
                break;
            start = -FAR;
        }
        hull->apexes[count] = i;
        hull->heights[count] = height;
        hull->starts[count++] = start;
    }
    for (uint32_t i = 0, k = 0; count > 0 && i < length; i++) {
        while (k + 1 < count && hull->starts[k + 1] < i)
            k++;
        double offset = (double)i - hull->apexes[k];
        values[i * stride] = (float)(offset * offset + hull->heights[k]);
    }
}

/* The squared distance from each pixel to the nearest that is inside, or to the nearest that is not. */
static float *find_squared_distances(geli_job *job, const geli_outline *outline, uint8_t threshold, bool to_inside)
{
    uint32_t width = outline->width + 2 * MARGIN, height = outline->height + 2 * MARGIN;
    float *values = geli_scratch(job, (size_t)width * height, sizeof *values);
    for (int64_t y = 0; y < height; y++)
        for (int64_t x = 0; x < width; x++)
            values[y * width + x] = (pixel_at(outline, x - MARGIN, y - MARGIN)[3] >= threshold) == to_inside ? 0 : FAR;
    size_t longest = width > height ? width : height;
    envelope hull = {geli_scratch(job, longest, sizeof(uint32_t)), geli_scratch(job, longest, sizeof(double)),
                     geli_scratch(job, longest, sizeof(double))};
    for (size_t x = 0; x < width; x++)
        transform_line(&hull, values + x, width, height);
    for (size_t y = 0; y < height; y++)
        transform_line(&hull, values + y * width, 1, width);
    return values;
}

/* Takes the pixels' steps out of the outline. */
static void smooth(float *values, size_t count, size_t stride, float *scratch)
{
    for (size_t i = stride; i + stride < count; i++)
        scratch[i] = (values[i - stride] + 2 * values[i] + values[i + stride]) / 4;
    for (size_t i = stride; i + stride < count; i++)
        values[i] = scratch[i];
}

geli_outline geli_trace_outline(geli_job *job, const gel_drawing *drawing)
{
    geli_outline outline = {.drawing = drawing};
    uint8_t threshold = find_bounds(job, &outline);
    measure(&outline, threshold);
    size_t width = outline.width + 2 * MARGIN, count = width * (outline.height + 2 * MARGIN);
    float *outside = find_squared_distances(job, &outline, threshold, true);
    float *inside = find_squared_distances(job, &outline, threshold, false);
    for (size_t i = 0; i < count; i++)
        outside[i] = outside[i] > 0 ? sqrtf(outside[i]) - 0.5f : 0.5f - sqrtf(inside[i]);
    for (uint32_t round = 0; round < SMOOTHING_ROUNDS; round++) {
        smooth(outside, count, 1, inside);
        smooth(outside, count, width, inside);
    }
    geli_scratch_free(job, inside);
    outline.distances = outside;
    return outline;
}

float geli_outline_distance(const geli_outline *outline, float x, float y)
{
    size_t width = outline->width + 2 * MARGIN;
    float column = clamp(x + (float)MARGIN - 0.5f, 0, (float)width - 2);
    float row = clamp(y + (float)MARGIN - 0.5f, 0, (float)(outline->height + 2 * MARGIN - 2));
    const float *at = &outline->distances[(size_t)row * width + (size_t)column];
    float across = column - floorf(column), up = row - floorf(row);
    return (at[0] + (at[1] - at[0]) * across) * (1 - up) + (at[width] + (at[width + 1] - at[width]) * across) * up;
}

geli_color geli_outline_color(const geli_outline *outline, float x, float y, float side)
{
    for (int steps = (int)ceilf(geli_outline_distance(outline, x, y) + COLOR_INSET); steps > 0; steps--) {
        gel_vec3 outward =
            vec_unit(vec(geli_outline_distance(outline, x + 1, y) - geli_outline_distance(outline, x - 1, y),
                         geli_outline_distance(outline, x, y + 1) - geli_outline_distance(outline, x, y - 1), 0));
        x -= outward.x;
        y -= outward.y;
    }
    int64_t reach = (int64_t)ceilf(side / 2);
    gel_vec3 sum = vec_all(0);
    float weights = FLT_MIN;
    for (int64_t row = (int64_t)y - reach; row <= (int64_t)y + reach; row++) {
        for (int64_t column = (int64_t)x - reach; column <= (int64_t)x + reach; column++) {
            const uint8_t *pixel = pixel_at(outline, column, row);
            sum = vec_add_scaled(sum, vec(pixel[0], pixel[1], pixel[2]), pixel[3]);
            weights += 255.0f * (float)pixel[3];
        }
    }
    return (geli_color){{sum.x / weights, sum.y / weights, sum.z / weights, 1}};
}
