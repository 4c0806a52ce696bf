#include "record/glb/dense.h"

#include <stdlib.h>

#include "base/quad.h"
#include "base/vector.h"

#define CHUNK_QUADS (DENSE_CHUNK / 4)

/* Floats of each row that dense_dots takes at a time: few enough to stay in the cache, and to sum well as floats. */
#define DOT_SPAN ((size_t)8 * DENSE_CHUNK)

bool dense_grow(dense *matrix, size_t count)
{
    if (count == 0)
        return true;
    size_t row_size = dense_stride(matrix) * sizeof(float);
    float *values = reallocarray(matrix->values, matrix->rows + count, row_size);
    if (!values)
        return false;
    matrix->values = values;
    memset(dense_row(matrix, matrix->rows), 0, count * row_size);
    matrix->rows += count;
    return true;
}

/* A chunk of every row of `from` stays in the cache, and that of one row of `to` in registers. */
void dense_add_product(dense to, const float *factors, dense from)
{
    size_t stride = dense_stride(&to);
    for (size_t start = 0; from.rows > 0 && start < stride; start += DENSE_CHUNK) {
        for (size_t i = 0; i < to.rows; i++) {
            quad sums[CHUNK_QUADS];
            memcpy(sums, to.values + i * stride + start, sizeof sums);
            for (size_t j = 0; j < from.rows; j++) {
                float factor = factors[i * from.rows + j];
#pragma GCC unroll 8
                for (size_t q = 0; q < CHUNK_QUADS; q++)
                    sums[q] += factor * quad_load(from.values + j * stride + start + 4 * q);
            }
            memcpy(to.values + i * stride + start, sums, sizeof sums);
        }
    }
}

static float dot(const float *a, const float *b, size_t count)
{
    quad sums[4] = {0};
    for (size_t at = 0; at < count; at += 16) {
#pragma GCC unroll 4
        for (size_t q = 0; q < 4; q++)
            sums[q] += quad_load(a + at + 4 * q) * quad_load(b + at + 4 * q);
    }
    return quad_sum4((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

void dense_dots(dense a, dense b, double *dots)
{
    size_t stride = dense_stride(&a);
    bool symmetric = a.values == b.values && a.rows == b.rows;
    memset(dots, 0, a.rows * b.rows * sizeof *dots);
    for (size_t start = 0; start < stride; start += DOT_SPAN) {
        size_t count = stride - start < DOT_SPAN ? stride - start : DOT_SPAN;
        for (size_t i = 0; i < a.rows; i++)
            for (size_t j = symmetric ? i : 0; j < b.rows; j++)
                dots[i * b.rows + j] += dot(a.values + i * stride + start, b.values + j * stride + start, count);
    }
    for (size_t i = 0; symmetric && i < a.rows; i++)
        for (size_t j = 0; j < i; j++)
            dots[i * b.rows + j] = dots[j * b.rows + i];
}

float dense_peaks(dense matrix, float *row_peaks, float *column_peaks)
{
    float peak = 0;
    if (column_peaks)
        memset(column_peaks, 0, matrix.vectors * sizeof *column_peaks);
    for (size_t i = 0; i < matrix.rows; i++) {
        const gel_vec3 *row = dense_row(&matrix, i);
        float row_peak = 0;
        for (size_t v = 0; v < matrix.vectors; v++) {
            float squared = vec_dot(row[v], row[v]);
            row_peak = max_f(squared, row_peak);
            if (column_peaks)
                column_peaks[v] = max_f(squared, column_peaks[v]);
        }
        if (row_peaks)
            row_peaks[i] = row_peak;
        peak = max_f(row_peak, peak);
    }
    return peak;
}
