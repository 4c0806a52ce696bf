/* Finds the constraints that repeat along a run of particles. */
#ifndef GELATIN_PHYSICS_BATCH_BUNDLES_H
#define GELATIN_PHYSICS_BATCH_BUNDLES_H

#include "physics/batch/records.h"

/* Finds the bundles: see batches.h. `leaders` gets, for each record, the first record of its bundle or GEL_NONE.
 * `scratch` holds a number for each record and each particle. */
void geli_find_bundles(const geli_records *records, uint32_t *leaders, uint32_t *scratch);

#endif
