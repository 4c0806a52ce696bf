/* Reads the pin sets that callers name, for pins and for regions. */
#ifndef GELATIN_WORLD_SELECTIONS_H
#define GELATIN_WORLD_SELECTIONS_H

#include "world/body/body.h"

/* Writes the selection, and sets `mark` in `map` for each particle of the mesh that it names. */
gel_status geli_read_selection(const geli_body *body, const gel_pins_def *given, geli_pin_selection *selection,
                               uint8_t mark, uint8_t *map, gel_error *error);

#endif
