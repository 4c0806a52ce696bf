/* Finds a few curves over time whose multiples add up to every vertex's motion.
 *
 * They are principal components, by the method of snapshots (Sirovich 1987). Those make the mean error least, but here
 * the worst counts. So the search is repeated with more weight on the frames and vertices that fitted worst, as in
 * Lawson's algorithm. */
#ifndef GELATIN_RECORD_GLB_COMPONENTS_H
#define GELATIN_RECORD_GLB_COMPONENTS_H

#include "record/glb/dense.h"

/* Component k's shape is the sum of the frames f, each times analysis[k * frames + f]. Frame f is close to the sum of
 * the shapes, each times synthesis[k * frames + f]. A component's synthesis values, with 0, span a range of 1. */
typedef struct components {
    size_t count;
    float *analysis, *synthesis;
} components;

/* `motion` has a row for each frame. Only a sample of its vertices, with the one that moves most, is sure to come
 * within `tolerance`. False if memory runs out; free it either way. */
bool components_find(components *found, dense motion, float tolerance);
void components_free(components *found);

#endif
