/* Mass scaling round a shell's pins. One sweep makes an edge no stiffer than its particles' mass over the squared
 * substep, so the few edges that bear a whole sheet at a pin would stretch by several times their length. */
#ifndef GELATIN_WORLD_BODY_MASS_SCALING_H
#define GELATIN_WORLD_BODY_MASS_SCALING_H

#include "world/body/state.h"

/* Sets the pinning's `mass_factors` from its fixed particles. False if memory runs out. */
bool geli_scale_masses(const geli_shape *shape, geli_pinning *pinning);

#endif
