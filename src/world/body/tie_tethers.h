/* Tethers for a rope, or any body of rigid edges, that has a far heavier one tied to it. One sweep makes an edge no
 * stiffer than its own particles' mass allows, so each tie is also kept within the rope's length of the nearest pin of
 * another set, after Kim and others, "Long Range Attachments" (2012). */
#ifndef GELATIN_WORLD_BODY_TIE_TETHERS_H
#define GELATIN_WORLD_BODY_TIE_TETHERS_H

#include "world/body/state.h"

/* Sets the pinning's `tethers` from its ties and fixed particles. False if memory runs out. */
bool geli_find_tie_tethers(geli_state *state);

#endif
