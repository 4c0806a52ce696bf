/* Fits a rotation to the covariance of two poses. */
#ifndef GELATIN_UTIL_NEAREST_ROTATION_H
#define GELATIN_UTIL_NEAREST_ROTATION_H

#include "base/matrix.h"
#include "base/rotation.h"

/* The rotation nearest to a matrix, after Müller et al. (2016). About an axis that the matrix leaves open, as for a
 * rope, it stays as `rotation` has it. */
gel_quat nearest_rotation(gel_matrix m, gel_quat rotation);

#endif
