/* Which particles each pin set names. They are selected in the rest shape, turned as the body starts, so a set means
 * the same in any pose. */
#ifndef GELATIN_WORLD_BODY_PIN_SETS_H
#define GELATIN_WORLD_BODY_PIN_SETS_H

#include "world/body/body.h"

/* Resolves GEL_PINS_DEFAULT. */
gel_pin_set geli_resolve_pin_set(const geli_body *body, gel_pin_set set);

/* The default pins follow the material only until they have been used. */
void geli_settle_default_pins(geli_body *body);

/* Writes `mark` in `map` for each particle of the mesh that the selection names; for GEL_PINS_LIST that is none. False
 * if memory runs out. */
bool geli_mark_selection(const geli_body *body, const geli_pin_selection *selection, uint8_t mark, uint8_t *map);

#endif
