#include "record/glb/morph_basis.h"

#include <stdlib.h>
#include <string.h>

#include "base/vector.h"
#include "record/glb/components.h"
#include "record/glb/pose.h"

/* Of the tolerance, what the components aim for. The rest is for rounding, and for vertices outside their sample. */
#define AIM 0.9f

/* A target's points and normals share its weight. So that fewer normals overflow their bytes, points may use only this
 * part of theirs, or less while the weight stays under FINE_WEIGHT, where rounding is slight. */
#define POINT_RANGE 0.5f
#define FINE_WEIGHT 0.3f

/* Radians, as a root mean square over a target's normals, across the range of its weight. A turn under the first is
 * left out. Under the second so few normals overflow their bytes that they are clipped, to keep that range within 1. */
#define MIN_TURN 0.04
#define MAX_CLIPPED_TURN 0.3

/* Of the Gram matrix's diagonal. It keeps weights small where targets are nearly dependent. */
#define RIDGE 1e-5

float morph_reach(const dense *matrix, size_t target)
{
    const gel_vec3 *row = dense_row(matrix, target);
    gel_vec3 reach = vec_all(0);
    for (size_t v = 0; v < matrix->vectors; v++)
        reach = vec_max(reach, vec_abs(row[v]));
    return vec_peak(reach);
}

static double *factor_row(const morph_basis *self, size_t row)
{
    return self->factor + row * (row + 1) / 2;
}

/* Solves with the first `count` rows of the factor, in place. */
static void substitute_forward(const morph_basis *self, double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const double *row = factor_row(self, i);
        double sum = values[i];
        for (size_t j = 0; j < i; j++)
            sum -= row[j] * values[j];
        values[i] = sum / row[i];
    }
}

static void substitute_back(const morph_basis *self, double *values, size_t count)
{
    for (size_t i = count; i-- > 0;) {
        const double *row = factor_row(self, i);
        values[i] /= row[i];
        for (size_t j = 0; j < i; j++)
            values[j] -= row[j] * values[i];
    }
}

static bool extend_factor(morph_basis *self)
{
    size_t count = self->points.rows, first = self->factored;
    double *factor = reallocarray(self->factor, count * (count + 1) / 2, sizeof *factor);
    self->factor = factor ? factor : self->factor;
    double *dots = factor ? calloc((count - first) * count + 1, sizeof *dots) : NULL;
    if (!dots)
        return false;
    dense_dots(dense_slice(&self->points, first, count - first), self->points, dots);
    for (size_t i = first; i < count; i++) {
        double *row = memcpy(factor_row(self, i), dots + (i - first) * count, (i + 1) * sizeof *row);
        substitute_forward(self, row, i);
        double squared = row[i];
        for (size_t j = 0; j < i; j++)
            squared -= row[j] * row[j];
        row[i] = sqrt(fmax(squared, 0) + RIDGE * row[i] + FLT_MIN);
    }
    self->factored = count;
    free(dots);
    return true;
}

/* The frames being fitted. */
typedef struct batch {
    dense points, normals; /* what is left of them */
    float *weights;        /* a row for each target */
} batch;

/* Takes the targets from `first` on, at their weights, out of the frames. */
static bool subtract_targets(const morph_basis *self, const batch *batch, size_t first)
{
    size_t count = self->points.rows - first;
    float *factors = calloc(batch->points.rows * count + 1, sizeof *factors);
    if (!factors)
        return false;
    for (size_t f = 0; f < batch->points.rows; f++)
        for (size_t k = 0; k < count; k++)
            factors[f * count + k] = -batch->weights[(first + k) * batch->points.rows + f];
    dense_add_product(batch->points, factors, dense_slice(&self->points, first, count));
    dense_add_product(batch->normals, factors, dense_slice(&self->normals, first, count));
    free(factors);
    return true;
}

/* By least squares. */
static bool fit_old_targets(morph_basis *self, const batch *batch)
{
    size_t count = self->points.rows;
    double *dots = extend_factor(self) ? calloc(batch->points.rows * count, sizeof *dots) : NULL;
    if (!dots)
        return false;
    dense_dots(batch->points, self->points, dots);
    for (size_t f = 0; f < batch->points.rows; f++) {
        substitute_forward(self, dots + f * count, count);
        substitute_back(self, dots + f * count, count);
        for (size_t k = 0; k < count; k++)
            batch->weights[k * batch->points.rows + f] = (float)dots[f * count + k];
    }
    free(dots);
    return subtract_targets(self, batch, 0);
}

static void scale_row(const dense *matrix, size_t target, float factor, bool to_bytes)
{
    float *row = (float *)dense_row(matrix, target);
    for (size_t i = 0; i < 3 * matrix->vectors; i++)
        row[i] = to_bytes ? rintf(clamp(row[i] * factor, -1, 1) * GLB_BYTE_UNIT) / GLB_BYTE_UNIT : row[i] * factor;
}

/* Scales a new target to suit bytes, rounds it, and returns the weight that undoes the scaling. */
static float round_target(const morph_basis *self, size_t target)
{
    dense normals = dense_slice(&self->normals, target, 1);
    double squares;
    dense_dots(normals, normals, &squares);
    double turn = sqrt(squares / fmax((double)normals.vectors, 1));
    float reach = morph_reach(&self->points, target), normal_reach = morph_reach(&self->normals, target);
    float weight = reach <= 1 ? clamp(normal_reach, max_f(reach, FLT_MIN), clamp(reach / POINT_RANGE, FINE_WEIGHT, 1))
                   : turn > MAX_CLIPPED_TURN ? max_f(normal_reach, 1)
                                             : 1;
    scale_row(&self->points, target, 1 / weight, reach <= weight);
    scale_row(&self->normals, target, turn > MIN_TURN ? 1 / weight : 0, true);
    return weight;
}

static bool add_targets(morph_basis *self, batch *batch, const components *found)
{
    size_t first = self->points.rows, frames = batch->points.rows;
    float *weights = reallocarray(batch->weights, (first + found->count) * frames, sizeof *weights);
    batch->weights = weights ? weights : batch->weights;
    if (!weights || !dense_grow(&self->normals, found->count) || !dense_grow(&self->points, found->count))
        return false;
    dense_add_product(dense_slice(&self->points, first, found->count), found->analysis, batch->points);
    dense_add_product(dense_slice(&self->normals, first, found->count), found->analysis, batch->normals);
    for (size_t k = 0; k < found->count; k++) {
        float weight = round_target(self, first + k);
        for (size_t f = 0; f < frames; f++)
            batch->weights[(first + k) * frames + f] = weight * found->synthesis[k * frames + f];
    }
    return subtract_targets(self, batch, first);
}

/* Every point is checked against the rounded targets, so the error is that of the file. */
static bool fit_new_targets(morph_basis *self, batch *batch, float tolerance)
{
    bool healthy = true, added = true;
    while (healthy && added && dense_peaks(batch->points, NULL, NULL) > tolerance * tolerance) {
        components found;
        healthy = components_find(&found, batch->points, AIM * tolerance);
        added = found.count > 0; /* there are none in numbers that overflow */
        healthy = healthy && (!added || add_targets(self, batch, &found));
        components_free(&found);
    }
    return healthy;
}

float *morph_basis_fit(morph_basis *self, dense points, dense normals, float tolerance)
{
    batch batch = {points, normals, calloc(self->points.rows * points.rows + 1, sizeof(float))};
    if (batch.weights && (self->points.rows == 0 || fit_old_targets(self, &batch)) &&
        fit_new_targets(self, &batch, tolerance))
        return batch.weights;
    free(batch.weights);
    return NULL;
}

void morph_basis_free(morph_basis *self)
{
    free(self->points.values);
    free(self->normals.values);
    free(self->factor);
}
