/* A sample is inside if most of six rays from it, along the axes, leave through the surface, as for a solid's core.
 * Sheets and rods that pass between the samples are then given thin ones. */
#include "mesh/remesh/occupancy.h"

#include <string.h>

enum {
    MIN_VOTES = 4
};

/* In spacings. Rays run this far off the samples, so that they miss the edges of a model that is made on a grid. */
static const double RAY_OFFSETS[2] = {0.000371, 0.000613};

/* Where the surface passes between a sample and the next along an axis. */
typedef struct crossing {
    uint32_t sample;
    float fraction;
    uint8_t axis;
    int8_t entering; /* 1 or -1 */
} crossing;

typedef GELI_LIST(crossing) crossing_list;

static double edge_side(const double a[3], const double b[3], double u, double v)
{
    return (a[1] - u) * (b[2] - v) - (a[2] - v) * (b[1] - u);
}

/* `corners` are in spacings: along the axis, and then across it. */
static void cross_ray(geli_job *job, const geli_grid *grid, double corners[3][3], uint32_t axis, const uint32_t ray[2],
                      crossing_list *crossings)
{
    double weights[3], sum = 0, depth = 0;
    for (uint32_t k = 0; k < 3; k++) {
        weights[k] =
            edge_side(corners[(k + 1) % 3], corners[(k + 2) % 3], ray[0] + RAY_OFFSETS[0], ray[1] + RAY_OFFSETS[1]);
        sum += weights[k];
        depth += weights[k] * corners[k][0];
    }
    if (sum == 0 || weights[0] * sum < 0 || weights[1] * sum < 0 || weights[2] * sum < 0)
        return;
    uint32_t at[3];
    at[axis] = (uint32_t)(depth / sum);
    at[(axis + 1) % 3] = ray[0];
    at[(axis + 2) % 3] = ray[1];
    GELI_PUSH(job, *crossings) = (crossing){(uint32_t)geli_grid_index(grid, at), (float)(depth / sum - at[axis]),
                                            (uint8_t)axis, (int8_t)(sum < 0 ? 1 : -1)};
}

static void cross_triangle(geli_job *job, const geli_grid *grid, const gel_vec3 points[3], uint32_t axis,
                           crossing_list *crossings)
{
    double corners[3][3], low[3] = {DBL_MAX, DBL_MAX, DBL_MAX}, high[3] = {0, 0, 0};
    for (uint32_t k = 0; k < 3; k++) {
        for (uint32_t i = 0; i < 3; i++) {
            corners[k][i] = vec_axis(vec_sub(points[k], grid->low), (axis + i) % 3) / (double)grid->spacing;
            low[i] = corners[k][i] < low[i] ? corners[k][i] : low[i];
            high[i] = corners[k][i] > high[i] ? corners[k][i] : high[i];
        }
    }
    for (uint32_t v = (uint32_t)ceil(low[2] - RAY_OFFSETS[1]); v <= high[2]; v++)
        for (uint32_t u = (uint32_t)ceil(low[1] - RAY_OFFSETS[0]); u <= high[1]; u++)
            cross_ray(job, grid, corners, axis, (uint32_t[]){u, v}, crossings);
}

static size_t stride_of(const geli_grid *grid, uint32_t axis)
{
    return geli_grid_index(grid, (uint32_t[]){axis == 0, axis == 1, axis == 2});
}

/* Adds to each sample's votes. `steps` holds the change in winding number from each sample to the next. */
static void vote_along(const geli_grid *grid, uint32_t axis, const int16_t *steps)
{
    size_t stride = stride_of(grid, axis), length = stride * grid->size[axis];
    size_t total = (size_t)grid->size[0] * grid->size[1] * grid->size[2];
    for (size_t block = 0; block < total; block += length) {
        for (size_t first = block; first < block + stride; first++) {
            int before = 0, all = 0;
            for (size_t i = first; i < first + length; i += stride)
                all += steps[i];
            for (size_t i = first; i < first + length; before += steps[i], i += stride)
                grid->samples[i] = (uint8_t)(grid->samples[i] + (before > 0) + (before - all > 0));
        }
    }
}

static bool is_near_the_inside(const geli_grid *grid, gel_vec3 point)
{
    gel_vec3 at = vec_scale(vec_sub(point, grid->low), 1 / grid->spacing);
    bool found = false;
    for (uint32_t k = 0; k < 8; k++) {
        const uint32_t corner[3] = {(uint32_t)at.x + (k & 1), (uint32_t)at.y + (k >> 1 & 1), (uint32_t)at.z + (k >> 2)};
        found |= grid->samples[geli_grid_index(grid, corner)] == SAMPLE_INSIDE;
    }
    return found;
}

static void mark_sheets(const geli_grid *grid, const crossing_list *crossings)
{
    for (const crossing *each = crossings->items; each && each < crossings->items + crossings->count; each++) {
        size_t stride = stride_of(grid, each->axis);
        if (grid->samples[each->sample] == SAMPLE_INSIDE || grid->samples[each->sample + stride] == SAMPLE_INSIDE)
            continue;
        uint32_t at[3];
        for (uint32_t axis = 0; axis < 3; axis++)
            at[axis] = (uint32_t)(each->sample / stride_of(grid, axis) % grid->size[axis]);
        at[each->axis] += each->fraction > 0.5f;
        geli_mark_thin(grid, geli_grid_point(grid, at));
    }
}

static void mark_rods(const gel_mesh *mesh, const geli_grid *grid)
{
    for (size_t e = 0; e < mesh->edge_count; e++) {
        gel_vec3 from = mesh->positions[mesh->edges[2 * e]], to = mesh->positions[mesh->edges[2 * e + 1]];
        uint32_t steps = 1 + (uint32_t)(2 * vec_distance(from, to) / grid->spacing);
        for (uint32_t i = 0; i <= steps; i++) {
            gel_vec3 point = vec_mix(from, to, (float)i / (float)steps);
            if (!is_near_the_inside(grid, point))
                geli_mark_thin(grid, point);
        }
    }
}

void geli_find_occupancy(geli_job *job, const gel_mesh *mesh, const geli_grid *grid)
{
    size_t total = (size_t)grid->size[0] * grid->size[1] * grid->size[2];
    int16_t *steps = geli_scratch(job, total, sizeof *steps);
    crossing_list crossings = {0};
    for (uint32_t axis = 0, next = 0; axis < 3; axis++) {
        for (size_t t = 0; t < mesh->triangle_count; t++) {
            const uint32_t *at = &mesh->triangle_particles[3 * t];
            cross_triangle(job, grid,
                           (gel_vec3[]){mesh->positions[at[0]], mesh->positions[at[1]], mesh->positions[at[2]]}, axis,
                           &crossings);
        }
        memset(steps, 0, total * sizeof *steps);
        for (; next < crossings.count; next++) {
            crossing each = crossings.items[next];
            steps[each.sample] = (int16_t)(steps[each.sample] + each.entering);
        }
        vote_along(grid, axis, steps);
    }
    for (size_t i = 0; i < total; i++)
        grid->samples[i] = grid->samples[i] >= MIN_VOTES ? SAMPLE_INSIDE : SAMPLE_OUTSIDE;
    mark_sheets(grid, &crossings);
    mark_rods(mesh, grid);
    geli_scratch_free(job, steps);
    geli_scratch_free(job, crossings.items);
}
