/* Morph targets that many frames share. Frames are fitted a batch at a time: first with the targets that there are,
 * then with new ones for whatever is left over. */
#ifndef GELATIN_RECORD_GLB_MORPH_BASIS_H
#define GELATIN_RECORD_GLB_MORPH_BASIS_H

#include "record/glb/dense.h"

/* Set each matrix's `vectors`, and zero the rest. A row is a target, and is rounded just as it will be stored: normals
 * always to bytes, and points too if they are all between -1 and 1. */
typedef struct morph_basis {
    dense points, normals;
    double *factor; /* Cholesky's, of the Gram matrix of the first `factored` rows of `points`; rows are packed */
    size_t factored;
} morph_basis;

/* Brings every point within `tolerance`. `points` and `normals` have a row for each frame, less the mesh's own, and are
 * used up. Returns a new block with a row for each target, old and new, of its weight in each frame; NULL if memory
 * runs out. */
float *morph_basis_fit(morph_basis *self, dense points, dense normals, float tolerance);
void morph_basis_free(morph_basis *self);

/* The greatest magnitude of any number in a target's row. */
float morph_reach(const dense *matrix, size_t target);

#endif
