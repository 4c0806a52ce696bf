/* A body from words, in ems. */
#ifndef GELATIN_IMPORT_FLAT_LETTERING_H
#define GELATIN_IMPORT_FLAT_LETTERING_H

#include "import/core/sandbox.h"

#define LETTERING_MAX_CHARACTERS 200

/* The arguments are those of import_text. \n in the words starts a line, and \\ is a backslash. */
const gel_mesh *lettering_extrude(sandbox *box, const char *words, const char *font, float depth);
void lettering_check_font(sandbox *box, const char *font);

#endif
