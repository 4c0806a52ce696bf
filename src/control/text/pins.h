/* Pin sets as text: "top", "average:7", "box:0,0,0,1,1,1". */
#ifndef GELATIN_CONTROL_TEXT_PINS_H
#define GELATIN_CONTROL_TEXT_PINS_H

#include <gelatin/world.h>

#include "util/arena.h"
#include "util/memory.h"
#include "util/text.h"

/* In the order of gel_pin_set from GEL_PINS_NONE, ending in NULL. Those that take a value end in a colon. */
extern const char *const pin_set_names[];

/* Reads the rest of the line, or up to one of `ends`, as for scan_ended. The definition and what it points to live in
 * the arena. NULL on an error. */
const gel_pins_def *pins_parse(const char **at, unsigned ends, arena *arena, gel_error *error);

/* Whether they are written the same. */
bool pins_equal(const gel_pins_def *a, const gel_pins_def *b);

/* Writes a set as pins_parse reads it, in a new string. */
char *pins_text(const gel_pins_def *pins);

#endif
