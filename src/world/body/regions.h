/* Regions of a body that are stiffer or softer than the rest. */
#ifndef GELATIN_WORLD_BODY_REGIONS_H
#define GELATIN_WORLD_BODY_REGIONS_H

#include "world/body/body.h"

/* Derives the grading from the state's regions, and notes their largest factor in the state. False if memory runs out;
 * it allocates only for a region that it has not seen. */
bool geli_grade_body(geli_body *body);

/* Scales a copy of the wide plate too, if the body has both that and regions. False likewise. */
bool geli_grade_wide_plate(geli_body *body);

/* Puts the particles that are not 0 in `map` in a region. False if memory runs out. */
bool geli_mark_region(geli_state *state, uint32_t region, const uint8_t *map);

/* Whether any of the body's material is in a region that has been graded. */
bool geli_region_has_material(const geli_body *body, uint32_t region);

/* Forgets the regions from this one on. */
void geli_drop_regions(geli_body *body, uint32_t first);

#endif
