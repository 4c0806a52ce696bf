/* Dense matrices of floats, whose long rows are poses or morph targets. Sums are taken in a fixed order. */
#ifndef GELATIN_RECORD_GLB_DENSE_H
#define GELATIN_RECORD_GLB_DENSE_H

#include <gelatin/base.h>

/* Rows are padded with zeros to a multiple of this many floats. */
#define DENSE_CHUNK 32

typedef struct dense {
    float *values;
    size_t rows, vectors; /* a row holds this many gel_vec3 */
} dense;

static inline size_t dense_stride(const dense *matrix)
{
    return (3 * matrix->vectors / DENSE_CHUNK + 1) * DENSE_CHUNK;
}

static inline gel_vec3 *dense_row(const dense *matrix, size_t row)
{
    return (gel_vec3 *)(matrix->values + row * dense_stride(matrix));
}

/* A view of some of its rows. */
static inline dense dense_slice(const dense *matrix, size_t first, size_t count)
{
    return (dense){(float *)dense_row(matrix, first), count, matrix->vectors};
}

/* Adds rows of zeros, which may move the others. False if memory runs out. */
bool dense_grow(dense *matrix, size_t count);

/* Adds factors[i * from.rows + j] times row j of `from` to row i of `to`, for all i and j. */
void dense_add_product(dense to, const float *factors, dense from);

/* Sets dots[i * b.rows + j] to row i of `a` times row j of `b`. */
void dense_dots(dense a, dense b, double *dots);

/* The greatest squared length of a vector in each row and in each column; either may be NULL. Returns the greatest of
 * all. */
float dense_peaks(dense matrix, float *row_peaks, float *column_peaks);

#endif
