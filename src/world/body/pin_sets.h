/* Which particles each pin set names. They are selected in the rest shape, so a set means the same in any pose. */
#ifndef GELATIN_WORLD_BODY_PIN_SETS_H
#define GELATIN_WORLD_BODY_PIN_SETS_H

#include "world/body/body.h"

/* Resolves GEL_PINS_DEFAULT. */
gel_pin_set geli_active_pin_set(const geli_body *body);

/* Marks the mesh's particles that the body's selection names. For GEL_PINS_LIST it marks none. False if
 * memory runs out. */
bool geli_select_pins(const geli_body *body, bool *selected);

#endif
