#include "render/optics/medium.h"

#include "base/matrix.h"
#include "render/optics/volume_grid.h"

/* In sizes of the body. */
#define LENS_SPACING (1.0f / 32)
#define LENS_STEP (1.0f / 24)
#define COMPRESSION_STEP (1.0f / 4)

/* A body whose density is this near to that at rest bends no ray by as much as a pixel. */
#define MIN_COMPRESSION 5e-4f

/* A crushed or torn cell counts as no more than this. */
#define MAX_DENSITY_RATIO 2.0f

static float compression_of(const gel_material_point *point)
{
    return 1 / clamp(point->volume_ratio, 1 / MAX_DENSITY_RATIO, MAX_DENSITY_RATIO) - 1;
}

static bool is_compressed(const scene_body *body)
{
    for (uint32_t i = 0; i < body->point_count; i++)
        if (fabsf(compression_of(&body->points[i])) > MIN_COMPRESSION)
            return true;
    return false;
}

/* The affine map from the scene to rest positions that fits a body best. Smoothing only what it leaves over keeps the
 * lens true out to the surface, where smoothing the positions themselves would shrink it. */
typedef struct rest_fit {
    gel_vec3 centre, rest_centre;
    gel_matrix axes;
    gel_vec3 long_axis; /* at rest */
} rest_fit;

static gel_vec3 fitted_rest(const rest_fit *fit, gel_vec3 point)
{
    return vec_add(fit->rest_centre, matrix_apply(fit->axes, vec_sub(point, fit->centre)));
}

static gel_vec3 longest_axis(gel_box bounds)
{
    gel_vec3 extent = box_extent(bounds);
    float least = 0.99f * vec_peak(extent);
    return extent.x >= least ? vec(1, 0, 0) : extent.y >= least ? vec(0, 1, 0) : vec(0, 0, 1);
}

/* A shell has no material points, so its lens fills its bounds. */
static rest_fit fit_bounds(gel_box bounds)
{
    float scale = 1 / max_f(box_longest(bounds), FLT_MIN);
    return (rest_fit){box_centre(bounds), vec_all(0), symmetric_columns(symmetric_diagonal(scale)),
                      longest_axis(bounds)};
}

static rest_fit fit_points(const scene_body *body, float size)
{
    const gel_material_point *first = body->points, *end = first + body->point_count;
    float share = 1 / (float)body->point_count;
    rest_fit fit = {0};
    gel_box rest_bounds = box_empty();
    for (const gel_material_point *point = first; point < end; point++) {
        fit.centre = vec_add_scaled(fit.centre, vec_sub(point->position, first->position), share);
        fit.rest_centre = vec_add_scaled(fit.rest_centre, point->rest, share);
        rest_bounds = box_with(rest_bounds, point->rest);
    }
    fit.centre = vec_add(fit.centre, first->position);
    gel_symmetric spread = symmetric_diagonal(1e-7f); /* so that a flat body has an inverse */
    gel_matrix moments = {0};
    for (const gel_material_point *point = first; point < end; point++) {
        gel_vec3 now = vec_scale(vec_sub(point->position, fit.centre), 1 / size);
        gel_vec3 rest = vec_scale(vec_sub(point->rest, fit.rest_centre), share / size);
        spread = symmetric_add_scaled(spread, symmetric_outer(now, now), share);
        moments = (gel_matrix){vec_add_scaled(moments.x, rest, now.x), vec_add_scaled(moments.y, rest, now.y),
                               vec_add_scaled(moments.z, rest, now.z)};
    }
    gel_matrix inverse = symmetric_columns(symmetric_inverse(spread));
    fit.axes = (gel_matrix){matrix_apply(moments, inverse.x), matrix_apply(moments, inverse.y),
                            matrix_apply(moments, inverse.z)};
    fit.long_axis = longest_axis(rest_bounds);
    return fit;
}

/* n² at rest. Both profiles reach 1 at half the body's size, and run on below it; see gel_sample_index_grid. */
static float lens_square(const refraction *refraction, gel_vec3 rest, gel_vec3 long_axis)
{
    float square = refraction->index * refraction->index, along = vec_dot(rest, long_axis);
    if (refraction->lens == LENS_LUNEBURG)
        return 2 - 4 * vec_dot(rest, rest);
    return refraction->lens == LENS_ROD ? square - (square - 1) * 4 * (vec_dot(rest, rest) - along * along) : square;
}

/* Gladstone and Dale's rule: n - 1 goes as the density. */
static float compressed_square(float square, float compression)
{
    if (square < 1)
        return square + (square - 1) * compression;
    float index = 1 + (sqrtf(square) - 1) * (1 + compression);
    return index * index;
}

/* Sets x, y and z of each node to half the gradient of its w, by central differences. */
static void differentiate(volume_grid *grid)
{
    const uint32_t *counts = grid->counts;
    size_t row = counts[0], layer = row * counts[1];
    float scale = 1 / (4 * grid->spacing);
    for (size_t z = 1; z + 1 < counts[2]; z++) {
        for (size_t y = 1; y + 1 < counts[1]; y++) {
            gel_vec4 *node = &grid->nodes[z * layer + y * row + 1];
            for (size_t x = 1; x + 1 < counts[0]; x++, node++) {
                node->x = (node[1].w - (node - 1)->w) * scale;
                node->y = (node[row].w - (node - row)->w) * scale;
                node->z = (node[layer].w - (node - layer)->w) * scale;
            }
        }
    }
}

static void smooth(volume_grid *grid, float deviation)
{
    volume_grid_blur(grid, deviation);
    volume_grid_normalise(grid);
}

medium medium_make(geli_arena *arena, const drawable *drawable)
{
    const refraction *refraction = &drawable->refraction;
    const scene_body *body = drawable->body;
    bool graded = refraction->lens != LENS_NONE;
    medium made = {.square = refraction->index * refraction->index, .dispersion = refraction->dispersion};
    if (!graded && !is_compressed(body))
        return made;

    float apart = material_point_spacing(body) * drawable->size;
    volume_grid grid = volume_grid_make(arena, drawable->bounds, graded ? LENS_SPACING * drawable->size : apart);
    volume_grid residuals = graded ? volume_grid_make(arena, drawable->bounds, grid.spacing) : grid;
    if (!grid.nodes || !residuals.nodes)
        return made;
    rest_fit fit = graded && body->point_count ? fit_points(body, drawable->size) : fit_bounds(drawable->bounds);
    for (const gel_material_point *point = body->points; point && point < body->points + body->point_count; point++) {
        gel_vec3 residual = vec_sub(point->rest, fitted_rest(&fit, point->position));
        volume_grid_splat(&grid, point->position, (quad){compression_of(point), 0, 0, 1} * point->volume);
        if (graded)
            volume_grid_splat(&residuals, point->position,
                              (quad){residual.x, residual.y, residual.z, 1} * point->volume);
    }
    smooth(&grid, 1.2f * apart);
    if (graded)
        smooth(&residuals, 1.2f * apart);
    for (size_t i = 0, size = volume_grid_size(&grid); i < size; i++) {
        gel_vec3 rest = graded ? vec_add(fitted_rest(&fit, volume_grid_node(&grid, i)), vec_narrow(residuals.nodes[i]))
                               : vec_all(0);
        grid.nodes[i] =
            (gel_vec4){.w = compressed_square(lens_square(refraction, rest, fit.long_axis), grid.nodes[i].x)};
    }
    differentiate(&grid);
    made.grid = (gel_index_grid){
        grid.origin, grid.spacing, {grid.counts[0], grid.counts[1], grid.counts[2]}, (gel_index_sample *)grid.nodes};
    made.graded = graded;
    made.step = (graded ? LENS_STEP : COMPRESSION_STEP) * max_f(drawable->size, box_longest(drawable->bounds) / 2);
    return made;
}

gel_index_sample medium_sample(const void *tuned, gel_vec3 point)
{
    const tuned_medium *own = tuned;
    const medium *medium = own->medium;
    gel_index_sample sample =
        medium->grid.nodes ? gel_sample_index_grid(&medium->grid, point) : (gel_index_sample){.square = medium->square};
    float factor = 1 + medium->dispersion * own->shift;
    return (gel_index_sample){vec_scale(sample.acceleration, factor), 1 + (sample.square - 1) * factor};
}
