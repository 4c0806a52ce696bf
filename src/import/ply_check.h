/* Checks that a PLY file holds all that its header declares. */
#ifndef GELATIN_IMPORT_PLY_CHECK_H
#define GELATIN_IMPORT_PLY_CHECK_H

#include "import/core/sandbox.h"

bool ply_is_binary(const char *data, size_t size);

/* Fails the import if it does not. Text must end in a NUL. */
void ply_check(sandbox *box, const char *data, size_t size);

#endif
